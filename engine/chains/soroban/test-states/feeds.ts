// The prices of a test's own price feed, so that Squall's mock can begin with the same.
import { Stage } from "../../../core/chain/stage.js";
import { says } from "../../../infer/words/says.js";
import { SorobanChain } from "../chain.js";
import { MOST_DECIMALS, type MockOracle } from "../mock/shipped/oracle.js";
import { parseSnapshot } from "../origins/snapshot.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { addressesIn, fieldIn, integerIn, type JsonValue, listIn, symbolIn, tagOf } from "./json-values.js";
import type { KnownCode } from "./known-code.js";
import { type SnapshotJson, writeSnapshotJson } from "./snapshot-json.js";
import type { Feed } from "./state-file.js";
import type { TestContract } from "./stored-contracts.js";

/** The usual numbers of decimals. A feed that stores none is given that which puts its prices nearest to one. */
const USUAL_DECIMALS = [7, 14, 18];

export const asksForPrices = ({ knows }: KnownCode): boolean => ["lastprice", "x_last_price", "twap"].some(knows);

export const isFeed = ({ functions }: ContractSpec): boolean =>
  functions.get("lastprice")?.inputs.length === 1 && functions.has("decimals");

function priceIn(value: JsonValue): bigint | undefined {
  const price = integerIn(fieldIn(value, "price") ?? value);
  return price !== undefined && price > 0n ? price : undefined;
}

function decimalsFor([price = 1n]: readonly bigint[]): number {
  const distance = (decimals: number): number => Math.abs(String(price).length - 1 - decimals);
  return USUAL_DECIMALS.toSorted((left, right) => distance(left) - distance(right))[0] as number;
}

/** For one that was compiled into the test, of which only the storage is left. */
export function storedFeed({ items }: TestContract): Feed {
  const prices = new Map<string | undefined, bigint>();
  let decimals: number | undefined;
  for (const { key, val } of items) {
    const tag = tagOf(key) ?? "";
    const price = priceIn(val);
    const [token] = addressesIn(key);
    const ticker = symbolIn((listIn(listIn(key)?.at(-1)) ?? listIn(key))?.[1]);
    if (price === undefined) continue;
    if (says(tag, "decimals") && price <= MOST_DECIMALS) decimals = Number(price);
    else if (says(tag, "price or rate") || (token ?? ticker) !== undefined) prices.set(token ?? ticker, price);
  }
  const own = [...prices].flatMap(([asset, price]) => (asset === undefined ? [] : [[asset, String(price)] as const]));
  return {
    decimals: decimals ?? decimalsFor([...prices.values()]),
    ...(prices.has(undefined) && { price: String(prices.get(undefined)) }),
    prices: Object.fromEntries(own),
  };
}

/** For one whose Wasm the snapshot has. Undefined if it gives no price. @param tokens Those to ask it about. */
export function askedFeed(snapshot: SnapshotJson, address: string, tokens: readonly string[]): Feed | undefined {
  const chain = new SorobanChain();
  const stage = new Stage(chain);
  chain.sandbox.load(parseSnapshot(Buffer.from(writeSnapshotJson(snapshot)), "it"));
  chain.setTime({ ledger: snapshot.head.sequence_number, timestamp: BigInt(snapshot.head.timestamp) });
  const client = chain.contractAt(address, "feed");
  const [parameter] = chain.directory.codeAt(address)?.spec.functions.get("lastprice")?.inputs ?? [];
  const feed = client as Partial<MockOracle>;
  const ask = <T>(read: () => T): T | undefined => {
    try {
      return stage.within({ access: "read", signers: undefined, calls: undefined }, read);
    } catch {
      // It refuses an asset that it does not know, or its functions take other types than the standard's.
      return undefined;
    }
  };
  const listed = ask(() => feed.assets?.().filter(({ tag }) => tag === "Other")) ?? [];
  const assets = [...tokens.map((token) => ({ tag: "Stellar", values: [token] }) as const), ...listed];
  const prices = assets.flatMap((asset) => {
    const price = ask(() => feed.lastprice?.({ [parameter?.name ?? ""]: asset } as never)?.price);
    return typeof price === "bigint" && price > 0n ? [[asset.values[0], String(price)] as const] : [];
  });
  const decimals = ask(() => feed.decimals?.());
  const isUsable = typeof decimals === "number" && decimals <= MOST_DECIMALS && prices.length > 0;
  return isUsable ? { decimals, prices: Object.fromEntries(prices) } : undefined;
}
