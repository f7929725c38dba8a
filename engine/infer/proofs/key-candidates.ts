// The keys that set-up registers, so that later calls can be signed.
import type { ContractInterface, WorldPort } from "../../contract/index.js";
import type { KeyKind, NamedKeys } from "../../contract/keys.js";
import { type Reference, referenceTo } from "../../contract/set-up-plan.js";
import { ADMIN_NAME, USER_NAMES } from "../../contract/usual-names.js";
import type { FormPlace } from "../values/walk.js";
import { says } from "../words/says.js";
import { checksSignatures, likelyKinds, namesKey } from "./roles.js";

/** Every plan has these actors. */
const HOLDERS = [ADMIN_NAME, ...USER_NAMES.slice(0, 2)];
/** Bytes of this length may as well be a hash or an id. */
const COMMON_LENGTH = 32;

/** A contract that counts distinct keys mostly wants them in ascending order. */
export const inKeyOrder = (keys: NamedKeys, holders: readonly string[], kind: KeyKind): string[] =>
  holders.toSorted((left, right) => keys.publicKey(left, kind).compare(keys.publicKey(right, kind)));

function mayBeKey(shape: ContractInterface, length: number | undefined, name: string): boolean {
  if (namesKey(name)) return true;
  if (!checksSignatures(shape)) return false;
  return (length ?? COMMON_LENGTH) !== COMMON_LENGTH || says(name, "admin", "owner");
}

/**
 * For bytes among the arguments of set-up, the likeliest first. There are none unless the bytes look like a key.
 * A lone key is the admin's, or else a user's. Those of a list differ, and ascend.
 */
export function keyCandidates(
  { cryptography: { keys } }: WorldPort,
  shape: ContractInterface,
  length: number | undefined,
  { name, position }: Pick<FormPlace, "name" | "position">,
): Reference[] {
  if (!keys || !mayBeKey(shape, length, name)) return [];
  const { index, count } = position ?? { index: 0, count: 1 };
  // A call that replaces keys changes nothing unless it has others.
  const choices = [HOLDERS.slice(0, count), HOLDERS.slice(1, count + 1)].filter((it) => it.length >= count);
  return choices.flatMap((holders) =>
    likelyKinds(shape, length, name).map((kind) => referenceTo(inKeyOrder(keys, holders, kind)[index] as string, kind)),
  );
}
