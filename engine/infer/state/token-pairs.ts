// The pairs of tokens that lie together in a row, which is how a pool or a market is recorded.
import { plainName } from "../words/split.js";
import type { Cell, Row } from "./rows.js";

/** With more unrelated tokens than this, a row is a contract's settings and no pool. */
const MOST_UNRELATED_TOKENS = 3;

export interface TokenPair {
  /** In the order that the row has them. */
  readonly tokens: readonly [string, string];
  /** The contract that probably holds both. */
  readonly pool: string;
}

/** It is the same for `token_a` and `token_b`, for `token0` and `token1`, and for the parts of one key. */
const familyOf = ({ name, role }: Cell): string =>
  role === "key" ? "(key)" : plainName(name).replace(/(_[a-z]|_?\d+)$/, "");

function pairsAmong(cells: readonly Cell[]): (readonly [Cell, Cell])[] {
  return cells.flatMap((left, at) =>
    cells.slice(at + 1).flatMap((right) => (left.value === right.value ? [] : [[left, right] as const])),
  );
}

/** A factory files a pool's address under its tokens, or returns it. Otherwise the contract is itself the pool. */
function poolOf({ cells, contract }: Row, token: Cell): string {
  const named = cells.find(
    ({ kind, role }) => kind === "address" && role === (token.role === "key" ? "field" : "result"),
  );
  return (named?.value as string | undefined) ?? contract;
}

/** Each pair once, in either order. */
export function tokenPairsIn(rows: readonly Row[], isToken: (address: string) => boolean): TokenPair[] {
  const found = new Map<string, TokenPair>();
  for (const row of rows) {
    const cells = row.cells.filter(({ kind, value }) => kind === "address" && isToken(value as string));
    if (cells.length < 2) continue;
    const all = pairsAmong(cells);
    // A pool also stores the token of its shares, which is not traded in it.
    const related = all.filter(([left, right]) => familyOf(left) === familyOf(right));
    const isSmall = new Set(cells.map(({ value }) => value)).size <= MOST_UNRELATED_TOKENS;
    for (const [left, right] of related.length === 0 && isSmall ? all : related) {
      const tokens = [left.value, right.value] as [string, string];
      const key = tokens.toSorted().join();
      if (!found.has(key)) found.set(key, { tokens, pool: poolOf(row, left) });
    }
  }
  return [...found.values()];
}
