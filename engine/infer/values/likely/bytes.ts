// The likely bytes of a call: a ranking for the solver, and random draws. A length is undefined where any will do.
import { createHash } from "node:crypto";
import type { Random } from "fast-check";
import { pick } from "../../../core/values/random.js";
import { says } from "../../words/says.js";
import type { FormPlace } from "../walk.js";
import type { DrawContext } from "./context.js";

const HASH_LENGTH = 32;

/** The hashes of the two likeliest draws, so that a lock can be given the hash of what is later given as its secret. */
const DIGESTS = [1, 2].map((fill) => createHash("sha256").update(Buffer.alloc(HASH_LENGTH, fill)).digest());

/** The items of a list differ, since a contract may refuse a repeat. */
export function rankedBytes(length: number | undefined, { position }: FormPlace): Uint8Array[] {
  const size = length ?? HASH_LENGTH;
  return [Buffer.alloc(size, 1 + (position?.index ?? 0)), Buffer.alloc(size)];
}

function suggestedBy(name: string, { hashes }: DrawContext): readonly Uint8Array[] {
  if (says(name, "code")) return hashes();
  return says(name, "hash") ? [...DIGESTS, ...hashes()] : [];
}

export function drawBytes(name: string, length: number | undefined, random: Random, context: DrawContext): Uint8Array {
  const roll = random.nextInt(0, 9);
  const suggested = suggestedBy(name, context);
  let known: readonly Uint8Array[] = [];
  if (roll < 7 && suggested.length > 0) known = suggested;
  else if (roll < 4 || roll === 7) known = context.stored().bytes;
  const fitting = known.filter((bytes) => bytes.length === (length ?? bytes.length));
  if (fitting.length > 0) return pick(fitting, random);
  return Buffer.alloc(length ?? pick([32, 32, 32, 0, 1, 64], random), pick([1, 1, 1, 2, 2, 3, 0], random));
}
