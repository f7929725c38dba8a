// The report of one suite's run. Objects stay open, so that a report with fields added later still reads.
import * as z from "zod";

export const REPORT_FORMAT = "squall-run-v1";

export const MOST_SHARDS = 1024;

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
    subject: z.string().optional().meta({ description: "What a `Concern` is about, such as a contract's function." }),
    warning: z.boolean().optional().meta({ description: "Whether it only deserves a look." }),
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

const part = z.string().optional().meta({ description: "The part of the check that it came from." });
const message = {
  headers: z.record(z.string(), z.string()),
  body: z.string().optional(),
  length: count.optional().meta({ description: "The length of the whole body, where only its start is kept." }),
};
const exchange = z.object({
  kind: z.literal("exchange"),
  part,
  request: z.object({ method: z.string(), url: z.string(), ...message }),
  reply: z.object({ status: count, ...message }).optional(),
  fault: z.string().optional().meta({ description: "Why there is no reply." }),
});
const evidence = z
  .discriminatedUnion("kind", [
    exchange,
    z.object({ kind: z.literal("note"), part, title: z.string(), value: value.optional() }),
  ])
  .meta({ id: "evidence", description: "What a check sent, heard or noted, with secrets removed." });

const findingFields = {
  violation,
  failing_step: count.nullable().meta({ description: "Zero-based; null for the starting state." }),
  log: z.object({ steps: z.array(step) }),
  location: location.optional(),
  rests_on: z.string().optional().meta({ description: "The invariant's `source`." }),
  reads: z.array(read),
  starting_watches: named,
  found_in: z
    .object({
      case: count,
      steps: count,
      effort: count
        .optional()
        .meta({ description: "The steps and traced calls of the whole search until it was seen." }),
    })
    .nullable(),
  replayed_from: z.string().optional().meta({ description: "The repro file that showed it, where no case did." }),
  shard: count.optional().meta({ description: "In a merged report, the shard that found it." }),
  expected: z.array(z.string()).optional().meta({ description: "The violations that its repro file expects." }),
  shrinking: z.object({ attempts: count, complete: z.boolean() }),
  evidence: z.array(evidence).optional().meta({ description: "Only a check's finding has it, and that has no steps." }),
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
    "check_undecided",
    "nothing_to_check",
    "nondeterministic",
    "interrupted",
    "missing_shard",
    "stale_repro",
    "state_unknown",
  ]),
  source: z.string().optional(),
  message: z.string(),
});

const setupAction = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("account"),
    strkey,
    balance: z.union([z.int(), z.string().regex(/^-?\d+$/)]),
    flags: count,
  }),
  z.object({ kind: z.literal("trustline"), strkey, asset: z.string(), flags: count }),
  z.object({ kind: z.literal("signers"), strkey, signers: z.array(z.tuple([strkey, count])), threshold: count }),
  z.object({
    kind: z.literal("upload"),
    hash: z.string(),
    stand_in: z.base64().optional().meta({ description: "The code, where it is a stand-in's and has no file." }),
  }),
  z.object({ kind: z.literal("call"), call }),
  z.object({ kind: z.literal("advance"), gap }),
  z.object({ kind: z.literal("upgrade"), contract: strkey, hash: z.string() }),
  z.object({ kind: z.literal("twin") }),
]);

const origin = z
  .object({
    kind: z.enum(["snapshot", "fork"]),
    file: z.string().meta({ description: "The snapshot, or the fork's cache." }),
    hash: z.string().meta({ description: "The SHA-256 of that file. A cache's is as the run left it." }),
    ledger: count,
    entries: count,
    last_fetched_at: count.optional().meta({ description: "The latest ledger from which a fork has an entry." }),
    notes: z.array(z.string()).meta({ description: "Warnings of how it may differ from the network." }),
  })
  .meta({ id: "origin" });

const blocks = { reached: count, blocks: count };

const guards = z.object({ reached: count, branches: count }).meta({
  description: "Its branches into a refusal, and how many were seen taken. Absent if they could not be found.",
});

