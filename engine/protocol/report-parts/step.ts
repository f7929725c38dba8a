// One step of a finding, with its calls and all that they did.
import * as z from "zod";
import { count, gap, location, named, spelled, strkey, timestamp, value } from "./scalars.js";
import { trap } from "./trap.js";

export const OUTCOME_KINDS = [
  "success",
  "contract_error",
  "unauthorized",
  "panic",
  "over_limit",
  "handler_error",
  "no_call",
] as const;
export const outcomeKind = z.enum(OUTCOME_KINDS);

const refusal = z
  .object({ contract: z.string(), function: z.string(), code: count.nullable(), name: z.string() })
  .meta({ id: "refusal" });

const outcome = z
  .object({
    kind: outcomeKind,
    value: value.optional().meta({ description: "A contract error's code, or another failure's message." }),
    error: refusal.optional(),
    message: z.string().optional(),
    trap: trap.optional(),
    missing_signer: strkey.optional().meta({ description: "Whose signature it was refused for want of." }),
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
    gas: count,
  })
  .partial()
  .meta({ id: "resources", description: "The EVM's calls have `gas`, and Soroban's have all the rest." });

const frame = z
  .object({
    contract: strkey,
    function: z.string(),
    args: named,
    return_value: value.optional(),
    error: z.string().optional(),
    trap: trap.optional(),
    logs: z.array(value),
    logs_before: count.optional().meta({ description: "How many of its caller's logs came before it, if any did." }),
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

export const call = z
  .object({
    operation: z.string().meta({ description: "`invoke`, or an operation in which no contract runs: `extend_ttl`." }),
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
    xdr: z
      .object({ request: z.base64(), result: z.base64().optional(), auth: z.array(z.base64()).optional() })
      .optional()
      .meta({
        description:
          "On Soroban, the HostFunction that ran or the LedgerKey that was extended, the ScVal that it returned, and the " +
          "SorobanAuthorizationEntry values that it was sent with if signatures were checked.",
      }),
    evm: z
      .object({
        chain_id: count,
        from: z.string(),
        value: value.meta({ description: "The wei that it carried." }),
        data: z.string().optional().meta({ description: "Its calldata. A deployment's is left out." }),
        result: z.string().optional(),
        creation: z
          .object({ file: z.string().optional(), name: z.string(), nonce: count, args: z.string() })
          .optional()
          .meta({
            description:
              "For a deployment: its source, unless it is Squall's own, its sender's nonce, and its encoded arguments.",
          }),
      })
      .optional()
      .meta({ description: "On the EVM, the transaction that was sent and the bytes that it returned." }),
    resources: resources.optional(),
    tree: z.array(frame),
  })
  .meta({ id: "call" });

const indexOfCall = count.meta({ description: "The index of the step's call that did this." });

const print = z
  .object({
    text: z.string(),
    calls_before: count.meta({ description: "How many of the step's calls came first." }),
  })
  .meta({ id: "print", description: "One line that the suite printed, in a step or in the checks after it." });

export const step = z
  .object({
    index: count,
    handler: z.string(),
    actor: z
      .object({ name: z.string(), strkey: strkey.optional(), address: strkey.optional() })
      .meta({ description: "It has a `strkey` on Soroban, and an `address` on any other chain." }),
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
        kind: z
          .string()
          .meta({ description: "On Soroban: persistent, temporary, instance, code, account or trustline." }),
        owner: strkey.nullable(),
        key: value,
        restored: z.boolean(),
        before: storageSide,
        after: storageSide,
      }),
    ),
    prints: z.array(print).optional(),
    resources,
    watches: named,
  })
  .meta({ id: "step" });

export type StepReport = z.infer<typeof step>;
export type PrintReport = z.infer<typeof print>;
export type CallReport = z.infer<typeof call>;
export type FrameReport = z.infer<typeof frame>;
export type AuthorizedReport = z.infer<typeof authorized>;
export type OutcomeReport = z.infer<typeof outcome>;
export type OutcomeKind = z.infer<typeof outcomeKind>;
export type ResourcesReport = z.infer<typeof resources>;
