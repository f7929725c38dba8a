// What a run tells whoever started it, as it goes.
import type { BuildPurpose } from "../contract/explainer.js";
import type { Finding, Replay, Report } from "./report.js";

export interface Progress {
  readonly cases: number;
  readonly steps: number;
  readonly seconds: number;
  /** Of the search, which leaves out the time that went on shrinking. */
  readonly stepsPerSecond: number;
  /** From 0 to 1. */
  readonly done: number;
  readonly violations: number;
  /** How many of those are still being shrunk. */
  readonly shrinking: number;
  /** Of all the suite's code, in a guided search. */
  readonly coverage?: { readonly reached: number; readonly blocks: number; readonly secondsSinceGrowth: number };
  /** The checks that are running, if the search has not begun. */
  readonly checking?: string;
}

/** How far the learning of a set-up has come. */
export interface LearningProgress {
  /** What it is doing, in words. */
  readonly stage: string;
  /** How many functions have taken effect, and how many there are. */
  readonly open: number;
  readonly total: number;
}

/** A crate that a run of a workspace does not fuzz. */
export interface LeftOutCrate {
  readonly crate: string;
  readonly reason: "double" | "no contract" | "no member";
}

export type BuildEvent =
  /** What a run of a workspace found. Each group is the names of the crates that are fuzzed together. */
  | {
      readonly type: "crates";
      readonly groups: readonly (readonly string[])[];
      readonly leftOut: readonly LeftOutCrate[];
    }
  /** `activity` is the last thing that Cargo said it was doing. The first event of a build has none. Only a second build has a `purpose`. */
  | { readonly type: "building"; readonly crate: string; readonly activity?: string; readonly purpose?: BuildPurpose }
  | {
      readonly type: "built";
      readonly crate: string;
      readonly file: string;
      readonly seconds: number;
      readonly purpose?: BuildPurpose;
    }
  /** A second build failed, so the calls of this file of code go unexplained. */
  | { readonly type: "unexplained"; readonly file: string; readonly reason: string };

/** How far the mutants of one suite have come. */
export interface MutationProgress {
  readonly suite: string;
  /** The sequences are surveyed first, to learn which of them reach each mutant. */
  readonly stage: "surveying" | "trying";
  readonly done: number;
  readonly total: number;
  readonly killed: number;
  readonly survived: number;
}

export type SuiteStart = Pick<
  Report,
  "chain" | "suite" | "file" | "seed" | "checks_only" | "settings" | "addresses" | "watches" | "wasm" | "notes"
>;

export type RunEvent =
  | BuildEvent
  /** With no suite, these two come first. A plan that is in the cache is not learned, so only the second comes. */
  | ({ readonly type: "learning" } & LearningProgress)
  | { readonly type: "learned"; readonly seconds: number }
  | ({ readonly type: "suite-started" } & SuiteStart)
  /** A saved file has been replayed. These come before the search. */
  | { readonly type: "replayed"; readonly replay: Replay }
  | { readonly type: "saved"; readonly file: string }
  | { readonly type: "not-saved"; readonly source: string; readonly reason: string }
  | ({ readonly type: "progress" } & Progress)
  /** Findings come in the order of their cases. The report sorts and groups those of the ready-made checks. */
  | { readonly type: "finding"; readonly finding: Finding }
  /** What the report would be if the run were interrupted now. It comes with `checkpoints`, at most 30 s apart. */
  | { readonly type: "checkpoint"; readonly report: Report }
  | { readonly type: "suite-finished"; readonly report: Report }
  /** What the suite's own code printed. */
  | { readonly type: "output"; readonly text: string };
