// What the search can learn of the suite's own source. Whoever loads the suite supplies it.
import type { Doubt } from "../../protocol/report.js";
import type { Call } from "../chain/call.js";
import type { Declared } from "../suite/suite.js";

/** Which parts of the source some cases ran. Only the monitor can read the keys. */
export interface CodeUse {
  /** Calls and comparisons that ran in a case. */
  readonly ran: Set<number>;
  readonly ranAtStart: Set<number>;
  /** A handler's calls of a contract that succeeded, that were refused and ended their step, and whose refusal was caught. */
  readonly accepted: Set<number>;
  readonly refused: Set<number>;
  readonly caught: Set<number>;
  /** By the id of each handler and invariant: the functions that ran as part of its `call` or its check. */
  readonly functions: Map<number, Set<number>>;
}

/** An error that a handler or an invariant caught, and that should have failed it. */
export interface Swallowed {
  readonly thrown: unknown;
  readonly location: Doubt["location"];
}

export interface CodeMonitor {
  /** A hash of the calls that the source has made since the case began. */
  readonly path: number;
  /** The latest such error. Whoever reads it clears it. */
  swallowed: Swallowed | undefined;
  /** Forgets what ran before. @param index Undefined for the starting state. */
  beginCase(index: number | undefined): void;
  /** A handler's `call` or an invariant's check begins. @param calls The list to which a handler's calls are added. */
  enter(owner: Declared, calls?: readonly Call[]): void;
  leave(wasRefused: boolean): void;
  /** Adds what has run since `beginCase`, and gives a doubt for each variable of set-up that has changed. */
  endCase(use: CodeUse): Doubt[];
}

export const emptyCodeUse = (): CodeUse => ({
  ran: new Set(),
  ranAtStart: new Set(),
  accepted: new Set(),
  refused: new Set(),
  caught: new Set(),
  functions: new Map(),
});

export function mergeCodeUse(total: CodeUse, later: CodeUse): void {
  for (const part of ["ran", "ranAtStart", "accepted", "refused", "caught"] as const)
    for (const key of later[part]) total[part].add(key);
  for (const [owner, functions] of later.functions) {
    const known = total.functions.get(owner) ?? new Set();
    for (const key of functions) known.add(key);
    total.functions.set(owner, known);
  }
}
