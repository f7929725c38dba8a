import * as z from "zod";
import type { WorldPort } from "../../../contract/index.js";
import { checkOptions, isParticipant, type Participant } from "../../../core/index.js";
import { listOf, participant } from "../../options.js";

/** What the checks that need no model are told. */
export interface CheckOptions {
  /** Those to check. */
  readonly contracts: readonly Participant[] | Participant;
  /** Everyone who takes steps. */
  readonly actors: readonly (Participant | string)[];
  /** Those of them whom set-up gave a part. What they sign is taken to be meant. */
  readonly admins?: readonly (Participant | string)[] | Participant | string;
  /** The fungible tokens that the contracts deal in. */
  readonly tokens?: readonly Participant[] | Participant;
  /** Functions whose findings and warnings are as intended. */
  readonly accept?: readonly string[];
}

export interface DetectorSettings {
  readonly contracts: readonly Participant[];
  readonly actors: readonly string[];
  readonly admins: readonly string[];
  readonly tokens: readonly Participant[];
  readonly accept: readonly string[];
}

export function readCheckOptions(pack: string, options: CheckOptions, { addresses }: WorldPort): DetectorSettings {
  const address = z
    .custom<Participant | string>(
      (value) => isParticipant(value) || addresses.isAddress(value),
      "expected an actor, a contract or an address",
    )
    .transform(addresses.baseOf);
  const schema = z.strictObject({
    contracts: listOf(participant("a contract")),
    actors: z.array(address, "expected a list of actors"),
    admins: listOf(address).default([]),
    tokens: listOf(participant("a token")).default([]),
    accept: z.array(z.string()).default([]),
  });
  return checkOptions(schema, options, pack);
}
