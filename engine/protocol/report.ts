// The report of one suite's run. Objects stay open, so that a report with fields added later still reads.
import * as z from "zod";
import { callEdge, coverage, guidance } from "./report-parts/coverage.js";
import { doubt, evidence, finding, findingFields, optimum, replay } from "./report-parts/finding.js";
import { count, location, strkey, timestamp, value } from "./report-parts/scalars.js";
import { note, origin, plan, setupAction, setupRead, setupWrite } from "./report-parts/set-up.js";
import { merged, shardPart } from "./report-parts/shards.js";
import { outcomeKind } from "./report-parts/step.js";
import { trapCount } from "./report-parts/trap.js";

export type * from "./report-parts/condition.js";
export type * from "./report-parts/coverage.js";
export type * from "./report-parts/exploit.js";
export type * from "./report-parts/finding.js";
export type * from "./report-parts/impact.js";
export type * from "./report-parts/scalars.js";
export type * from "./report-parts/set-up.js";
export type * from "./report-parts/shards.js";
export type * from "./report-parts/step.js";
export type * from "./report-parts/trap.js";
export { MOST_SHARDS } from "./report-parts/shards.js";
export { OUTCOME_KINDS } from "./report-parts/step.js";

export const REPORT_FORMAT = "squall-run-v1";

const profileRow = z.object({
  part: z.string().meta({ description: 'Such as `handler "deposit"`.' }),
  pack: z.string().optional().meta({ description: "The pack that declared it, if the suite did not." }),
  runs: count.optional().meta({ description: "For a handler, each of its `args`, `signers` and `call` counts." }),
  seconds: z.number(),
});
export type ProfileRow = z.infer<typeof profileRow>;

