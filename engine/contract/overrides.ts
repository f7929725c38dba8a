import type { SearchOptions } from "../core/suite/settings.js";
import type { MutatedCode } from "./mutator.js";

/** A chain's own options, by name. Only its driver knows what they mean. */
export type ChainOptions = Readonly<Record<string, unknown>>;

/** What a run may override in a suite. */
export interface Overrides extends SearchOptions {
  readonly chain?: ChainOptions;
  /** Checks these invariants, and runs these checks, and no others. */
  readonly only?: readonly string[];
  /** A handler that is to get about half of the steps. With no suite it may be given as `WASM.FUNCTION`. */
  readonly focus?: string;
  /** What the suite's body is given as `parameters`. */
  readonly parameters?: Readonly<Record<string, unknown>>;
  /** Meters each step, as the budget pack does, and checks no invariant. It can maximise one resource or `maximize`. */
  readonly budget?: { readonly maximize?: string };
  /** Goes by a number of cases even if the suite configures a time, so that the run repeats. */
  readonly countsCases?: boolean;
  /** One that set-up is to run on. */
  readonly mutant?: MutatedCode;
  /** Has the report say where the search's time went. */
  readonly profile?: boolean;
  /** False turns off the read cache and every other saving. It is slower and gives the same report. */
  readonly shortcuts?: boolean;
}