const coverage = z
  .object({
    file: z.string(),
    hash: z.string(),
    unguided: z.string().optional().meta({ description: "Why it could not be instrumented. It then has no figures." }),
    ...blocks,
    functions: z.array(z.object({ name: z.string(), ...blocks, guards: guards.optional() })).meta({
      description: "For each exported function, the blocks that it can lead to and those that it was seen to.",
    }),
    sources: z.array(z.object({ file: z.string(), lines: z.array(z.tuple([count, count])) })).meta({
      description: "Empty without debug information. Each line that has code, from 1, with 1 if it was hit or else 0.",
    }),
    debug_fault: z.string().optional().meta({ description: "Why its debug information could not be read." }),
  })
  .meta({ id: "coverage" });

const guidance = z.object({
  sequences: count.meta({ description: "How many the corpus held at the end." }),
  steps_replayed: count.meta({ description: "Those of `steps_run` that came from the corpus." }),
  calls_traced: count,
  corpus: z
    .object({ file: z.string(), hash: z.string(), sequences: count })
    .optional()
    .meta({ description: "The stored corpus that the run began from." }),
});

const note = z
  .object({
    title: z.string(),
    columns: z.array(z.string()),
    rows: z.array(z.array(z.string())),
    data: value.optional(),
  })
  .meta({ id: "note", description: "What set-up found out, as a line of text and any table under it." });

const shardNumber = z.int().min(1).max(MOST_SHARDS);

const shardPart = z
  .object({
    index: shardNumber,
    of: shardNumber,
    finished: z.boolean().optional().meta({ description: "Whether its run went on to the end of its last suite." }),
    measures: z
      .array(z.object({ handler: z.string(), name: z.string(), counts: z.array(z.tuple([z.number(), count])) }))
      .meta({ description: "Each value of each measure, with how often it was seen." }),
    reached: z
      .array(z.array(z.object({ blocks: z.array(count), guards: z.array(count).optional() })))
      .optional()
      .meta({ description: "For each function of each entry of `coverage`, what it reached." }),
    corpus: z.array(z.unknown()).optional().meta({ description: "The `sequences` of a corpus file." }),
  })
  .refine(({ index, of }) => index <= of, "expected an index of at most `of`")
  .meta({ id: "shard", description: "What `squall merge` needs of a shard, beyond its report." });

const merged = z.object({
  of: shardNumber,
  shards: z.array(
    z.object({
      index: shardNumber,
      status: z.enum(["held", "violated", "inconclusive"]),
      seed: count,
      cases_run: count,
      steps_run: count,
      repeat: z.array(z.string()),
    }),
  ),
});

export const reportSchema = z
  .object({
    format: z.literal(REPORT_FORMAT),
    version: z.string(),
    suite: z.string(),
    file: z.string(),
    others: z.array(z.string()).optional().meta({ description: "The Wasm files given after `file`, if that is one." }),
    pack: z.literal("intents").optional().meta({ description: "What was applied to `file`, if that is a Wasm." }),
    deployed: z
      .object({ contracts: z.array(strkey), upgrade: z.string().optional() })
      .optional()
      .meta({ description: "What was checked in `file`, if that is a snapshot." }),
    location: location.optional().meta({ description: "Where the suite is declared." }),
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
        kind: z.literal("check").optional().meta({ description: "Absent for an invariant." }),
        status: z.enum(["held", "violated", "inconclusive", "skipped"]),
        why_skipped: z.string().optional().meta({ description: "Why it, or a part of a check, had nothing to judge." }),
        evidence: z.array(evidence).optional(),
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
    notes: z.array(note).optional(),
    optima: z.array(optimum),
    guidance: guidance.optional().meta({ description: "Absent when the search was not guided, as is `coverage`." }),
    coverage: z.array(coverage).optional(),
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
    setup: z.object({
      ledger_sequence: count,
      timestamp,
      origins: z.array(origin).optional().meta({ description: "The real state that it began from." }),
      actions: z.array(setupAction),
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
      })
      .meta({ description: "Everything that varies between identical runs." }),
  })
  .meta({ id: "report" });

export type Report = z.infer<typeof reportSchema>;
export type ShardPart = z.infer<typeof shardPart>;
export type ShardReport = Report & { shard: ShardPart };
export type Finding = z.infer<typeof finding>;
export type Evidence = z.infer<typeof evidence>;
export type Note = z.infer<typeof note>;
export type Exchange = z.infer<typeof exchange>;
export type Optimum = z.infer<typeof optimum>;
export type WasmCoverage = z.infer<typeof coverage>;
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
export type Origin = z.infer<typeof origin>;
export type SetupAction = z.infer<typeof setupAction>;
export type SourceLocation = z.infer<typeof location>;
