import type { SearchOptions } from "../core/suite/settings.js";

/** What to check in a snapshot. */
export interface Deployed {
  /** The first is the target. The rest are called too. */
  readonly contracts: readonly string[];
  /** The absolute path of new code to compare the target's with. */
  readonly upgrade?: string;
}

/** A chain's own options, by name. Only its driver knows what they mean. */
export type ChainOptions = Readonly<Record<string, unknown>>;

/** What a run may override in a suite. */
export interface Overrides extends SearchOptions {
  readonly chain?: ChainOptions;
  /** For a Wasm file that is run with no suite: the absolute paths of those given with it. */
  readonly others?: readonly string[];
  /** For a Wasm file that is run with no suite: the pack to apply, in place of the checks that need no model. */
  readonly pack?: "intents";
  /** With that pack: arguments to try first, by function and then by path, in place of those saved beside the Wasm. */
  readonly hints?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  /** For a snapshot that is run with no suite. */
  readonly deployed?: Deployed;
  /** Checks this invariant, or runs this check, and no other. */
  readonly invariant?: string;
  /** What the suite's body is given as `parameters`. */
  readonly parameters?: Readonly<Record<string, unknown>>;
  /** Meters each step, as the budget pack does, and checks no invariant. It can maximise one resource or `maximize`. */
  readonly budget?: { readonly maximize?: string };
  /** False turns off the read cache and every other saving. It is slower and gives the same report. */
  readonly shortcuts?: boolean;
}
