// The report of `squall mutate`. Objects stay open, so that a report with fields added later still reads.
import * as z from "zod";
import { finding } from "./report-parts/finding.js";
import { count, location, strkey } from "./report-parts/scalars.js";
import { MOST_SHARDS } from "./report-parts/shards.js";

export const MUTATION_FORMAT = "squall-mutation-v1";

export const MUTANT_KINDS = [
  "auth",
  "guard",
  "boundary",
  "write",
  "ttl",
  "transfer",
  "call",
  "event",
  "operator",
  "rounding",
  "constant",
] as const;
export type MutantKind = (typeof MUTANT_KINDS)[number];

/** From what says most of a mutant to what says least. Of several suites' results, the first counts. */
export const MUTANT_STATUSES = ["killed", "survived", "traps", "no_difference", "unreached"] as const;
export type MutantStatus = (typeof MUTANT_STATUSES)[number];

export const DIFFERENCE_KINDS = ["outcome", "tokens", "result", "storage", "auth", "event", "ttl"] as const;

const site = z.object({
  id: z.string().meta({ description: "The same for the same change to the same Wasm." }),
  hash: z.string().meta({ description: "Of the Wasm, as in `wasm`." }),
  kind: z.enum(MUTANT_KINDS),
  description: z.string(),
  functions: z.array(z.string()).meta({ description: "The exports through which it was reached, or else could be." }),
  offset: count.meta({ description: "Of its instruction in the Wasm file." }),
  location: location.optional().meta({ description: "Its line of Rust, if there is debug information." }),
});

const difference = z.object({ kind: z.enum(DIFFERENCE_KINDS), text: z.string() });

const result = z.object({
  status: z.enum(MUTANT_STATUSES),
  reason: z.string().optional().meta({ description: "Why it is neither killed nor a survivor." }),
  killed_by: z
    .array(z.object({ suite: count, kind: finding.shape.violation.shape.kind, source: z.string() }))
    .optional()
    .meta({ description: "The invariants that failed, and the handlers whose outcome was a violation." }),
  suite: count
    .optional()
    .meta({ description: "For a survivor, the place in `suites` of the one whose steps these are." }),
  differences: z.array(difference).optional().meta({ description: "What a survivor did otherwise in its last step." }),
  log: finding.shape.log
    .optional()
    .meta({ description: "The shortest sequence found that shows that, as the mutant ran it." }),
});

const counts = z.record(z.enum(MUTANT_STATUSES), count);
const score = z
  .number()
  .nullable()
  .meta({ description: "Killed, as a percentage of killed and survived. Null if there are none." });

export const mutationSchema = z
  .object({
    format: z.literal(MUTATION_FORMAT),
    version: z.string(),
    suites: z.array(
      z.object({
        name: z.string(),
        file: z.string(),
        location: location.optional(),
        seed: count,
        cases_run: count.meta({ description: "By the search of the original code." }),
        invariants: z.array(z.object({ name: z.string(), location: location.optional() })),
        addresses: z.record(strkey, z.string()),
        set_aside: z
          .array(z.string())
          .optional()
          .meta({ description: "With no suite, the findings of the original code. They kill nothing." }),
      }),
    ),
    wasm: z.array(z.object({ file: z.string(), hash: z.string() })),
    mutants: z.array(site.extend(result.shape)),
    total: count.meta({
      description: "How many mutants the whole run has. A shard or an interrupted run lists fewer.",
    }),
    counts,
    score,
    functions: z.array(z.object({ hash: z.string(), name: z.string(), counts, score })),
    invariants: z.array(
      z.object({
        suite: count,
        name: z.string(),
        kind: finding.shape.violation.shape.kind,
        kills: count,
        sole_kills: count.meta({ description: "The mutants that nothing else was seen to kill." }),
      }),
    ),
    violations: z
      .array(finding.extend({ suite: count }))
      .meta({ description: "What the original code was found to violate on the way." }),
    incomplete: z.string().optional().meta({ description: "Why some mutants have no result." }),
    shard: z.object({ index: count, of: count.max(MOST_SHARDS), basis: z.string() }).optional(),
    repeat: z.array(z.string()).meta({ description: "The words of the command that repeats this run." }),
    timing: z
      .object({ seconds: z.number(), workers: count })
      .meta({ description: "All that varies between identical runs." }),
  })
  .meta({ id: "mutation" });

export type MutationReport = z.infer<typeof mutationSchema>;
export type Mutant = MutationReport["mutants"][number];
export type MutantSite = z.infer<typeof site>;
export type MutantResult = z.infer<typeof result>;
export type Difference = z.infer<typeof difference>;
export type MutantCounts = MutationReport["counts"];
