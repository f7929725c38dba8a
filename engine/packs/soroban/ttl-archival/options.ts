import * as z from "zod";
import type { Address, LedgerEntry, Moment, Participant } from "../../../chains/soroban/index.js";
import { code, listOf, participant } from "../../options.js";
import { address } from "../address-option.js";

export const TTL_INVARIANTS = [
  "no_mid_lifecycle_expiry",
  "instance_alive",
  "no_unbounded_ttl_extension",
  "restore_restores_function",
  "restore_cost_within_budget",
  "temporary_entries_decide_nothing",
] as const;
export type TtlInvariant = (typeof TTL_INVARIANTS)[number];

/** A call, or a call and who signs it. */
export type NamedCall = (() => unknown) | { readonly signers: readonly Address[]; readonly call: () => unknown };

/** The most that one call may restore. */
export interface RestoreBudget {
  readonly entries?: number;
  /** All that the call reads from disk. */
  readonly bytes?: number;
  /** The call's whole fee, in stroops. */
  readonly fee?: number;
}

export interface TtlArchivalOptions {
  /** Whose entries are watched. The default is every contract but the Stellar Asset Contracts. */
  readonly contracts?: readonly Address[] | Address;
  /**
   * Until when an entry must stay alive: a ledger's number, a timestamp as a bigint, true for ever, or nothing if it
   * need not. By default every persistent entry and instance must, for ever.
   */
  readonly keepAlive?: (entry: LedgerEntry) => Moment | boolean | undefined;
  /** How many ledgers past that a contract may extend an entry. The default is the minimum persistent TTL. */
  readonly grace?: number;
  /** Calls that must still work once everything is archived. */
  readonly calls?: Readonly<Record<string, NamedCall>>;
  readonly restoreBudget?: RestoreBudget;
  /** Reads whose answers must not depend on whether a temporary entry lapsed or someone extended it. */
  readonly fixedAnswers?: Readonly<Record<string, () => unknown>>;
  /** Who extends entries from outside, or false for nobody. The default is a new actor, "anyone". */
  readonly extenders?: readonly Participant[] | Participant | false;
  /** Checks only these. The default is all that the other options allow. */
  readonly invariants?: readonly TtlInvariant[];
}

const filled = <T extends z.ZodType<object>>(schema: T): T =>
  schema.refine((it) => Object.keys(it).length > 0, "expected at least one");
const most = z.number().min(0).exactOptional();
const namedCall = z.preprocess(
  (call) => (typeof call === "function" ? { signers: [], call } : call),
  z.strictObject(
    { signers: z.array(address), call: code<() => unknown>() },
    "expected a function, or { signers, call }",
  ),
);

export const ttlArchivalOptions = z.strictObject({
  contracts: filled(listOf(address)).optional(),
  keepAlive: code<NonNullable<TtlArchivalOptions["keepAlive"]>>().optional(),
  grace: z.int().min(0).optional(),
  calls: filled(z.record(z.string(), namedCall)).optional(),
  restoreBudget: filled(z.strictObject({ entries: most, bytes: most, fee: most })).optional(),
  fixedAnswers: filled(z.record(z.string(), code<() => unknown>())).optional(),
  extenders: z.union([z.literal(false), listOf(participant("an actor"))], "expected actors, or false").optional(),
  invariants: filled(z.array(z.enum(TTL_INVARIANTS, `expected one of ${TTL_INVARIANTS.join(", ")}`))).optional(),
});

export type TtlArchivalSettings = z.output<typeof ttlArchivalOptions>;
