// What a chain does for the runner outside any suite. Each part is optional, as not every chain has it.
import type { FetchedEntry, AnyForkHead } from "../protocol/fork.js";
import type { Finding, Origin, Report, SourceLocation } from "../protocol/report.js";
import type { BuildControls } from "./code-builder.js";
import type { BuildPurpose } from "./explainer.js";

export interface ExportedFile {
  readonly file: string;
  readonly text: string;
}

export interface Exported {
  readonly text: string;
  /** How to run it, and what it cannot reproduce. */
  readonly notes: readonly string[];
  /** Files that it reads, which are to be written too. */
  readonly companions?: readonly ExportedFile[];
  /** Lines to add to the end of one of the user's files, without which the test would never run. */
  readonly addition?: ExportedFile;
}

/**
 * What a test is to assert. "regression": that the finding's bug does not show. "bug": that it does. "fix": what the
 * code does now, where the finding stands for a repro whose bug is gone.
 */
export type ExportGoal = "regression" | "bug" | "fix";

/** @param out Where the text will be written. */
export type Exporter = (report: Report, finding: Finding, out: string, goal: ExportGoal) => Exported;

/** A network's state, which the parent fetches for its workers and keeps in a file. */
export interface RemoteState {
  head(): Promise<AnyForkHead>;
  entry(keys: readonly string[]): Promise<FetchedEntry>;
  /** Adds what is known only after a run. */
  describe(origin: Origin): Origin;
  save(): void;
}

export interface FunctionSource {
  readonly location: SourceLocation;
  readonly parameters: readonly string[];
}

export interface ChainTools {
  /** As a person writes it. */
  readonly title: string;
  /** Where a test of the contract's own project would be, if one of the user's builds it. */
  readonly usualTestFile?: (report: Report, finding: Finding) => string | undefined;
  /** By file extension. Each rebuilds the report's set-up in another language. */
  readonly exporters?: ReadonlyMap<string, Exporter>;
  /** Matches a secret key, so that none is kept as evidence. */
  readonly secretKeys?: RegExp;
  /**
   * Why a file of code is out of date, if it is.
   * @param companions The other files of code that the suite used.
   */
  readonly whyStale?: (file: string, companions: readonly string[]) => string | undefined;
  /** Builds a file of code again, to explain its calls. It gives nothing unless the source is that of the code with this hash. */
  readonly secondBuildOf?: (
    file: string,
    hash: string,
    purpose: BuildPurpose,
    controls: BuildControls,
  ) => Promise<Uint8Array | undefined>;
  /** Where each function of a file of code is in its source, if that is at hand. */
  readonly functionLinesOf?: (file: string) => ReadonlyMap<string, FunctionSource>;
}
