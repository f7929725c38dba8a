import { noteBlindSpot } from "../../core/verdict/activity.js";

/** What stellar-cli writes for a TTL that it does not know. */
export const UNKNOWN_TTL = 0xffff_ffff;

export function noteUnknownTtl(entry: string): void {
  noteBlindSpot({ reason: `the snapshot does not know the TTL of ${entry}`, misleads: true });
}
