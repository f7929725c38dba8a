// The report of one suite's run. Objects stay open, so that a report with fields added later still reads.
import * as z from "zod";

export const REPORT_FORMAT = "squall-run-v1";

const count = z.int().nonnegative();
const value = z.unknown().meta({
  description:
    "A value as JSON: an address is its strkey, bytes are 0x and hex, a map is a list of pairs, an absent value " +
    "is null, and an integer past 2^53 is a decimal string.",
});
const named = z.record(z.string(), value);
const spelled = z.string().meta({ description: "A value spelled with its type, such as 100n, 0x01 or alice." });
const strkey = z.string();
const location = z.object({ file: z.string(), line: count }).meta({ id: "location" });
const gap = z.object({ ledgers: count, seconds: count });
const timestamp = z.union([count, z.string().regex(/^\d+$/)]);

export const OUTCOME_KINDS = [
  "success",
  "contract_error",
  "unauthorized",
  "panic",
  "over_limit",
  "handler_error",
  "no_call",
] as const;
const outcomeKind = z.enum(OUTCOME_KINDS);

const refusal = z
  .object({ contract: z.string(), function: z.string(), code: count.nullable(), name: z.string() })
  .meta({ id: "refusal" });

const outcome = z
  .object({
    kind: outcomeKind,
    value: value.optional().meta({ description: "A contract error's code, or another failure's message." }),
    error: refusal.optional(),
    message: z.string().optional(),
  })
  .meta({ id: "outcome" });

const resources = z
  .object({
    instructions: count,
    memory_bytes: count,
    disk_read_entries: count,
    disk_read_bytes: count,
    write_entries: count,
    write_bytes: count,
    footprint_entries: count,
    event_bytes: count,
    fee: count.meta({ description: "The estimated resource fee in stroops, with the rent." }),
    rent_fee: count,
  })
  .meta({ id: "resources" });

const frame = z
  .object({
    contract: strkey,
    function: z.string(),
    args: named,
    return_value: value.optional(),
    error: z.string().optional(),
    logs: z.array(value),
    get calls() {
      return z.array(frame);
    },
  })
  .meta({ id: "frame" });

const authorized = z
  .object({
    contract: strkey.nullable().meta({ description: "Null when what was authorised is a deployment." }),
    function: z.string(),
    args: z.array(value),
    get calls() {
      return z.array(authorized);
    },
  })
  .meta({ id: "authorized" });

const storageSide = z.object({ value: value.optional(), live_until: count.nullable() }).nullable();

const call = z
  .object({
    operation: z.enum(["invoke", "extend_ttl"]),
    contract: strkey,
    function: z.string(),
    args: named,
    text: z.string().meta({ description: "The call as a person reads it." }),
    location: location.optional(),
    outcome,
    return_value: value.optional(),
    return_text: spelled.optional(),
    wasm: z.string().optional().meta({ description: "The hash of the code whose spec the caller went by." }),
    signers: z.array(strkey).meta({ description: "Who had to sign, if it succeeded." }),
    ledger_sequence: count,
    timestamp,
    probes: z
      .array(count)
      .optional()
      .meta({ description: "Numbers that stand for the probes that it was made in, outermost first." }),
    rolled_back: z.boolean(),
    xdr: z.object({ request: z.base64(), result: z.base64().optional(), auth: z.array(z.base64()).optional() }).meta({
      description:
        "The HostFunction that ran or the LedgerKey that was extended, the ScVal that it returned, and the " +
        "SorobanAuthorizationEntry values that it was sent with if signatures were checked.",
    }),
    resources: resources.optional(),
    tree: z.array(frame),
  })
  .meta({ id: "call" });

const indexOfCall = count.meta({ description: "The index of the step's call that did this." });

const step = z
  .object({
    index: count,
    handler: z.string(),
    actor: z.object({ name: z.string(), strkey }),
    args: named,
    args_text: z.record(z.string(), spelled),
    gap,
    ledger_sequence: count,
    timestamp,
    outcome,
    stated: z
      .object({ kind: outcomeKind, error: z.string().optional() })
      .optional()
      .meta({ description: "How a repro file said that it must end." }),
    return_value: value.optional(),
    return_text: spelled.optional(),
    location: location.optional(),
    calls: z.array(call),
    auth: z.array(z.object({ call: indexOfCall, signer: strkey, invocation: authorized })),
    events: z.array(
      z.object({
        call: indexOfCall,
        contract: strkey,
        name: z.string(),
        fields: named,
        topics: z.array(value),
        data: value,
      }),
    ),
    storage: z.array(
      z.object({
        call: indexOfCall,
        kind: z.enum(["persistent", "temporary", "instance", "code", "account", "trustline"]),
        owner: strkey.nullable(),
        key: value,
        restored: z.boolean(),
        before: storageSide,
        after: storageSide,
      }),
    ),
    resources,
    watches: named,
  })
  .meta({ id: "step" });

const violation = z
  .object({
    kind: z.enum(["invariant", "panic", "over_limit", "handler_error", "unexpected_outcome"]),
    source: z.string().meta({ description: "The invariant's or handler's name." }),
    message: z.string(),
    detail: value.optional(),
  })
  .meta({ id: "violation" });

const read = z.object({
  text: z.string(),
  result: z.string(),
  before: z.boolean().meta({ description: "Whether it was made on the state before the step's call." }),
  call: call.optional().meta({ description: "Absent for a ghost or a TTL." }),
  entry: z.base64().optional().meta({ description: "The LedgerKey whose TTL was read." }),
});

