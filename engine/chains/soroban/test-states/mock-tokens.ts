// A token that was compiled into a test has no code. A Stellar Asset Contract with the same balances takes its place.
import { says } from "../../../infer/words/says.js";
import { addressToXdr, isContract } from "../address.js";
import { deriveAccount } from "../keys.js";
import { addressIn, integerIn, type JsonItem, type JsonValue, listIn, tagOf } from "./json-values.js";
import type { JsonContractData } from "./snapshot-json.js";
import { INSTANCE_KEY, type TestContract } from "./stored-contracts.js";

const KEY_BYTES = 32;

const symbol = (name: string): JsonValue => ({ symbol: name });
const variant = (name: string, ...values: JsonValue[]): JsonValue => ({ vec: [symbol(name), ...values] });
/** The fields must be given in the order of their names. */
const struct = (fields: Record<string, JsonValue>): JsonValue => ({
  map: Object.entries(fields).map(([name, val]) => ({ key: symbol(name), val })),
});

function holderIn({ key, val }: JsonItem): string | undefined {
  const parts = listIn(key) ?? [key];
  const tag = tagOf(key);
  const isBalance = parts.length === 1 || (parts.length === 2 && says(tag?.toLowerCase() ?? "", "token's balance"));
  const isAmount = typeof val === "object" && val !== null && "i128" in val && (integerIn(val) ?? 0n) >= 0n;
  return isBalance && isAmount ? addressIn(parts.at(-1)) : undefined;
}

/** An account would need a trustline, so a token that one holds is not replaced. */
export function isMockToken({ items, calls }: TestContract): boolean {
  const holders = items.flatMap((item) => holderIn(item) ?? []);
  const isNamedSo = items.some((it) => holderIn(it) !== undefined && tagOf(it.key) !== undefined);
  const wasUsedSo = calls.some((call) => says(call.function, "token's own function"));
  return (isNamedSo || wasUsedSo) && holders.every(isContract);
}

/** @param code The asset's, of at most four letters and digits. */
export function entriesAsAsset({ address, items }: TestContract, code: string): JsonContractData[] {
  const issuer = deriveAccount("issuer", address).address;
  const entry = (key: JsonValue, val: JsonValue): JsonContractData =>
    ({ ext: "v0", contract: address, key, durability: "persistent", val }) as JsonContractData;
  const metadata = struct({ decimal: { u32: 7 }, name: { string: `${code}:${issuer}` }, symbol: { string: code } });
  const asset = struct({
    asset_code: { string: code + "\\0".repeat(4 - code.length) },
    issuer: { bytes: addressToXdr(issuer).subarray(-KEY_BYTES).toString("hex") },
  });
  const storage = [
    { key: symbol("METADATA"), val: metadata },
    { key: variant("Admin"), val: { address: issuer } },
    { key: variant("AssetInfo"), val: variant("AlphaNum4", asset) },
  ];
  const balances = items.flatMap((item) => {
    const holder = holderIn(item);
    const balance = struct({ amount: item.val, authorized: { bool: true }, clawback: { bool: false } });
    return holder === undefined ? [] : entry(variant("Balance", { address: holder }), balance);
  });
  return [entry(INSTANCE_KEY, { contract_instance: { executable: "stellar_asset", storage } }), ...balances];
}
