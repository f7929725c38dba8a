// What a run tells whoever started it, as it goes.
import type { Finding, Replay, Report } from "./report.js";

export interface Progress {
  readonly cases: number;
  readonly steps: number;
  readonly seconds: number;
  /** From 0 to 1. */
  readonly done: number;
  readonly violations: number;
  /** How many of those are still being shrunk. */
  readonly shrinking: number;
}

export type RunEvent =
  | ({ readonly type: "suite-started" } & Pick<Report, "suite" | "file" | "seed" | "settings" | "addresses">)
  /** A saved file has been replayed. These come before the search. */
  | { readonly type: "replayed"; readonly replay: Replay }
  | { readonly type: "saved"; readonly file: string }
  | { readonly type: "not-saved"; readonly source: string; readonly reason: string }
  | ({ readonly type: "progress" } & Progress)
  /** Findings come in the order in which the report will list them. */
  | { readonly type: "finding"; readonly finding: Finding }
  | { readonly type: "suite-finished"; readonly report: Report }
  /** What the suite's own code printed. */
  | { readonly type: "output"; readonly text: string };