export const reportSchema = z
  .object({
    format: z.literal(REPORT_FORMAT),
    version: z.string(),
    chain: z.string().optional().meta({ description: "Such as `evm` or `algorand`. It is absent for Soroban." }),
    suite: z.string(),
    file: z.string(),
    others: z
      .array(z.string())
      .optional()
      .meta({ description: "The Wasm files given with `file`, if that is no suite." }),
    pack: z.literal("intents").optional().meta({ description: "What was applied to `file`, if that is no suite." }),
    contract: z.string().optional().meta({ description: "Which of a Solidity file's contracts was asked for." }),
    workspace: z
      .string()
      .optional()
      .meta({ description: "The root of the Cargo workspace whose crates were run with no suite." }),
    deployed: z
      .object({ contracts: z.array(strkey), fork: z.literal(true).optional(), upgrade: z.string().optional() })
      .optional()
      .meta({ description: "What was checked in `file`, if that is a snapshot or, with `fork`, a fork's cache." }),
    plan: plan.optional(),
    contracts: z
      .array(z.object({ name: z.string(), file: z.string(), main: z.literal(true).optional() }))
      .optional()
      .meta({ description: "For Wasm files with no suite, each contract under test and the file of its code." }),
    location: location.optional().meta({ description: "Where the suite is declared." }),
    not_run: z.literal(true).optional().meta({
      description: "Present when it stands for what did not run. Its doubt says why, and its figures are empty.",
    }),
    fail_on: z.literal("warning").optional().meta({ description: "Present when a warning counts as a violation." }),
    seed: count,
    checks_only: z.literal(true).optional().meta({ description: "Present when checks ran and no search did." }),
    cases_run: count,
    steps_run: count,
    outcome: z.discriminatedUnion("status", [
      z.object({ status: z.literal("held") }),
      z.object({ status: z.literal("inconclusive") }),
      z.object({ status: z.literal("violated"), ...findingFields }),
    ]),
    doubts: z.array(doubt).meta({ description: "Why the run is inconclusive, or would be without its findings." }),
    findings: z.array(finding),
    warnings: z
      .array(finding)
      .meta({ description: "What only deserves a look, and violations that could not be replayed." }),
    accepted: z.array(finding).optional().meta({ description: "Known findings that saved files accept, and why." }),
    handlers: z.array(
      z.object({
        name: z.string(),
        location: location.optional(),
        expect: z.string().optional(),
        met_by: z
          .array(z.object({ call: z.string(), reason: z.string(), example: z.string(), count }))
          .optional()
          .meta({ description: "The calls that met `expect`, each with why, and one whole message for that reason." }),
        optional: z.boolean().optional(),
        changes_state: z.boolean().optional().meta({ description: "Whether it must, for the run to hold." }),
        spent: z.boolean().optional(),
        shut: z.string().optional().meta({ description: "What the suite says keeps it from succeeding." }),
        only_caller: z.string().optional().meta({ description: "The contract that alone may call its function." }),
        indirect_calls: count.optional().meta({ description: "How often that was seen to, in a sample of the cases." }),
        calls: count,
        state_changes: count,
        outcomes: z.record(outcomeKind, count),
        refusals: z.array(
          z.object({
            kind: outcomeKind,
            reason: z.string(),
            count,
            traps: z.array(trapCount).optional().meta({ description: "For a trap, the count at each place." }),
          }),
        ),
        skipped: z.object({ when: count, empty_range: count }),
        measures: z.array(z.object({ name: z.string(), count, median: z.number(), worst: z.number() })),
      }),
    ),
    invariants: z.array(
      z.object({
        name: z.string(),
        kind: z.literal("check").optional().meta({ description: "Absent for an invariant." }),
        status: z.enum(["held", "violated", "inconclusive", "skipped"]),
        why_skipped: z.string().optional().meta({ description: "Why it, or a part of a check, had nothing to judge." }),
        evidence: z.array(evidence).optional(),
        checks: count,
        source: z.string().optional(),
        location: location.optional(),
      }),
    ),
    sometimes: z
      .array(z.object({ name: z.string(), location: location.optional(), times: count }))
      .optional()
      .meta({ description: "The states that the suite asks for, each with after how many steps it was met." }),
    watches: z.array(
      z.object({
        name: z.string(),
        limit: value.optional(),
        invariant: z.string().optional(),
        unit: z.string().optional(),
        decimals: count.optional(),
      }),
    ),
    notes: z.array(note).optional(),
    optima: z.array(optimum),
    guidance: guidance.optional().meta({ description: "Absent when the search was not guided, as is `coverage`." }),
    coverage: z.array(coverage).optional(),
    call_graph: z
      .array(callEdge)
      .optional()
      .meta({ description: "The calls that contracts made of each other in a sample of the cases, by their names." }),
    replays: z.array(replay),
    settings: z
      .object({
        steps: z.tuple([count, count]),
        advance: z.string(),
        panics: z.enum(["violation", "reject"]),
        auth: z.string().optional(),
        credentials: z.string().optional(),
        protocol: count.optional(),
        network_passphrase: z.string().optional(),
        ttl: z.object({ name: z.string(), min_persistent: count, min_temporary: count, max: count }).optional(),
        limits: z.record(z.string(), count),
      })
      .meta({ description: "Only Soroban has `auth`, `credentials`, `protocol`, `network_passphrase` and `ttl`." }),
    addresses: z.record(strkey, z.string()).meta({ description: "The name that the suite gave each address." }),
    wasm: z.array(z.object({ file: z.string(), hash: z.string() })),
    setup: z.object({
      ledger_sequence: count,
      timestamp,
      origins: z.array(origin).optional().meta({ description: "The real state that it began from." }),
      actions: z.array(setupAction),
      writes: z.array(setupWrite).optional(),
      reads: z.array(setupRead).optional(),
    }),
    repeat: z.array(z.string()).meta({ description: "The words of the command that repeats this run." }),
    shard: shardPart.optional(),
    merged: merged.optional().meta({ description: "The shards that it was merged from." }),
    timing: z
      .object({
        seconds: z.number(),
        search_seconds: z.number(),
        steps_per_second: z.number(),
        first_finding_seconds: z.number().optional(),
        workers: count,
        sandbox: z.enum(["native", "portable"]).optional(),
        peak_worker_memory_bytes: count,
        read_cache: z.object({ hits: count, misses: count }),
        steps_saved: count
          .optional()
          .meta({ description: "Known steps that were not played, as their state had been kept." }),
        profile: z
          .array(profileRow)
          .optional()
          .meta({ description: "With `--profile`: the search's time, over all workers." }),
      })
      .meta({ description: "Everything that varies between identical runs." }),
  })
  .meta({ id: "report" });

export type Report = z.infer<typeof reportSchema>;
export type ShardReport = Report & { shard: z.infer<typeof shardPart> };
export type HandlerReport = Report["handlers"][number];
export type InvariantReport = Report["invariants"][number];