const findingFields = {
  violation,
  failing_step: count.nullable().meta({ description: "Zero-based; null for the starting state." }),
  log: z.object({ steps: z.array(step) }),
  location: location.optional(),
  rests_on: z.string().optional().meta({ description: "The invariant's `source`." }),
  reads: z.array(read),
  starting_watches: named,
  found_in: z.object({ case: count, steps: count }).nullable(),
  replayed_from: z.string().optional().meta({ description: "The repro file that showed it, where no case did." }),
  expected: z.array(z.string()).optional().meta({ description: "The violations that its repro file expects." }),
  shrinking: z.object({ attempts: count, complete: z.boolean() }),
};
const finding = z.object(findingFields).meta({ id: "finding" });

const optimum = finding
  .pick({ log: true, location: true, reads: true, starting_watches: true })
  .extend({ name: z.string(), value, complete: z.boolean() })
  .meta({ id: "optimum", description: "The greatest value that the search reached for a `maximize`." });

const replay = finding
  .pick({ log: true, starting_watches: true })
  .extend({
    file: z.string(),
    status: z.enum(["violated", "fixed", "passed", "stale"]),
    cause: z.enum(["error", "inconclusive"]).optional().meta({
      description: "Whether a stale file is wrong or no longer fits its suite, or only could not be played to its end.",
    }),
    problems: z.array(z.object({ line: count, column: count, message: z.string() })),
    findings: z.array(finding),
  })
  .meta({ id: "replay" });

const doubt = z.object({
  kind: z.enum([
    "handler_never_succeeded",
    "invariant_undecided",
    "nothing_to_check",
    "nondeterministic",
    "interrupted",
    "stale_repro",
  ]),
  source: z.string().optional(),
  message: z.string(),
});

const setupAction = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("account"), strkey, balance: value, flags: count }),
  z.object({ kind: z.literal("trustline"), strkey, asset: z.string(), flags: count }),
  z.object({ kind: z.literal("signers"), strkey, signers: z.array(z.tuple([strkey, count])), threshold: count }),
  z.object({ kind: z.literal("upload"), hash: z.string() }),
  z.object({ kind: z.literal("call"), call }),
  z.object({ kind: z.literal("advance"), gap }),
]);

export const reportSchema = z
  .object({
    format: z.literal(REPORT_FORMAT),
    version: z.string(),
    suite: z.string(),
    file: z.string(),
    seed: count,
    cases_run: count,
    steps_run: count,
    outcome: z.discriminatedUnion("status", [
      z.object({ status: z.literal("held") }),
      z.object({ status: z.literal("inconclusive") }),
      z.object({ status: z.literal("violated"), ...findingFields }),
    ]),
    doubts: z.array(doubt).meta({ description: "Why the run is inconclusive, or would be without its findings." }),
    findings: z.array(finding),
    warnings: z.array(finding).meta({ description: "Violations that were seen and could not be replayed." }),
    handlers: z.array(
      z.object({
        name: z.string(),
        location: location.optional(),
        expect: z.string().optional(),
        optional: z.boolean().optional(),
        calls: count,
        state_changes: count,
        outcomes: z.record(outcomeKind, count),
        refusals: z.array(z.object({ kind: outcomeKind, reason: z.string(), count })),
        skipped: z.object({ when: count, empty_range: count }),
        measures: z.array(z.object({ name: z.string(), count, median: z.number(), worst: z.number() })),
      }),
    ),
    invariants: z.array(
      z.object({
        name: z.string(),
        status: z.enum(["held", "violated", "inconclusive", "skipped"]),
        checks: count,
        source: z.string().optional(),
        location: location.optional(),
      }),
    ),
    watches: z.array(
      z.object({
        name: z.string(),
        limit: value.optional(),
        invariant: z.string().optional(),
        unit: z.string().optional(),
        decimals: count.optional(),
      }),
    ),
    optima: z.array(optimum),
    replays: z.array(replay),
    settings: z.object({
      steps: z.tuple([count, count]),
      advance: z.string(),
      panics: z.enum(["violation", "reject"]),
      auth: z.string(),
      credentials: z.string(),
      protocol: count,
      network_passphrase: z.string(),
      ttl: z.object({ name: z.string(), min_persistent: count, min_temporary: count, max: count }),
      limits: z.record(z.string(), count),
    }),
    addresses: z.record(strkey, z.string()).meta({ description: "The name that the suite gave each address." }),
    wasm: z.array(z.object({ file: z.string(), hash: z.string() })),
    setup: z.object({ ledger_sequence: count, timestamp, actions: z.array(setupAction) }),
    repeat: z.array(z.string()).meta({ description: "The words of the command that repeats this run." }),
    timing: z
      .object({
        seconds: z.number(),
        search_seconds: z.number(),
        steps_per_second: z.number(),
        first_finding_seconds: z.number().optional(),
        workers: count,
        peak_worker_memory_bytes: count,
        read_cache: z.object({ hits: count, misses: count }),
      })
      .meta({ description: "Everything that varies between identical runs." }),
  })
  .meta({ id: "report" });

export type Report = z.infer<typeof reportSchema>;
export type Finding = z.infer<typeof finding>;
export type Optimum = z.infer<typeof optimum>;
export type Replay = z.infer<typeof replay>;
export type Violation = z.infer<typeof violation>;
export type StepReport = z.infer<typeof step>;
export type CallReport = z.infer<typeof call>;
export type FrameReport = z.infer<typeof frame>;
export type AuthorizedReport = z.infer<typeof authorized>;
export type ReadReport = z.infer<typeof read>;
export type OutcomeReport = z.infer<typeof outcome>;
export type OutcomeKind = z.infer<typeof outcomeKind>;
export type ResourcesReport = z.infer<typeof resources>;
export type HandlerReport = Report["handlers"][number];
export type InvariantReport = Report["invariants"][number];
export type Doubt = z.infer<typeof doubt>;
export type SetupAction = z.infer<typeof setupAction>;
export type SourceLocation = z.infer<typeof location>;
