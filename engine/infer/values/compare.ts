// Compares scalars by what they stand for: an actor equals its address, and a number equals the same bigint.
import { addressOf, isParticipant } from "../../core/chain/participant.js";

/** The same text for equal scalars, however they are spelled. */
export function scalarKey(value: unknown): string {
  if (isParticipant(value)) return `"${addressOf(value)}`;
  if (value instanceof Uint8Array) return `0x${Buffer.from(value).toString("hex")}`;
  return typeof value === "string" ? `"${value}` : String(value);
}

export const isSame = (left: unknown, right: unknown): boolean => scalarKey(left) === scalarKey(right);
