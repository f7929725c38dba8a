// Who must sign each function, going by the auth that its trial calls recorded.
import type { ChainCall } from "../call-types.js";
import { addressOf, isParticipant } from "../../../core/chain/participant.js";
import { callerOf } from "./caller.js";
import type { FunctionEntry } from "../spec/entries.js";
import type { Signing } from "./blueprint.js";

/** One call, and whose signatures it asked for. One that was refused may have asked for more, had it gone on. */
export interface Sighting {
  readonly args: ChainCall["args"];
  readonly signers: ReadonlySet<string>;
}

const addressIn = (value: unknown): unknown => (isParticipant(value) ? addressOf(value) : value);

/** @param roles Each one's address, by its name. */
export function signingOf(
  entry: FunctionEntry,
  all: readonly Sighting[],
  roles: ReadonlyMap<string, string>,
  asksAuth: boolean,
): Signing {
  const seen = all.filter(({ signers }) => signers.size > 0);
  // It may ask only in a state that the trials did not reach.
  if (seen.length === 0)
    return { parameters: asksAuth && all.length === 0 ? [callerOf(entry.inputs)?.name ?? []].flat() : [], roles: [] };
  const always = entry.inputs
    .map(({ name }) => name)
    .filter((name) => seen.every(({ args, signers }) => signers.has(addressIn(args[name]) as string)));
  // Of two that always had the same address, only one need be the signer.
  const isTwin = (name: string, at: number): boolean =>
    always.slice(0, at).some((earlier) => seen.every(({ args }) => addressIn(args[earlier]) === addressIn(args[name])));
  const parameters = always.filter((name, at) => !isTwin(name, at));
  const signsUnnamed = (address: string): boolean =>
    seen.filter(
      ({ args, signers }) => signers.has(address) && !parameters.some((it) => addressIn(args[it]) === address),
    ).length *
      2 >
    seen.length;
  return { parameters, roles: [...roles].filter(([, address]) => signsUnnamed(address)).map(([name]) => name) };
}
