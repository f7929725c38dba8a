// Stored values as rows, and the pairs of tokens in them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { spell } from "../../engine/core/index.js";
import { storedRows, tokenPairsIn } from "../../engine/infer/state/index.js";
import { likenessOf } from "../../engine/infer/words/likeness.js";

const isAddress = (value: unknown): value is string => typeof value === "string" && value.startsWith("@");
const struct = (fields: object) => new Map(Object.entries(fields));
const rowsOf = (...items: [unknown, unknown][]) =>
  storedRows("@self", [{ contract: "@self", id: "1", isBundle: true, items }], isAddress);

test("a row has the keys that lead to it and its own fields, and each item of a list has a row", () => {
  const rows = rowsOf(
    ["Admin", "@root"],
    [["Config"], struct({ fee: 3 })],
    [["Loans", struct({ user: "@ann" })], struct({ total: 9n, open: [struct({ size: 4n }), struct({ size: 5n })] })],
    [
      ["Grant", 7n],
      ["@bo", 2n],
    ],
  );
  const scalars = rows.map(({ cells }) =>
    cells.flatMap(({ name, value, kind, role }) =>
      kind === "list" || kind === "table" ? [] : `${role === "key" ? "key " : ""}${name}=${spell(value)}`,
    ),
  );
  assert.deepEqual(scalars, [
    ['Admin="@root"', "fee=3"],
    ['key user="@ann"', "total=9n"],
    ['key user="@ann"', "size=4n"],
    ['key user="@ann"', "size=5n"],
    ["key Grant=7n", 'Grant="@bo"', "Grant=2n"],
  ]);
});

test("tokens are a pair if they share a key or a family of names, or are all that a row has", () => {
  const table: [[unknown, unknown], string[]][] = [
    [[["Pair", ["@x", "@y"]], "@z"], ["@x,@y in @z"]],
    [["Config", struct({ share: "@z", token0: "@y", token1: "@x" })], ["@y,@x in @self"]],
    [["Market", struct({ base: "@x", quote: "@y", admin: "@root" })], ["@x,@y in @self"]],
    [["Config", struct({ gas: "@w", vote: "@x", debt: "@y", prize: "@z" })], []],
    [["Listed", ["@x", "@y"]], []],
  ];
  for (const [item, pairs] of table) {
    const found = tokenPairsIn(rowsOf(item), (address) => address.length === 2);
    assert.deepEqual(
      found.map(({ tokens, pool }) => `${tokens.join()} in ${pool}`),
      pairs,
    );
  }
});

test("names are alike by their words, whatever their style", () => {
  const others = ["OrderIds", "id", "order_size", "owner", ""];
  assert.deepEqual(
    others.map((name) => likenessOf("order_id", name)),
    [4, 3, 2, 0, 0],
  );
});
