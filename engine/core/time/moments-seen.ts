// The moments that a ledger and a case's steps speak of: the starting state's, and what each step has changed of them.
import type { Holdings } from "../chain/chain.js";
import type { LoggedStep } from "../suite/log.js";
import { walkSlots } from "../values/slots.js";
import type { Scene } from "./advance.js";
import { MomentSet } from "./moment-set.js";

/** The last ledgers of entries, and the ledgers and timestamps that stored or given numbers may be. */
const KINDS = ["expiries", "ledgers", "timestamps"] as const;
export type MomentKind = (typeof KINDS)[number];

type Moments = Readonly<Record<MomentKind, readonly number[]>>;

interface StartingMoments {
  readonly sets: Readonly<Record<MomentKind, MomentSet>>;
  readonly byEntry: ReadonlyMap<string, Moments>;
}

interface StepMoments {
  readonly given: Moments;
  /** An entry whose TTL alone changed has only its expiry. */
  readonly written: readonly (readonly [id: string, moments: Partial<Moments>])[];
}

const NONE: Moments = { expiries: [], ledgers: [], timestamps: [] };

const starts = new WeakMap<Holdings, StartingMoments>();
const steps = new WeakMap<LoggedStep, StepMoments>();

const byKind = <T>(make: (kind: MomentKind) => T): Record<MomentKind, T> => ({
  expiries: make("expiries"),
  ledgers: make("ledgers"),
  timestamps: make("timestamps"),
});

function momentsIn(items: Parameters<typeof walkSlots>[0], { countsLedgers }: Scene, expiry?: number): Moments {
  const ledgers: number[] = [];
  const timestamps: number[] = [];
  walkSlots(items, {}, (slot) => {
    for (const value of [...slot.keyData, slot.value]) {
      if (typeof value === "bigint") timestamps.push(Number(value));
      // Amounts and timestamps are bigints too, so only its name can show that one counts ledgers.
      if (typeof value === "number" || (typeof value === "bigint" && countsLedgers(slot.name)))
        ledgers.push(Number(value));
    }
  });
  return { expiries: expiry === undefined ? [] : [expiry], ledgers, timestamps };
}

function startingMoments(scene: Scene): StartingMoments {
  const holdings = scene.startingHoldings();
  let start = starts.get(holdings);
  if (!start) {
    const byEntry = new Map(holdings.map((it) => [it.id, momentsIn([[it.key, it.value]], scene, it.liveUntil)]));
    const all = [...byEntry.values()];
    start = { byEntry, sets: byKind((kind) => new MomentSet(all.flatMap((moments) => moments[kind]))) };
    starts.set(holdings, start);
  }
  return start;
}

function momentsOfStep(step: LoggedStep, scene: Scene): StepMoments {
  let moments = steps.get(step);
  if (!moments) {
    const given = momentsIn(
      [step, ...step.calls].flatMap(({ args }) => Object.entries(args)),
      scene,
    );
    const written = step.storage.map(({ id, key, after, valueChanged }): StepMoments["written"][number] => {
      if (!after) return [id, NONE];
      const expiry = after.isTtlKnown ? after.liveUntil : undefined;
      return [
        id,
        valueChanged
          ? momentsIn([[key, after.value]], scene, expiry)
          : { expiries: expiry === undefined ? [] : [expiry] },
      ];
    });
    moments = { given, written };
    steps.set(step, moments);
  }
  return moments;
}

/** For each kind, the starting state's moments and what the case has done to their counts. */
export function momentsSeen(scene: Scene): Record<MomentKind, { set: MomentSet; changes: Map<number, number> }> {
  const { sets, byEntry } = startingMoments(scene);
  const seen = byKind((kind) => ({ set: sets[kind], changes: new Map<number, number>() }));
  const count = (moments: Moments, change: number): void => {
    for (const kind of KINDS) {
      const { changes } = seen[kind];
      for (const moment of moments[kind]) changes.set(moment, (changes.get(moment) ?? 0) + change);
    }
  };
  const present = new Map<string, Moments>();
  for (const step of scene.log) {
    const { given, written } = momentsOfStep(step, scene);
    count(given, 1);
    for (const [id, moments] of written)
      present.set(id, { ...(present.get(id) ?? byEntry.get(id) ?? NONE), ...moments });
  }
  for (const [id, moments] of present) {
    count(byEntry.get(id) ?? NONE, -1);
    count(moments, 1);
  }
  return seen;
}
