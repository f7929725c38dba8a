// What a chain does for contracts that have no suite. The registry loads it only when one is run.
import type { ContractInterface, Form } from "./interface.js";
import type { ScratchLedger, SnapshotLedger } from "./scratch-ledger.js";
import type { PlannedTarget, SnapshotTarget } from "./target.js";
import type { CodeFile } from "./usual-names.js";
import type { TestState } from "./set-up-plan.js";
import type { SiftedTests, TestLedger, TestSource } from "./test-states.js";

/** A file that types a contract's calls. */
export interface TypesFile {
  /** It lies beside the suite. */
  readonly name: string;
  readonly source: string;
}

export interface WrittenSuite {
  readonly name: string;
  readonly source: string;
  /** Those that the source imports. */
  readonly typesFiles: readonly TypesFile[];
  /** The state of a test that the source loads. */
  readonly stateFile?: TypesFile;
  /** How many functions have a handler. */
  readonly functionCount: number;
  /** Those of them that took effect in no state that the learner reached. */
  readonly shut: readonly { readonly handler: string; readonly reason: string }[];
}

export interface WritingOptions {
  /** Whether a step can make up an argument of this form. */
  readonly isDrawable: (form: Form) => boolean;
  /** For a suite that the user is to keep, which is then typed: how it is to spell a path. */
  readonly keptPathOf: ((path: string) => string) | undefined;
}

export interface Scaffolder {
  /** Every file of types has this line, so that none of the user's is overwritten. */
  readonly typesHeader: string;
  readInterface(path: string): ContractInterface;
  /** Of a file's code, in hex. */
  hashOf(path: string): string;
  typesFileOf(file: CodeFile): TypesFile;
  openLedger(files: readonly CodeFile[]): ScratchLedger;
  /** @throws SuiteError if the snapshot lacks one of the contracts, or has no use for one of the files of code. */
  openSnapshot(target: SnapshotTarget): SnapshotLedger;
  siftTests(source: TestSource, files: readonly CodeFile[]): SiftedTests;
  /** @throws SuiteError if the state does not fit the files. */
  openTestState(files: readonly CodeFile[], state: TestState): TestLedger;
  writeSuite(target: PlannedTarget, options: WritingOptions): WrittenSuite;
}
