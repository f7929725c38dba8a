import type { MutantKind } from "../../../protocol/mutation.js";
import type { Site } from "./code/program.js";
import type { Bytes } from "./instructions.js";
import type { Patch } from "./patch.js";

/** One fault that can be put into a Wasm. */
export interface Mutation {
  readonly kind: MutantKind;
  /** Tells it from the others of its kind at its site. */
  readonly variant: string;
  /** Where it is made. */
  readonly site: Site;
  /** The calls that lead from there to the instruction that it changes, if that is in a helper. */
  readonly inner?: readonly Site[];
  /** Other instructions of the same expression, as the compiler may have given its own no line. */
  readonly beside?: readonly Site[];
  /** @param guard Words for the guard that it changes. */
  readonly describe: (guard: string) => string;
  /** For a guard that refuses with one of the contract's errors. */
  readonly error?: number | undefined;
  apply(patch: Patch): void;
  /** Has `mark` run whenever the mutation would change a value. Without this, it may whenever its site is reached. */
  watch?(patch: Patch, mark: Bytes): void;
}
