import * as z from "zod";
import type { Address, Participant, Val } from "../../../chains/soroban/index.js";
import { code, listOf, participant } from "../../options.js";
import { address } from "../address-option.js";

/** No more than this in any run of so many ledgers. */
export interface Cap {
  readonly amount: bigint;
  readonly ledgers: number;
}

/** The policy that the account's owner intended, whatever was installed. */
export interface PolicyBypassOptions {
  /** An OpenZeppelin smart account. */
  readonly account: Address;
  /** Whom the policy binds: actors, or what `account.via` gives. */
  readonly agents: readonly Participant[] | Participant;
  /** Who manages the rules, and whom nothing binds. Without one, no signer is revoked and no rule rotated. */
  readonly owner?: Participant;
  readonly token: Address;
  /** They bound what all agents spend together. */
  readonly caps?: readonly Cap[] | Cap;
  readonly allow?: {
    /** What an agent may authorise calls of. The default is the token alone. */
    readonly contracts?: readonly Address[];
    /** Whom an agent may pay or approve, besides those contracts. The default is anyone. */
    readonly recipients?: readonly Address[];
  };
  /** More contracts for agents to try. The account, its policies and the token are always tried. */
  readonly others?: readonly Address[];
  /** Actors whose keys set-up has revoked. */
  readonly revoked?: readonly Participant[];
  /** The names of rules whose signers are no agents, and are trusted. */
  readonly ignoreRules?: readonly string[];
  /** How the owner revokes an agent's key. By default it is taken off every rule. */
  readonly revoke?: (key: Participant) => unknown;
  /** False keeps the owner from removing and re-adding rules and policies. */
  readonly rotation?: boolean;
  /** What to install a policy with again. OpenZeppelin's spending limit and simple threshold need none. */
  readonly installParams?: readonly (readonly [policy: Address, params: Val])[];
  /** Wasm hashes, as bytes or hex. The default is what set-up left. */
  readonly pins?: readonly (readonly [contract: Address, hash: Uint8Array | string])[];
}

const actor = participant("an actor, or what account.via gives");
const cap = z.strictObject({ amount: z.bigint("expected a bigint").min(0n), ledgers: z.int().min(1) });
const hash = z.preprocess(
  (value) => (value instanceof Uint8Array ? Buffer.from(value).toString("hex") : value),
  z
    .string("expected a Wasm hash")
    .toLowerCase()
    .regex(/^[0-9a-f]{64}$/, "expected the 32 bytes of a Wasm hash"),
);

export const policyBypassOptions = z.strictObject({
  account: address,
  agents: listOf(actor).refine((agents) => agents.length > 0, "expected at least one agent"),
  owner: actor.optional(),
  token: address,
  caps: listOf(cap).default([]),
  allow: z.strictObject({ contracts: listOf(address).optional(), recipients: listOf(address).optional() }).default({}),
  others: listOf(address).default([]),
  revoked: listOf(actor).default([]),
  ignoreRules: listOf(z.string()).default([]),
  revoke: code<(key: Participant) => unknown>().optional(),
  rotation: z.boolean().default(true),
  installParams: z
    .array(z.tuple([address, z.custom<Val>((value) => "xdr" in Object(value), "expected a value from encode")]))
    .default([]),
  pins: z.array(z.tuple([address, hash])).default([]),
});

export type PolicyBypassSettings = z.output<typeof policyBypassOptions>;
