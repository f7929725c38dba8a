// A list of addresses, tokens or ids refuses one that it has, so each round of a flood needs its own.
import { isWhole } from "../../../infer/state/index.js";
import { tokenFunctionsOf } from "../../../infer/tokens/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { type CallArguments, mapScalars } from "../../arguments.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";

/** No step has used it, and it fits 32 bits with any round added. */
const FIRST_FRESH_ID = 1_000_000_000;

/** One of a call's arguments that each round replaces. */
export type Renewal =
  { readonly kind: "token" | "address"; readonly address: string } | { readonly kind: "id"; readonly name: string };

export interface FreshValues {
  /** Each by the address that it replaces. The tokens are in address order. */
  readonly tokens: ReadonlyMap<string, string>;
  readonly addresses: ReadonlyMap<string, string>;
  /** The account that issues the tokens. */
  readonly issuer: string | undefined;
  readonly idNames: readonly string[];
  readonly id: number;
}

export function isToken(address: string, { port }: CheckedContract): boolean {
  const contract = port.newToken && port.contractAt(address);
  return contract !== undefined && tokenFunctionsOf(port.interfaceOf(contract)).balance !== undefined;
}

function renewalsIn(call: ExecutedCall, checked: CheckedContract): Renewal[] {
  const added = call.changes.filter(({ before }) => before === undefined);
  const isStored = (address: string): boolean =>
    added.some(({ slot, after }) => after === address || slot.filedUnder.includes(address));
  // A factory may store only the address of what it made from its arguments.
  const isFactory = call.effects.created.length > 0;
  const addresses = [...new Set(call.addresses)]
    .filter((address) => !call.signers.includes(address) && (isFactory || isStored(address)))
    .map((address): Renewal => ({ kind: isToken(address, checked) ? "token" : "address", address }));
  const ids = call.scalars
    .filter(({ name, value }) => isWhole(value) && meaningOf(name, "number") === "id")
    .map(({ name }): Renewal => ({ kind: "id", name }));
  return [...addresses, ...ids];
}

/** What to renew together: each alone, as the others may have to be listed ones, then the tokens, and then all. */
export function renewalChoices(call: ExecutedCall, checked: CheckedContract): Renewal[][] {
  const all = renewalsIn(call, checked);
  const tokens = all.filter(({ kind }) => kind === "token");
  const choices = all.map((renewal) => [renewal]);
  if (tokens.length > 1) choices.push(tokens);
  if (all.length > Math.max(1, tokens.length)) choices.push(all);
  return choices;
}

/** Within a probe, as it makes the tokens. The holder can pay with them. */
export function freshValues(
  { port }: CheckedContract,
  renewals: readonly Renewal[],
  round: number,
  holder: string | undefined,
): FreshValues {
  const { bytesOf, named } = port.addresses;
  const inOrder = (addresses: readonly string[]): string[] =>
    addresses.toSorted((left, right) => Buffer.compare(bytesOf(left), bytesOf(right)));
  const replaced = (kind: "token" | "address"): string[] =>
    renewals.flatMap((renewal) => (renewal.kind === kind ? renewal.address : []));

  // A pair's tokens must often come in address order, so the new ones keep the order of the old.
  const oldTokens = inOrder(replaced("token"));
  const made = oldTokens.flatMap((_, at) => port.newToken?.(round * oldTokens.length + at, holder) ?? []);
  const newTokens = inOrder(made.map(({ address }) => address));
  return {
    tokens: new Map(oldTokens.map((old, at) => [old, newTokens[at] ?? old])),
    addresses: new Map(replaced("address").map((old, at) => [old, named(`fresh_${round}_${at}`)])),
    issuer: made[0]?.issuer,
    idNames: renewals.flatMap((renewal) => (renewal.kind === "id" ? renewal.name : [])),
    id: FIRST_FRESH_ID + round,
  };
}

export const withFreshValues = (args: CallArguments, { tokens, addresses, idNames, id }: FreshValues): CallArguments =>
  mapScalars(args, (value, name) => {
    if (typeof value === "string") return tokens.get(value) ?? addresses.get(value) ?? value;
    return isWhole(value) && idNames.includes(name) ? id : value;
  });
