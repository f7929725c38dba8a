// What a worker tells the type check of a suite's contracts.
import type { SourceLocation } from "./report.js";

/** The sets of names that a suite compares with text, and that only a run can list. */
export const NAME_KINDS = ["handler", "event", "error", "function"] as const;
export type NameKind = (typeof NAME_KINDS)[number];

export interface CodeTypes {
  /** A module of TypeScript that declares its methods and their results. */
  readonly source: string;
  /** Whether set-up uploaded it for later, or swapped it in, so that a client of other code may come to call it. */
  readonly mayReplace: boolean;
}

/** A line on which set-up got a client. */
export interface ClientSite {
  readonly location: SourceLocation;
  readonly name: string;
  /** An index into `codes`. */
  readonly code: number;
}

/** What a suite's set-up showed of its contracts. */
export interface SuiteTypes {
  readonly codes: readonly CodeTypes[];
  readonly clients: readonly ClientSite[];
  /** False on a snapshot or a fork, where a step may reach code that set-up never saw. */
  readonly isAllCodeKnown: boolean;
  readonly names: Readonly<Record<Exclude<NameKind, "handler">, readonly string[]>>;
  /** Whether any text that the code reverts with is an error's name too. A worker can then be asked for `ErrorTexts`. */
  readonly hasErrorTexts?: boolean;
}

export interface ErrorTexts {
  /** Those of the texts asked about that are in the code, or that a call gave. */
  readonly possible: readonly string[];
  /** What a wrong one may have been meant for. */
  readonly likely: readonly string[];
}
