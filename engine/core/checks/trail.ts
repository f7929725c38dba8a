import { AsyncLocalStorage } from "node:async_hooks";
import type { Evidence, Finding } from "../../protocol/report.js";
import type { ChainCall } from "../chain/call.js";

/** Checks may run at once, so each assertion and request finds its own by where it was awaited from. */
export const trails = new AsyncLocalStorage<Trail>();

export interface CheckFailure extends Pick<Finding, "found_in" | "shrinking"> {
  /** Shrinking keeps it. */
  readonly identity: string;
  readonly subject: string | undefined;
  readonly message: string;
  readonly isWarning: boolean;
  readonly evidence: readonly Evidence[];
}

/** What has happened so far in a check, a part of one, or a case. */
export class Trail {
  readonly evidence: Evidence[] = [];
  /** Those that are not yet among the evidence. */
  readonly calls: ChainCall[] = [];
  /** What it began, and may not have waited for. */
  readonly pending: Promise<unknown>[] = [];
  readonly failures: CheckFailure[] = [];
  readonly doubts: string[] = [];
  readonly skips: string[] = [];
  hasAsserted = false;
  /** How many of it and its parts were decided. */
  decisions = 0;
  cases = 0;

  constructor(
    readonly name: string | undefined,
    /** It is aborted when the check has run out of time, or the run is interrupted. */
    readonly signal: AbortSignal,
    readonly renewTime: () => void,
  ) {}

  branch(name: string | undefined): Trail {
    return new Trail([this.name, name].filter(Boolean).join(": ") || undefined, this.signal, this.renewTime);
  }

  absorb(part: Trail): void {
    this.evidence.push(...part.evidence);
    this.failures.push(...part.failures);
    this.doubts.push(...part.doubts);
    this.skips.push(...part.skips);
    this.decisions += part.decisions;
    this.cases = Math.max(this.cases, part.cases);
  }

  get violation(): CheckFailure | undefined {
    return this.failures.find(({ isWarning }) => !isWarning);
  }

  get status(): "held" | "violated" | "inconclusive" | "skipped" {
    if (this.violation) return "violated";
    return this.doubts.length > 0 ? "inconclusive" : this.decisions > 0 ? "held" : "skipped";
  }
}
