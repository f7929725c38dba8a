// The states that a project's own tests left, from which cases can begin.
import type { Fields } from "../core/values/plain-data.js";
import type { ScratchLedger } from "./scratch-ledger.js";
import type { SetupPlan, TestState } from "./set-up-plan.js";
import type { Workspace } from "./workspace.js";
import type { CallError } from "../core/errors.js";

export type TestSource = { readonly workspace: Workspace } | { readonly snapshot: string };

export interface SkippedTest {
  readonly file: string;
  /** It follows the word "it". */
  readonly reason: string;
}

export interface SiftedTests {
  /** How many snapshots there are, and how many of them have the contracts in them. */
  readonly found: number;
  readonly relevant: number;
  /** Those that are worth trying, the likeliest first. */
  readonly states: readonly { readonly file: string; readonly state: TestState }[];
  readonly skipped: readonly SkippedTest[];
  /** The lines of source, as `file:line`, that keep tests from leaving one. */
  readonly captureOff: readonly string[];
  /** The names of each file's functions, by the name of its code. */
  readonly functions: ReadonlyMap<string, readonly string[]>;
}

/** A call that the test made. Its addresses are as the ledger has them. */
export interface RecordedCall {
  readonly contract: string;
  readonly function: string;
  readonly args: Fields;
}

/** A scratch ledger that begins from a test's state. */
export interface TestLedger extends ScratchLedger {
  /** It names what the state holds, and puts stand-ins and mocks in place of the test's own. */
  readonly base: SetupPlan;
  /** Those of its tokens that may be given out, and those that a plan's `approve` works on. */
  readonly freeTokens: readonly string[];
  readonly approvableTokens: readonly string[];
  /** The latest first. A contract goes by its name. */
  readonly recordedCalls: readonly RecordedCall[];
  /** Whether a call failed since a stored struct has other fields than the code's. */
  metOtherLayout(error: CallError): boolean;
}
