// The contracts of a test's snapshot, each with all that it stores.
import { isRecord } from "../../../core/values/plain-data.js";
import { sha256 } from "../network.js";
import { type JsonItem, type JsonValue, itemsIn, listIn, symbolIn, tagOf, walkValue } from "./json-values.js";
import type { JsonCall, JsonContractData, JsonInstance, SnapshotJson } from "./snapshot-json.js";

/** Through SDK 27, the hash that a contract has when it was compiled into a test. */
export const NO_CODE = sha256("").toString("hex");
export const INSTANCE_KEY = "ledger_key_contract_instance";

export interface TestContract {
  readonly address: string;
  /** Undefined for a Stellar Asset Contract. */
  readonly hash: string | undefined;
  readonly isCompiledIn: boolean;
  /** Those of its instance, and then its entries. */
  readonly items: readonly JsonItem[];
  /** The recorded calls of its functions. */
  readonly calls: readonly JsonCall[];
}

/** From SDK 28, the code of a contract that was compiled in is a label. In hex. */
const LABEL = Buffer.from("test_contract_").toString("hex");

export const isLabel = ({ code }: { readonly code: string }): boolean => code === "" || code.startsWith(LABEL);

export const isNonce = ({ key }: JsonContractData): boolean => isRecord(key) && "ledger_key_nonce" in key;

export const instanceIn = ({ key, val }: JsonContractData): JsonInstance | undefined =>
  key === INSTANCE_KEY ? (val as { contract_instance: JsonInstance }).contract_instance : undefined;

/** Under `mock_auths` each signer is given an instance too, with no code and nothing stored. Those are left out. */
export function contractsIn({ entries, calls }: SnapshotJson): TestContract[] {
  const stored = entries.flatMap(({ data }) => data.contract_data ?? []);
  const labels = entries.flatMap(({ data: { contract_code: code } }) => (code && isLabel(code) ? code.hash : []));
  const itemsOf = new Map<string, JsonItem[]>();
  const signers = new Set([...calls.map(({ signer }) => signer), ...stored.filter(isNonce).map((it) => it.contract)]);
  for (const data of stored) {
    if (data.key === INSTANCE_KEY || isNonce(data)) continue;
    const items = itemsOf.get(data.contract) ?? [];
    itemsOf.set(data.contract, items);
    items.push(data);
  }
  return stored.flatMap((data): TestContract | [] => {
    const instance = instanceIn(data);
    if (!instance) return [];
    const { contract: address } = data;
    const hash = instance.executable === "stellar_asset" ? undefined : instance.executable.wasm.toLowerCase();
    const items = [...(instance.storage ?? []), ...(itemsOf.get(address) ?? [])];
    const own = calls.filter(({ contract }) => contract === address);
    const isCompiledIn = hash === NO_CODE || labels.includes(hash ?? "");
    const isSigner = isCompiledIn && items.length + own.length === 0 && signers.has(address);
    return isSigner ? [] : { address, hash, isCompiledIn, items, calls: own };
  });
}

/** The words that a contract's own code must have put in its storage, as far as they can be told from its data. */
export interface StoredWords {
  /** The variants of its enum of keys. */
  readonly variants: ReadonlySet<string>;
  /** The keys that are one symbol, which may have been an argument. */
  readonly symbols: ReadonlySet<string>;
  /** The keys of each map that may be a struct, by those keys joined. */
  readonly structs: ReadonlyMap<string, readonly string[]>;
}

export function storedWordsOf({ items }: TestContract): StoredWords {
  const words = { variants: new Set<string>(), symbols: new Set<string>(), structs: new Map<string, string[]>() };
  const noteStruct = (value: JsonValue): void => {
    const fields = itemsIn(value)?.map(({ key }) => symbolIn(key));
    if (fields?.length && fields.every((it) => it !== undefined)) words.structs.set(fields.join(), fields);
  };
  for (const { key, val } of items) {
    const tag = tagOf(key);
    if (tag !== undefined) words[listIn(key) ? "variants" : "symbols"].add(tag);
    walkValue(key, noteStruct);
    walkValue(val, noteStruct);
  }
  return words;
}
