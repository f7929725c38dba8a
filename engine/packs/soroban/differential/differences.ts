// How a call on the old code differs from the same call on the new.
import { type Call, type EntryKey, nameOf, spell, type StorageChange } from "../../../chains/soroban/index.js";

export interface Aspects {
  readonly events: boolean;
  /** The contracts whose own entries are not compared. */
  readonly unwatched: ReadonlySet<string>;
}

/** Each by what it tells of. */
export type Facts = Map<string, string>;

export const endingOf = ({ value, error }: Pick<Call, "value" | "error">): string =>
  error
    ? `${error.kind === "contract_error" ? "is refused with" : `fails (${error.kind}) with`} ${error.name}`
    : value === undefined
      ? "succeeds"
      : `returns ${spell(value)}`;

function placeOf({ kind, owner = "", key }: EntryKey): string {
  const hasKey = kind !== "instance" && kind !== "account";
  return [nameOf(owner), kind !== "persistent" && kind, hasKey && spell(key)].filter(Boolean).join(" ");
}

/** An instance also names its code, which differs on purpose. */
export function contentsOf(entry: EntryKey, value: unknown): Facts {
  if (entry.kind !== "instance") return new Map(value === undefined ? [] : [[placeOf(entry), spell(value)]]);
  const { storage = [] } = (value ?? {}) as { storage?: Map<unknown, unknown> };
  return new Map([...storage].map(([key, item]) => [`${placeOf(entry)} ${spell(key)}`, spell(item)]));
}

function writesOf(change: StorageChange): [string, string][] {
  const earlier = contentsOf(change, change.before?.value);
  const later = contentsOf(change, change.after?.value);
  const changed = [...earlier.keys(), ...later.keys()].filter((it) => earlier.get(it) !== later.get(it));
  // An entry whose value is void has no contents.
  if (changed.length === 0 && Boolean(change.before) !== Boolean(change.after)) changed.push(placeOf(change));
  return changed.map((it) => [it, later.get(it) ?? (change.after ? "none" : "removed")]);
}

const changesOf = ({ storage }: Call, { unwatched }: Aspects): StorageChange[] =>
  storage.filter(({ kind, owner = "" }) => kind !== "code" && !unwatched.has(owner));

function effectsOf(call: Call, aspects: Aspects): Facts {
  const signers = [...new Set(call.auth.map(({ signer }) => nameOf(signer)))].sort();
  const emitted = aspects.events ? call.events : [];
  return new Map([
    ["who must sign", signers.join(" and ") || "nobody"],
    ...emitted.map((it, at) => [`event ${at + 1}`, `${nameOf(it.contract)} ${spell([it.topics, it.data])}`] as const),
    ...changesOf(call, aspects)
      .filter((it) => it.valueChanged)
      .flatMap(writesOf),
  ]);
}

function extensionsOf(call: Call, aspects: Aspects): Facts {
  const isExtended = ({ before, after }: StorageChange): boolean =>
    after?.isTtlKnown === true && after.liveUntil !== before?.liveUntil;
  const extended = changesOf(call, aspects).filter(isExtended);
  return new Map(extended.map((it) => [`the last ledger of ${placeOf(it)}`, String(it.after?.liveUntil)]));
}

/** The first, as the end of a sentence. @param lack What it means that one side says nothing of a thing. */
export function contrast(old: Facts, upgraded: Facts, lack: string): string | undefined {
  const what = [...old.keys(), ...upgraded.keys()].find((it) => old.get(it) !== upgraded.get(it));
  const sideOf = (facts: Facts): string => facts.get(what ?? "") ?? (what?.startsWith("event ") ? "absent" : lack);
  return what && `differs in ${what}: ${sideOf(old)} on the old code, and ${sideOf(upgraded)} on the new`;
}

export type CallComparer = (old: Call, upgraded: Call, aspects: Aspects) => string | undefined;

export const differenceOf: CallComparer = (old, upgraded, aspects) => {
  const was = endingOf(old);
  const is = endingOf(upgraded);
  if (was !== is) return `${was} on the old code, and ${is} on the new`;
  return old.error ? undefined : contrast(effectsOf(old, aspects), effectsOf(upgraded, aspects), "unchanged");
};

export const ttlDifferenceOf: CallComparer = (old, upgraded, aspects) =>
  contrast(extensionsOf(old, aspects), extensionsOf(upgraded, aspects), "unchanged");
