// Addresses, which have one spelling everywhere: 0x and forty hex digits in lower case.
import * as OxAddress from "ox/Address";
import * as z from "zod";
import { addressOf, isParticipant, type Participant } from "../../core/chain/participant.js";

/** An actor, a contract, or 0x and forty hex digits. Text in mixed case must have a right checksum. */
export type Address = Participant | string;

export const ZERO_ADDRESS = `0x${"0".repeat(40)}`;

const LOWER_CASE = /^0x[\da-f]{40}$/;
const UPPER_CASE = /^0x[\dA-F]{40}$/;

export const isAddress = (value: unknown): value is string => typeof value === "string" && LOWER_CASE.test(value);

/** Undefined for anything that is not an address. */
export function canonicalAddress(value: unknown): string | undefined {
  if (typeof value !== "string") return isParticipant(value) ? addressOf(value) : undefined;
  if (LOWER_CASE.test(value)) return value;
  return UPPER_CASE.test(value) || OxAddress.validate(value, { strict: true }) ? value.toLowerCase() : undefined;
}

export const EXPECTED_ADDRESS = "an actor, a contract, or 0x and 40 hex digits in one case or with a right checksum";

export const addressSchema = z
  .custom<Address>((value) => canonicalAddress(value) !== undefined, `expected ${EXPECTED_ADDRESS}`)
  .transform((value) => canonicalAddress(value) as string);
