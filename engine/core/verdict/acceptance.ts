// Known findings that a repro accepts. The search passes over these, and goes on looking for worse and for others.
import type { Finding, Violation } from "../../protocol/report.js";
import type { Playthrough } from "../search/playthrough.js";
import { type StepRecord, trappedCallOf } from "../suite/log.js";
import type { Invariant, Suite } from "../suite/suite.js";
import { WAIT } from "../time/wait.js";
import { amountOf } from "./impact.js";
import { type Breach, isSameViolation } from "./judgement.js";
import { messageShape } from "./message-shape.js";
import { impactOf } from "../search/readings.js";

export interface Acceptance {
  readonly violation: Violation;
  readonly site: string | undefined;
  /** The greatest amount that it covers. Undefined for a finding that has no amount. */
  readonly most: bigint | undefined;
  /** Those of its repro's steps, which a case must take in order. Undefined if it is accepted up to an amount. */
  readonly handlers: readonly string[] | undefined;
}

/** @param finding One that has `accepted`. */
export function acceptanceOf({ violation, accepted, amount, log }: Finding): Acceptance {
  const most = accepted?.up_to ?? amount;
  const handlers = log.steps.map(({ handler }) => handler).filter((name) => name !== WAIT.name);
  return {
    violation,
    site: accepted?.site,
    most: most === undefined ? undefined : BigInt(most),
    handlers: accepted?.up_to === undefined ? handlers : undefined,
  };
}

/** The assertion or the trap that a violation of the last step is. */
export function siteOf({ line, violation }: Breach, { latest }: Playthrough): string | undefined {
  const trapped = violation.kind !== "invariant" && latest ? trappedCallOf(latest) : undefined;
  return line ?? trapped?.trapSite?.();
}

/** Whether the log takes these handlers in order, and ends with the last of them. */
function endsWithSteps(log: readonly StepRecord[], handlers: readonly string[]): boolean {
  if (log.at(-1)?.handler !== handlers.at(-1)) return false;
  let taken = 0;
  for (const { handler } of log) if (handler === handlers[taken]) taken++;
  return taken === handlers.length;
}

/** For each step, what was accepted after it. A kept step is in several playthroughs, and the starting state's key is one. */
const met = new WeakMap<object, Acceptance[]>();

/** Tells which violations of one sequence are accepted. */
export class AcceptanceFilter {
  constructor(
    private readonly suite: Suite,
    private readonly play: Playthrough,
  ) {}

  /** @param invariant The one that has just been checked, if the violation is its own. */
  covers(breach: Breach, invariant?: Invariant): boolean {
    const alike = this.suite.accepted?.filter((it) => this.isAlike(it, breach)) ?? [];
    if (alike.length === 0) return false;
    const impact = invariant && impactOf(this.play, invariant, false);
    const amount = impact ? amountOf(impact) : breach.amount;
    const covering = alike.find(({ most }) => most === undefined || (amount !== undefined && amount <= most));
    if (!covering) return false;
    const point = this.play.log.at(-1) ?? this.play;
    met.set(point, [...(met.get(point) ?? []), covering]);
    return true;
  }

  private isAlike(acceptance: Acceptance, breach: Breach): boolean {
    const { violation, site, handlers } = acceptance;
    return (
      isSameViolation(acceptance, breach) &&
      violation.warning === breach.violation.warning &&
      messageShape(violation, this.suite) === messageShape(breach.violation, this.suite) &&
      site === siteOf(breach, this.play) &&
      (!handlers || endsWithSteps(this.play.log, handlers) || this.lingers(acceptance))
    );
  }

  /** An invariant with no subject judges the state, which stays broken whatever step comes next. */
  private lingers(acceptance: Acceptance): boolean {
    const { kind, subject } = acceptance.violation;
    const previous = this.play.log.at(-2) ?? this.play;
    return kind === "invariant" && subject === undefined && (met.get(previous)?.includes(acceptance) ?? false);
  }
}
