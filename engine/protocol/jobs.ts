// Every message between the editor and an engine process. A process does one job, and ends.
import type { MutateEvent, MutateOptions } from "../run/mutation/options.js";
import type { ReplayResult } from "../run/repro/replay.js";
import type { RunOptions } from "../run/run.js";
import type { Scaffolded } from "../run/scaffold.js";
import type { Fault } from "./messages.js";
import type { MutationReport } from "./mutation.js";
import type { Finding, Report } from "./report.js";

export type JobOptions = Omit<RunOptions, "signal" | "onEvent" | "onSuiteError" | "build">;

export type ExportFormat = "squall" | "ts" | "rs" | "sh" | "sol";

/** "confirm" is `squall replay --confirm`, and is for files only. */
export type ReplayMode = "plain" | "debug" | "confirm";

export interface ReportedFinding {
  readonly report: Report;
  readonly finding: Finding;
}

/** Paths are relative to the process's working folder, as they are in its reports. */
export interface Jobs {
  /** The reports come as events. With `packages`, `file` is their workspace's folder. */
  run: { input: { file: string; options: JobOptions }; output: null };
  mutate: {
    input: { file: string; options: Omit<MutateOptions, "signal" | "onEvent" | "build"> };
    output: MutationReport;
  };
  replay: { input: { what: readonly string[] | ReportedFinding; mode: ReplayMode }; output: ReplayResult[] };
  /** Writes a file beside the suite, under a name that no other text has. */
  export: { input: ReportedFinding & { format: ExportFormat }; output: { file: string; notes: readonly string[] } };
  init: { input: { wasm: string }; output: Scaffolded };
  read: { input: { file: string }; output: Report[] | MutationReport };
}

export type JobName = keyof Jobs;

export type JobEvent =
  | MutateEvent
  | { readonly type: "awaiting-debugger"; readonly url: string }
  /** One group of a workspace's contracts has ended in an error, and the others go on. `file` is a Wasm or a manifest of its own. */
  | { readonly type: "group-failed"; readonly file: string; readonly fault: Fault };

export type ToEngine =
  | { [Name in JobName]: { readonly job: Name; readonly input: Jobs[Name]["input"] } }[JobName]
  /** A run then reports what it has. Any other job ends at once. */
  | { readonly job: "stop" };

export type FromEngine =
  { readonly event: JobEvent } | { readonly output: Jobs[JobName]["output"] } | { readonly fault: Fault };
