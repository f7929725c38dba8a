// A Soroban contract, as the templates see it.
import { createHash } from "node:crypto";
import { keccak_256 } from "@noble/hashes/sha3.js";
import {
  type Actor,
  addressOf,
  type Call,
  callsMadeBy,
  type Contract,
  type ContractEvent,
  encode,
  type Form,
  interfaceOf,
  isParticipant,
  isStrkey,
  type Participant,
  type StorageChange,
  type World,
} from "../../chains/soroban/index.js";
import type { Bridge, Effect, Flow, Output } from "./universal/adapter.js";
import { keyOf, outputsOf } from "./universal/values.js";

export interface Cast {
  readonly contract: Participant;
  readonly parties: Bridge["parties"];
  readonly admins: readonly Participant[];
  readonly tokens: readonly Participant[];
}

const HASHES = new Map([
  ["SHA-256", (bytes: Uint8Array): Uint8Array => createHash("sha256").update(bytes).digest()],
  ["Keccak-256", (bytes: Uint8Array): Uint8Array => Buffer.from(keccak_256(bytes))],
]);
const KEY_BYTES = 32;
const ENTRIES_READ = 64;

/** SEP-41 has every token announce what it moves. */
function flowOf({ topics: [name, ...topics], data }: ContractEvent): Flow[] {
  const addresses = topics.filter(isStrkey);
  const amount = data instanceof Map ? (data.get("amount") as unknown) : data;
  if (typeof amount !== "bigint" || addresses.length === 0) return [];
  if (name === "transfer") return [{ from: addresses[0], to: addresses[1], amount }];
  if (name === "mint") return [{ from: undefined, to: addresses.at(-1), amount }];
  return name === "burn" ? [{ from: addresses[0], to: undefined, amount }] : [];
}

function storedIn({ kind, key }: Pick<StorageChange, "kind" | "key">, value: unknown): Output[] {
  const entries = kind === "instance" ? (value as { storage?: unknown } | undefined)?.storage : new Map([[key, value]]);
  return value === undefined ? [] : outputsOf(entries, "stored", "");
}

function newlyStored(change: StorageChange): Output[] {
  const identity = ({ path, value }: Output): string => `${path} ${keyOf(value)}`;
  const old = new Set(storedIn(change, change.before?.value).map(identity));
  return storedIn(change, change.after?.value).filter((output) => !old.has(identity(output)));
}

function emitted({ name, fields, topics, data }: ContractEvent): Output[] {
  const isDeclared = Object.keys(fields).length > 0;
  return outputsOf(isDeclared ? fields : [topics.slice(1), data], `event.${name}`, "");
}

function effectOf(call: Call, { contract, tokens }: Cast): Effect {
  const self = addressOf(contract);
  const { error, changedState } = call;
  const [events, storage] = error ? [[], []] : [call.events, call.storage.filter(({ owner }) => owner === self)];
  const changes = storage.filter(({ valueChanged }) => valueChanged);
  return {
    error,
    changedState,
    progress: error ? (call.resources?.instructions ?? 0) : 0,
    signers: [...new Set(call.auth.map(({ signer }) => signer))],
    flows: events.flatMap(flowOf),
    outputs: [
      ...outputsOf(call.value, "return", ""),
      ...events.filter((it) => it.contract === self).flatMap(emitted),
      ...changes.flatMap(newlyStored),
    ],
    written: changes.filter(({ kind }) => kind !== "instance").map(({ id }) => id),
    lapses: changes.flatMap(({ kind, after }) => (kind === "temporary" ? (after?.liveUntil ?? []) : [])),
    calledOut: !error && call.touched.some((it) => it !== self && !tokens.some((token) => addressOf(token) === it)),
  };
}

export function stellarBridge(world: World, cast: Cast): Bridge {
  const { contract, parties, admins, tokens } = cast;
  const invoke = (name: string, args: object) => (): unknown => (contract as Contract)[name]?.(args);
  const keyHolders = [...admins, ...Object.values(parties)].filter(
    (it): it is Actor => "publicKey" in it && "sign" in it,
  );
  return {
    self: contract,
    parties,
    admins,
    tokens,
    hashes: HASHES,
    shape: interfaceOf(contract),
    chainNames: ["stellar", "soroban", "xlm"],
    now: () => world.now,
    call: (name, args) => effectOf(callsMadeBy(invoke(name, args)).at(-1) as Call, cast),
    operands: (name, args) => world.operandsOf(invoke(name, args)),
    excursion: (after, code) => world.probe({ signers: "everyone", after, quiet: true }, code),
    stored: () =>
      world
        .entries({ contract, loaded: ENTRIES_READ })
        .flatMap((entry) => (entry.kind === "code" ? [] : storedIn(entry, entry.value))),
    encode: (record, value) => encode(contract, record, value).xdr,
    isAddress: (value) => isParticipant(value) || isStrkey(value),
    spell(who: Participant, form: Form): unknown {
      if (form.kind !== "bytes") return form.kind === "text" ? addressOf(who) : undefined;
      // An account's key, or a contract's id, ends its XDR. A shorter address is another chain's.
      const { length = KEY_BYTES } = form;
      return length <= KEY_BYTES ? Buffer.from(encode(contract, "Address", who).xdr.subarray(-length)) : undefined;
    },
    sign: (key, message) => keyHolders.find(({ publicKey }) => publicKey.equals(key))?.sign(message),
  };
}
