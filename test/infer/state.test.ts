// The index of state, on values written out as a chain gives them.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { EntryWrite, StoredEntry, StoredItem } from "../../engine/contract/index.js";
import { changesIn, namedValuesIn, scalarSlots, StateIndex, storedValues } from "../../engine/infer/state/index.js";

const isAddress = (value: unknown): value is string => typeof value === "string" && value.startsWith("@");
const record = (fields: object) => new Map(Object.entries(fields));
const entry = (...items: StoredItem[]): StoredEntry => ({ contract: "@self", id: "", isBundle: true, items });

// prettier-ignore
const SLOTS: [what: string, item: StoredItem, slots: string[]][] = [
  ["a setting", ["Fee", 30n], ["/Fee"]],
  ["a record under an address", [["Balance", "@alice"], 5n], ["/Balance _ about @alice"]],
  ["a key that is a record", [["Allowance", record({ from: "@alice", to: "@bob" })], 5n], ["/Allowance _ _ about @alice @bob"]],
  ["a numbered record", [["Loan", 7n], record({ debtor: "@bob", owed: 5n })], ["/Loan 7n/debtor about @bob numbered 7", "/Loan 7n/owed about @bob numbered 7"]],
  ["a ticker after a name", [["Price", "XLM"], 5n], ["/Price XLM numbered"]],
  ["a map from addresses", ["Votes", new Map([["@alice", 1n], ["@bob", 2n]])], ["/Votes/_ about @alice", "/Votes/_ about @bob"]],
  ["a tuple", ["Lead", ["@bob", 5n]], ["/Lead/0 about @bob numbered", "/Lead/1 about @bob numbered"]],
  ["a list of addresses", ["Members", ["@alice", "@bob"]], ["/Members/0 numbered", "/Members/1 numbered"]],
  ["an absent value", ["Gone", undefined], []],
];

for (const [what, item, expected] of SLOTS) {
  test(`the slots of ${what}`, () => {
    const described = scalarSlots([item], isAddress).map(({ pattern, about, isNumbered, ids }) =>
      [pattern, about.length > 0 ? ["about", ...about] : [], isNumbered ? "numbered" : [], ids].flat().join(" "),
    );
    assert.deepEqual(described, expected);
  });
}

function changes(before: unknown, after: unknown) {
  const side = (value: unknown): StoredItem[] | undefined => (value === undefined ? undefined : [["Pool", value]]);
  const write = { before: side(before), after: side(after) } as EntryWrite;
  return changesIn(write, isAddress).map((change) => [change.slot.text, change.before, change.after, change.delta]);
}

test("a write is told scalar by scalar, with an absent number counted as zero", () => {
  assert.deepEqual(changes(record({ a: 5n, b: 1n, c: "x" }), record({ a: 3n, b: 1n, d: 4 })), [
    ["Pool.a", 5n, 3n, -2n],
    ["Pool.c", "x", undefined, 0n],
    ["Pool.d", undefined, 4, 4n],
  ]);
});

test("equal bytes, and a zero that comes or goes, are no change", () => {
  assert.deepEqual(changes(Buffer.of(1), Buffer.of(1)), []);
  assert.deepEqual([changes(undefined, 0n), changes(0n, undefined)], [[], []]);
  assert.equal(changes(Buffer.of(1), Buffer.of(2)).length, 1);
});

test("the index sorts values by kind, and knows whose they are", () => {
  const index = new StateIndex(
    [
      entry(["Name", "pool"], ["Root", Buffer.of(9)], [["Balance", "@alice"], 5n], [["Balance", "@carol"], 6n]),
      entry([["Loan", 7n], record({ debtor: "@alice", lender: "@bob", owed: 40n, paid: 0n })]),
    ],
    isAddress,
  );
  const { numbers, ids, texts, bytes, addresses } = index;
  assert.deepEqual(
    { numbers, ids, texts, bytes, addresses },
    {
      numbers: [5n, 6n, 40n, 0n],
      ids: [7n],
      texts: ["pool"],
      bytes: [Buffer.of(9)],
      addresses: ["@alice", "@carol", "@alice", "@bob"],
    },
  );
  assert.deepEqual(index.numbersOf("@alice"), [5n, 40n]);
  assert.deepEqual([index.partnersOf("@alice"), index.partnersOf("@carol")], [["@bob"], []]);
});

test("the index takes a long list's two ends", () => {
  const list = Array.from({ length: 100 }, (_, at) => at);
  const { numbers } = new StateIndex([entry(["Log", list])], isAddress);
  assert.deepEqual(numbers.map(Number), [0, 1, 2, 3, 4, 5, 94, 95, 96, 97, 98, 99]);
});

test("like records give their values under the same paths and names", () => {
  const named = (id: bigint) =>
    storedValues([entry([["Order", id], record({ amount: 5n })])], isAddress).map((it) => Object.values(it).join(" "));
  assert.deepEqual(named(1n), ["stored.Order key.0 id 1", "stored.Order.amount amount 5"]);
  assert.deepEqual(named(2n), ["stored.Order key.0 id 2", "stored.Order.amount amount 5"]);
  assert.deepEqual(namedValuesIn({ legs: [3n] }, "return", isAddress), [
    { path: "return.legs.0", name: "legs", value: 3n },
  ]);
  assert.deepEqual(namedValuesIn(3n, "return", isAddress), [{ path: "return", name: "", value: 3n }]);
});
