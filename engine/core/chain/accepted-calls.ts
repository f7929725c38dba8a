// The calls that led to the present state, which later arguments are drawn from.
import { tookEffect } from "../suite/log.js";
import { deepCopy, type Fields } from "../values/plain-data.js";
import type { ChainCall } from "./call.js";
import type { Scope } from "./chain.js";

/** One link of a list that is never changed, so that a checkpoint need only refer to its newest. */
export interface AcceptedCall {
  /** Of one that a test made before the state was saved, little is known. */
  readonly call: Pick<ChainCall, "contract" | "function" | "now" | "storage" | "events"> & {
    readonly auth: readonly { readonly signer: string }[];
  };
  readonly args: Fields;
  readonly returned: unknown;
  readonly previous: AcceptedCall | undefined;
}

/** Adds those of a scope's calls that changed the state, from the one at `first` on. */
export function withAcceptedCalls(
  newest: AcceptedCall | undefined,
  { access, calls = [] }: Scope,
  first: number,
): AcceptedCall | undefined {
  if (access === "read") return newest;
  // Set-up's values are shared by all cases, and may be parts of a ghost that one of them changes.
  const kept = <T>(value: T): T => (access === "set-up" ? deepCopy(value) : value);
  let link = newest;
  for (const call of calls.slice(first)) {
    if (call.changedState && tookEffect(call))
      link = { call, args: kept(call.args), returned: kept(call.value), previous: link };
  }
  return link;
}

export function oldestFirst(newest: AcceptedCall | undefined): AcceptedCall[] {
  const all: AcceptedCall[] = [];
  for (let link = newest; link; link = link.previous) all.push(link);
  return all.reverse();
}
