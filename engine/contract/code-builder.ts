// What builds contracts from their source, for one run or replay.
import type { SuiteError } from "../core/errors.js";
import type { BuildEvent } from "../protocol/events.js";
import type { ContractsTarget } from "./target.js";
import type { SourceChoice } from "./workspace.js";

export interface BuildControls {
  /** Aborting it ends the compiler. What was waiting for that then fails with an `AbortError`. */
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: BuildEvent) => void;
}

/** Is told of a workspace that cannot be read, or a group that cannot be built. The rest go on unless it throws. */
export type OnSourceError = (error: SuiteError, path: string) => Promise<unknown>;

export interface CodeBuilder {
  /** How many files it has written so far. */
  readonly builds: number;
  /** A target for each group of contracts that use each other. @param mayBuild False takes their code as it is. */
  targetsOf(choice: SourceChoice, mayBuild: boolean, onError: OnSourceError): Promise<ContractsTarget[]>;
  /** Builds those of these files that are stale or missing, if their source is at hand. None is built twice. */
  refresh(files: readonly string[]): Promise<void>;
}
