// What a mutant did otherwise than the original in one call, in words.
import { isDeepStrictEqual } from "node:util";
import type { Difference } from "../../protocol/mutation.js";
import type { ChainCall, StorageChange } from "../chain/call.js";
import { spellFields } from "../values/spell.js";
import { changedParts, spellEntry } from "./changed-parts.js";

export interface Payment {
  readonly token: string;
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly amount: bigint;
}

/** The tokens that a call moved, as its chain reads them. */
export type PaymentReader = (call: ChainCall) => readonly Payment[];

const magnitude = (number: bigint): bigint => (number < 0n ? -number : number);

function outcomeDifference(original: ChainCall, mutant: ChainCall): string | undefined {
  if (!original.error === !mutant.error) return undefined;
  return original.error
    ? `succeeds, where it failed with ${original.error.name}`
    : `fails with ${mutant.error?.name ?? ""}, where it succeeded`;
}

/** Only the other party is told of, as the contract's own gain is the same figure. */
function tokenDifferences(original: ChainCall, mutant: ChainCall, paymentsOf: PaymentReader): string[] {
  const flows = new Map<string, { readonly token: string; readonly holder: string; readonly nets: [bigint, bigint] }>();
  for (const [side, call] of [original, mutant].entries()) {
    for (const { token, from, to, amount } of paymentsOf(call)) {
      for (const [holder, change] of [
        [from, -amount],
        [to, amount],
      ] as const) {
        if (holder === undefined || holder === call.contract) continue;
        const flow = flows.get(token + holder) ?? { token, holder, nets: [0n, 0n] };
        flow.nets[side as 0 | 1] += change;
        flows.set(token + holder, flow);
      }
    }
  }
  return [...flows.values()].flatMap(({ token, holder, nets: [was, is] }) => {
    if (was === is) return [];
    const isTaken = was + is < 0n;
    const amount = `${magnitude(is - was)} ${is > was === isTaken ? "less" : "more"} ${token}`;
    const figures = `(${magnitude(is)}, not ${magnitude(was)})`;
    return isTaken ? `takes ${amount} from ${holder} ${figures}` : `pays ${holder} ${amount} ${figures}`;
  });
}

/** @param onlyOf The one contract whose storage counts. */
function storageDifferences(original: ChainCall, mutant: ChainCall, onlyOf: string | undefined): Difference[] {
  const changes = [...original.storage, ...mutant.storage].filter(({ owner }) => owner === (onlyOf ?? owner));
  const ids = new Set(changes.map(({ id }) => id));
  return [...ids].flatMap((id): Difference[] => {
    const [was, is] = [original, mutant].map(({ storage }) => storage.find((it) => it.id === id));
    const { key, owner, kind, before } = (was ?? is) as StorageChange;
    const entry = owner === undefined ? `the ${kind}` : `${owner}'s ${key === undefined ? kind : spellEntry(key)}`;
    const [wasWritten, isWritten] = [was, is].map((it) => (it?.valueChanged ? it : undefined));
    const earlier = (wasWritten ?? isWritten)?.before?.value;
    const [wasValue, isValue] = [wasWritten, isWritten].map((it) => (it ? it.after?.value : earlier));
    if (!isDeepStrictEqual(wasValue, isValue))
      return changedParts(wasValue, isValue).map(({ path, change }) => ({
        kind: "storage",
        text: `leaves ${entry}${path} as ${change}`,
      }));
    const [wasLive, isLive] = [was, is].map((it) => (it ? it.after : before)?.liveUntil);
    return wasLive === isLive
      ? []
      : [{ kind: "ttl", text: `leaves ${entry} live until ledger ${isLive}, not ${wasLive}` }];
  });
}

function authDifferences(original: ChainCall, mutant: ChainCall): string[] {
  const signersOf = ({ auth }: ChainCall): string[] => auth.map(({ signer }) => signer);
  const dropped = signersOf(original).filter((signer) => !signersOf(mutant).includes(signer));
  if (dropped.length > 0) return [`no longer asks for the signature of ${[...new Set(dropped)].join(" or ")}`];
  const changed = original.auth.find((it, at) => !isDeepStrictEqual(it, mutant.auth[at]));
  if (!changed) return [];
  const { signer, invocation } = changed;
  const stillSigns = mutant.auth.some((it) => it.signer === signer && it.invocation.function === invocation.function);
  return [
    stillSigns
      ? `asks ${signer} to sign for other calls`
      : `no longer has ${signer} sign for ${invocation.function}, but only for what that calls`,
  ];
}

function eventDifferences(original: ChainCall, mutant: ChainCall): string[] {
  const was = original.events;
  const is = mutant.events;
  const at = was.findIndex((event, index) => !isDeepStrictEqual(event, is[index]));
  const lost = was[at];
  const other = is[at < 0 ? was.length : at];
  if (!lost) return other ? [`emits the event ${other.name} too`] : [];
  if (!other || is.length < was.length) return [`does not emit the event ${lost.name}`];
  const [part] = changedParts([...lost.topics, lost.data], [...other.topics, other.data]);
  return [`emits the event ${lost.name} with ${part?.change ?? "other values"}`];
}

const callText = ({ contractName, function: name, args }: ChainCall, isRead: boolean): string =>
  isRead ? `${contractName}.${name}(${spellFields(args)})` : `${contractName}.${name}`;

/**
 * For the same call in the same state, the gravest first. Two refusals are alike, whatever their reasons.
 * @param isRead Whether an invariant or the drawing of arguments made it, so that no step shows its arguments.
 */
export function differencesOf(
  original: ChainCall,
  mutant: ChainCall,
  paymentsOf: PaymentReader,
  isRead: boolean,
): Difference[] {
  const of = (kind: Difference["kind"], texts: readonly string[]): Difference[] =>
    texts.map((text) => ({ kind, text }));
  const outcome = outcomeDifference(original, mutant);
  const effects = (): Difference[] => {
    // Payments are read from events, so a changed event alone would pass for a changed payment.
    const storesOtherwise = storageDifferences(original, mutant, undefined).some(({ kind }) => kind === "storage");
    const tokens = storesOtherwise ? of("tokens", tokenDifferences(original, mutant, paymentsOf)) : [];
    // The tokens' own books would say the same again.
    const stored = storageDifferences(original, mutant, tokens.length > 0 ? original.contract : undefined);
    const results = changedParts(original.value, mutant.value);
    return [
      ...tokens,
      ...of(
        "result",
        results.map(({ path, change }) => `returns ${change}${path && `, as its ${path}`}`),
      ),
      ...stored.filter(({ kind }) => kind === "storage"),
      ...of("auth", authDifferences(original, mutant)),
      ...of("event", eventDifferences(original, mutant)),
      ...stored.filter(({ kind }) => kind === "ttl"),
    ];
  };
  const found = outcome === undefined ? (original.error ? [] : effects()) : of("outcome", [outcome]);
  return found.map(({ kind, text }) => ({ kind, text: `${callText(original, isRead)} ${text}` }));
}
