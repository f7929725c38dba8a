import * as z from "zod";
import type { Address, Participant } from "../../../chains/soroban/index.js";
import { address, listOf, participant } from "../../options.js";

/** What the checks that need no model are told. */
export interface CheckOptions {
  /** Those to check. */
  readonly contracts: readonly Participant[] | Participant;
  /** Everyone who takes steps. */
  readonly actors: readonly Address[];
  /** Those of them whom set-up gave a part. What they sign is taken to be meant. */
  readonly admins?: readonly Address[] | Address;
  /** The SEP-41 tokens that the contracts deal in. */
  readonly tokens?: readonly Participant[] | Participant;
  /** Functions whose findings and warnings are as intended. */
  readonly accept?: readonly string[];
}

export const checkOptionsSchema = z.strictObject({
  contracts: listOf(participant("a contract")),
  actors: z.array(address, "expected a list of actors"),
  admins: listOf(address).default([]),
  tokens: listOf(participant("a token")).default([]),
  accept: z.array(z.string()).default([]),
});

export type Cast = Pick<z.infer<typeof checkOptionsSchema>, "actors" | "admins" | "tokens">;
