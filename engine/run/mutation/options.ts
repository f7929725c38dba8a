import * as z from "zod";
import { positiveCount } from "../../core/suite/settings.js";
import type { MutationProgress, RunEvent } from "../../protocol/events.js";
import { MUTANT_KINDS, type MutantKind } from "../../protocol/mutation.js";
import { type RunOptions, runOptions } from "../run.js";

export type MutateEvent = RunEvent | ({ readonly type: "mutating" } & MutationProgress);

const OF_A_RUN = [
  "seed",
  "cases",
  "steps",
  "auth",
  "workers",
  "suite",
  "timeout",
  "packages",
  "build",
  "snapshot",
  "snapshots",
  "fork",
  "headers",
  "refresh",
  "contracts",
  "parameters",
  "signal",
  "onEvent",
] as const;

/** The flags of `squall mutate`. Those that `run` has too are for the search of the original code. */
export interface MutateOptions extends Pick<RunOptions, Exclude<(typeof OF_A_RUN)[number], "onEvent"> | "shard"> {
  /** How many steps a mutant meets before it counts as not killed. The default is 100. */
  readonly effort?: number;
  /** These three each keep only some mutants: of these kinds, of these exported functions, and of these Wasm files. */
  readonly kinds?: readonly MutantKind[];
  readonly functions?: readonly string[];
  readonly wasm?: readonly string[];
  readonly onEvent?: (event: MutateEvent) => void;
}

export const DEFAULT_EFFORT = 100;

export const mutantKind = z.enum(MUTANT_KINDS, `expected one of ${MUTANT_KINDS.join(", ")}`);

export const mutateOptions = z.strictObject({
  ...Object.fromEntries([...OF_A_RUN, "shard" as const].map((name) => [name, runOptions.shape[name]])),
  effort: positiveCount.optional(),
  kinds: z.array(mutantKind).optional(),
  functions: z.array(z.string()).optional(),
  wasm: z.array(z.string()).optional(),
}) as unknown as z.ZodType<MutateOptions>;

/** Every shard makes the whole search. It is guided, since its corpus is what the mutants meet. */
export const searchOptionsOf = (options: MutateOptions): RunOptions => ({
  ...Object.fromEntries(OF_A_RUN.map((name) => [name, options[name]])),
  guide: true,
});
