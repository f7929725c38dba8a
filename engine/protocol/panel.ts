// Every message between the extension and its panel. The panel names things by their place, and never by a path.
import * as z from "zod";
import type { RunStanding } from "../wording/standing.js";
import type { Progress, SuiteStart } from "./events.js";
import type { MutationReport } from "./mutation.js";
import type { Finding, Report } from "./report.js";

/** One suite's run, or one replay. */
export interface RunView {
  readonly id: number;
  readonly start: SuiteStart;
  /** Those so far. The report begins with the same ones. */
  readonly findings: readonly Finding[];
  readonly report?: Report;
  /** Why there will be no report. */
  readonly fault?: string;
  /** When it ended, if that was in an earlier window. */
  readonly endedAt?: number;
}

export type RunStatus = RunStanding | "running" | "failed";

export interface Screen {
  readonly runs: readonly { readonly id: number; readonly title: string; readonly status: RunStatus }[];
  readonly shown: RunView | undefined;
  /** The files of its code that have been replaced or deleted since it ran. */
  readonly changedCode: readonly string[];
  /** It is on show in place of a run. `selected` is the id of a survivor. */
  readonly mutation: { readonly report: MutationReport; readonly selected: string | undefined } | undefined;
  /** Why a run never got as far as a suite. */
  readonly faults: readonly string[];
  readonly isBusy: boolean;
  /** What is being done before a search, such as a build. */
  readonly activity: string | undefined;
  readonly isTrusted: boolean;
}

export type ToPanel = { readonly screen: Screen } | { readonly progress: Progress & { readonly id: number } };

const index = z.int().nonnegative();
const sequence = z.strictObject({ run: index, part: z.enum(["findings", "warnings", "optima", "replays"]), at: index });

export const fromPanel = z.discriminatedUnion("action", [
  z.strictObject({ action: z.enum(["ready", "stop"]) }),
  z.strictObject({ action: z.literal("show"), run: index }),
  z.strictObject({ action: z.literal("openMutant"), at: index }),
  z.strictObject({ action: z.literal("openDoubt"), run: index, at: index }),
  z.strictObject({ action: z.enum(["openSource", "replay", "debug", "export"]), sequence }),
  z.strictObject({ action: z.literal("openPlace"), sequence, depth: index }),
  z.strictObject({ action: z.literal("openStep"), sequence, step: index }),
  z.strictObject({ action: z.literal("openCall"), sequence, step: index, call: index, frames: z.array(index).min(1) }),
]);

export type FromPanel = z.infer<typeof fromPanel>;
export type SequencePlace = z.infer<typeof sequence>;
