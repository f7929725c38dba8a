// Finding the contracts that calls created, so that set-up can name them.
import { tookEffect } from "../../core/suite/log.js";
import type { Call } from "./call-types.js";
import type { SorobanChain } from "./chain.js";

/** The addresses of the contracts that a call created, in order. */
export function createdBy(call: Call): string[] {
  if (!tookEffect(call)) return [];
  return call.storage.flatMap(({ kind, owner, before }) => (kind === "instance" && !before && owner) || []).sort();
}

/** Those of the addresses at which that code runs now. */
export const runningCode = ({ fetcher }: SorobanChain, addresses: Iterable<string>, hash: Buffer): string[] =>
  [...addresses].filter((address) => fetcher.executable(address)?.equals(hash));

/** @param named The names of the contracts that were created from the code. */
export function whyNothingToAdopt(code: string, named: readonly string[]): string {
  if (named.length === 0) return `no call of set-up has created a contract from ${code}`;
  return `each contract that set-up created from ${code} already has a name: ${named.join(", ")}`;
}
