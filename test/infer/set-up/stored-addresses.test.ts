import assert from "node:assert/strict";
import { test } from "node:test";
import type { AddressRules } from "../../../engine/contract/port.js";
import type { StoredItem } from "../../../engine/contract/storage.js";
import { storedAddressesOf } from "../../../engine/infer/set-up/snapshot/stored-addresses.js";

const rules = { isAddress: (value: unknown) => typeof value === "string" && value.startsWith("G") } as AddressRules;

function sorted(...items: StoredItem[]) {
  const entries = items.map((item, at) => ({ contract: "C", id: String(at), isBundle: false, items: [item] }));
  const { inSettings, others } = storedAddressesOf(entries, rules);
  return { settings: [...inSettings], others: [...others] };
}

test("an address under a name is a setting, and one under an id or in a key is a holder", () => {
  const found = sorted([["Admin"], "G1"], [["Owner", 7], "G2"], [["Balance", "G3"], 5n]);
  assert.deepEqual(found, { settings: ["G1"], others: ["G2", "G3"] });
});

test("a bare number names a setting only among numbers that hold other things", () => {
  assert.deepEqual(sorted([0, 5n], [3, "G1"]), { settings: ["G1"], others: [] });
  assert.deepEqual(sorted([0, "G1"], [1, "G2"]), { settings: [], others: ["G1", "G2"] });
  assert.deepEqual(sorted([0, new Map([["owner", "G1"]])]), { settings: [], others: ["G1"] });
});
