// What a parameter or a field probably is, going by its name. A wrong guess only makes a call less likely to succeed.

export type Meaning =
  | "asset"
  | "contract"
  | "admin"
  | "floor"
  | "ceiling"
  | "ledger"
  | "time"
  | "duration"
  | "decimals"
  | "id"
  | "weight"
  | "rate"
  | "price"
  | "amount";

/** Each pattern is of whole words, and the first that fits wins. */
const words = (pattern: string): RegExp => new RegExp(`(^|_)(${pattern})s?(_|$)`);

const OF_ADDRESSES: readonly (readonly [Meaning, RegExp])[] = [
  ["admin", words("admin|owner|controller|governance|governor|manager|authority|creator|deployer|issuer")],
  [
    "asset",
    words("tok(e)?n[ab01]?|asset|currency|underlying|collateral|coin|stablecoin|usdc|xlm|native|base|quote|path"),
  ],
  [
    "contract",
    words("oracle|pool|factory|router|registry|feed|contract|strategy|vault|pair|verifier|gateway|adapter|hook"),
  ],
];

const OF_NUMBERS: readonly (readonly [Meaning, RegExp])[] = [
  ["decimals", words("decimal|precision")],
  [
    "duration",
    words("duration|period|delay|interval|window|cooldown|timeout|ttl|resolution|second|sec|day|ledgers|cliff|term"),
  ],
  ["ledger", words("ledger|live_until|block|sequence")],
  ["time", words("deadline|expiry|expiration|expire|timestamp|time|at|start|end|until|maturity|date|ts|unlock")],
  ["rate", words("bp|percent|percentage|pct|rate|factor|ratio|apr|apy|ltv|util")],
  ["floor", words("min|minimum|least")],
  ["ceiling", words("max|maximum|cap|limit")],
  ["id", words("id|index|idx|nonce|number|round|epoch|slot|type|kind|status|level|tier|version|count")],
  ["weight", words("weight")],
  ["price", words("price")],
  [
    "amount",
    words("amount|amt|value|share|asset|quantity|qty|balance|liquidity|deposit|payment|reward|supply|total|token|unit"),
  ],
  ["rate", words("fee")],
];

const known = { address: new Map<string, Meaning | undefined>(), number: new Map<string, Meaning | undefined>() };

export function meaningOf(name: string, kind: "address" | "number"): Meaning | undefined {
  if (!known[kind].has(name)) {
    const snake = name.replace(/(?<=[a-z\d])[A-Z]/g, "_$&").toLowerCase();
    known[kind].set(name, (kind === "address" ? OF_ADDRESSES : OF_NUMBERS).find(([, it]) => it.test(snake))?.[0]);
  }
  return known[kind].get(name);
}

/** Of the whole contract, and not of one of its pools or markets. */
export const isInitializerName = (name: string): boolean =>
  /^_?(init|initiali[sz]e|set_?up|construct(or)?|instantiate)(_contract)?$/.test(name);
