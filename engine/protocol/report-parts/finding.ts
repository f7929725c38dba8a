// What a run found, and what it could not decide.
import * as z from "zod";
import { condition } from "./condition.js";
import { exploit } from "./exploit.js";
import { impact } from "./impact.js";
import { count, integer, location, named, value } from "./scalars.js";
import { plan } from "./set-up.js";
import { call, step } from "./step.js";
import { contractFunction, trap } from "./trap.js";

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
export const evidence = z
  .discriminatedUnion("kind", [
    exchange,
    z.object({ kind: z.literal("note"), part, title: z.string(), value: value.optional() }),
  ])
  .meta({ id: "evidence", description: "What a check sent, heard or noted, with secrets removed." });

const basis = z
  .object({ code: z.string(), setup: z.string(), handlers: z.string(), invariant: z.string(), steps: z.string() })
  .meta({ id: "basis", description: "Digests of the Wasm, and of the parts of the suite that some steps rest on." });

const replayedOn = z
  .object({
    chain: z.string().optional(),
    suite: z.string(),
    file: z.string(),
    others: z.array(z.string()).optional(),
    pack: z.literal("intents").optional(),
    contract: z.string().optional(),
    workspace: z.string().optional(),
    deployed: z
      .object({ contracts: z.array(z.string()), fork: z.literal(true).optional(), upgrade: z.string().optional() })
      .optional(),
    plan: plan.optional(),
    settings: z.object({
      auth: z.string().optional(),
      credentials: z.string().optional(),
      ttl: z.object({ name: z.string(), min_persistent: count, min_temporary: count, max: count }).optional(),
    }),
  })
  .meta({ id: "replayed_on", description: "What a repro was played on, where that is not what the run was on." });

const acceptance = z
  .object({
    reason: z.string(),
    up_to: integer.optional().meta({ description: "Absent if it is accepted as its repro shows it." }),
    site: z.string().optional().meta({ description: "The trap or the assertion that it is. No other is accepted." }),
  })
  .meta({ id: "acceptance", description: "What the `accept` line of its repro says." });

const ownFields = {
  violation,
  failing_step: count.nullable().meta({ description: "Zero-based; null for the starting state." }),
  log: z.object({
    steps: z.array(step),
    prints: z
      .array(z.string())
      .optional()
      .meta({ description: "The lines that the suite printed before the first step." }),
  }),
  location: location.optional(),
  trap: trap.optional().meta({ description: "Where the call that it is about failed, if one did." }),
  function: contractFunction
    .optional()
    .meta({ description: "The function that its last step called, if the contract's source is at hand." }),
  rests_on: z.string().optional().meta({ description: "The invariant's `source`." }),
  reads: z.array(read),
  condition: condition.optional().meta({ description: "A suite's own invariant, where it could be translated." }),
  exploits: z.array(exploit).optional().meta({
    description: "Only a ready-made check's finding has it. It is empty if no calls outside Squall can show the bug.",
  }),
  impact: impact.optional(),
  amount: integer.optional().meta({
    description: "How large it is, for `accept … up to`.",
  }),
  also_breaks: z
    .array(violation.pick({ source: true, subject: true }))
    .optional()
    .meta({ description: "The other ready-made checks that its last step breaks." }),
  accepted: acceptance.optional(),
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
  replayed_on: replayedOn.optional(),
  found_on: basis.optional(),
  test: z.string().optional().meta({ description: "The Rust test from whose state its steps begin." }),
  same_as: z.string().optional().meta({ description: "An earlier suite of the same contracts that found it too." }),
  shard: count.optional().meta({ description: "In a merged report, the shard that found it." }),
  expected: z.array(z.string()).optional().meta({ description: "The violations that its repro file expects." }),
  assumes: z.array(z.string()).optional().meta({
    description: "Guesses about state that a snapshot leaves out. A violation that rests on any is only a warning.",
  }),
  shrinking: z.object({ attempts: count, complete: z.boolean() }),
  evidence: z.array(evidence).optional().meta({ description: "Only a check's finding has it, and that has no steps." }),
};
export const findingFields = {
  ...ownFields,
  same_cause: z
    .array(z.object(ownFields).meta({ id: "related_finding" }))
    .optional()
    .meta({ description: "The findings of other checks or functions that have the same cause." }),
};
export const finding = z.object(findingFields).meta({ id: "finding" });

export const optimum = finding
  .pick({ log: true, location: true, reads: true, starting_watches: true })
  .extend({ name: z.string(), value, complete: z.boolean() })
  .meta({ id: "optimum", description: "The greatest value that the search reached for a `maximize`." });

export const replay = finding
  .pick({ log: true, starting_watches: true })
  .extend({
    file: z.string(),
    status: z.enum(["violated", "fixed", "passed", "stale", "warned"]),
    cause: z.enum(["error", "inconclusive"]).optional().meta({
      description: "Whether a stale file is wrong or no longer fits its suite, or only could not be played to its end.",
    }),
    problems: z.array(z.object({ line: count, column: count, message: z.string() })),
    unconfirmed: z
      .object({ line: count, column: count, message: z.string(), sources: z.array(z.string()) })
      .optional()
      .meta({ description: "Why a file whose violation is gone is stale, and not fixed." }),
    differences: z.array(z.string()).optional().meta({ description: "How its settings differ from the run's." }),
    findings: z.array(finding),
    warnings: z.array(finding).optional(),
    accepted: z.array(finding).optional().meta({ description: "The violations that its `accept` lines cover." }),
  })
  .meta({ id: "replay" });

export const doubt = z.object({
  kind: z.enum([
    "handler_never_succeeded",
    "invariant_undecided",
    "check_undecided",
    "nothing_to_check",
    "nondeterministic",
    "interrupted",
    "missing_shard",
    "stale_repro",
    "unconfirmed_repro",
    "passed_over",
    "state_unknown",
    "stale_wasm",
    "run_error",
    "type_slip",
    "call_never_ran",
    "assertion_swallowed",
    "state_outside_ghosts",
    "cannot_fail",
    "set_up_stuck",
    "functions_unexercised",
    "never_met",
  ]),
  source: z.string().optional(),
  location: location.optional().meta({ description: "The line of the suite that it is about." }),
  message: z.string(),
});

export type Finding = z.infer<typeof finding>;
export type Basis = z.infer<typeof basis>;
export type ReplayedOn = z.infer<typeof replayedOn>;
export type Evidence = z.infer<typeof evidence>;
export type Exchange = z.infer<typeof exchange>;
export type Optimum = z.infer<typeof optimum>;
export type Replay = z.infer<typeof replay>;
export type Violation = z.infer<typeof violation>;
export type ReadReport = z.infer<typeof read>;
export type Doubt = z.infer<typeof doubt>;
