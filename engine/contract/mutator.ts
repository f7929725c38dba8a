// How a chain puts faults into the code that set-up gave it. The ledger keeps the original, so no address changes.
import type { ContactReader } from "../core/mutation/survey.js";
import type { MutantSite } from "../protocol/mutation.js";
import type { SourceLocation } from "../protocol/report.js";

export interface MutatedCode {
  /** Of the code that it stands in for. */
  readonly hash: string;
  readonly code: Uint8Array;
}

export interface Mutator {
  /**
   * @param withLines The same code, built with debug information. Without it, any that the code has is used.
   * @throws SuiteError if the code cannot be mutated.
   */
  mutantsOf(hash: string, withLines?: Uint8Array): MutantSite[];
  /** The line of each of these guards of the code, by another build of it. */
  guardLines(hash: string, offsets: readonly number[], withLines: Uint8Array): (SourceLocation | undefined)[];
  /** Has calls run on copies of this code whose traces show mutants, and gives what reads those. */
  watch(hashes: readonly string[]): ContactReader;
  codeOf(mutant: Pick<MutantSite, "id" | "hash">): MutatedCode;
  /** Has calls run on a mutant. */
  install(mutant: MutatedCode): void;
  /** Goes between the mutant, or the watched copies, and the original code. */
  use(isUsed: boolean): void;
  /**
   * For a mutant that only set-up reaches. Gives what makes this chain's starting state into that of the other, whose
   * set-up ran on the mutant. It gives nothing if they are the same.
   */
  changeTo(other: this): (() => void) | undefined;
}
