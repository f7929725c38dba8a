// The first few calls that trapped at each site, kept so that their lines can be looked up once the search is over.
import type { Trap } from "../../protocol/report.js";
import type { ChainCall } from "../chain/call.js";

/** An optimiser may make one check of several, so one call does not speak for its whole site. */
const SAMPLES_OF_A_SITE = 8;

interface StepPlace {
  readonly case: number;
  readonly step: number;
}

export interface ExplainedSample {
  readonly key: string;
  readonly at: StepPlace;
  readonly trap: Trap | undefined;
}

const isSamePlace = (left: StepPlace, right: StepPlace): boolean =>
  left.case === right.case && left.step === right.step;

/** A worker plays cases in order, so a run's first few of a site are among the first few of its workers. */
export class TrapSamples {
  private readonly byKey = new Map<string, { readonly at: StepPlace; readonly call: ChainCall }[]>();

  note(key: string, at: StepPlace, call: ChainCall): void {
    const samples = this.byKey.get(key) ?? [];
    // A case is played again to shrink what it found.
    if (samples.length >= SAMPLES_OF_A_SITE || samples.some((it) => isSamePlace(it.at, at))) return;
    call.keep?.();
    this.byKey.set(key, [...samples, { at, call }]);
  }

  explain(): ExplainedSample[] {
    return [...this.byKey].flatMap(([key, samples]) =>
      samples.map(({ at, call }) => ({ key, at, trap: call.explain?.().trap })),
    );
  }
}

/** The traps of a site's first samples, which are the same on any number of workers. */
export function firstTraps(all: readonly ExplainedSample[], key: string): Trap[] {
  return all
    .filter((it) => it.key === key)
    .filter(({ at }, index, samples) => samples.findIndex((it) => isSamePlace(it.at, at)) === index)
    .sort((left, right) => left.at.case - right.at.case || left.at.step - right.at.step)
    .slice(0, SAMPLES_OF_A_SITE)
    .flatMap(({ trap }) => trap ?? []);
}
