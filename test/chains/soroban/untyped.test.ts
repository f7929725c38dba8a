import assert from "node:assert/strict";
import { test } from "node:test";
import { Address, nativeToScVal, xdr } from "@stellar/stellar-sdk";
import { toVal, toValInput } from "../../../engine/chains/soroban/spec/untyped.js";
import { addressOf, compareAddresses, toXdr } from "../../../engine/index.js";
import { inSetUp } from "../../support/in-process.js";

test("addresses sort as the host sorts a map's keys, which is not as their text does", () => {
  inSetUp(({ world }) => {
    const names = Array.from({ length: 12 }, (_, at) => `name${at}`);
    const addresses = [...world.actors(...names).map(addressOf), ...names.map((name) => world.address(`${name}c`))];
    // The host refuses a map whose keys are in any order but its own.
    const value = { "Map<Address, u32>": addresses.map((address) => [address, 0]) };
    const sorted = [...world.deploy("types", "types.wasm").echo_val({ value }).keys()];
    assert.deepEqual(addresses.toSorted(compareAddresses), sorted);
    assert.notDeepEqual(addresses.toSorted(), sorted);
  });
});

test("a struct that is in no spec has the XDR that the SDK gives it", () => {
  inSetUp(({ world }) => {
    const [alice] = world.actors("alice");
    const field = (name: string, val: xdr.ScVal) => new xdr.ScMapEntry({ key: xdr.ScVal.scvSymbol(name), val });
    const expected = xdr.ScVal.scvMap([
      field("amount", nativeToScVal(-5n, { type: "i128" })),
      field("index", xdr.ScVal.scvU32(3)),
      field("kind", xdr.ScVal.scvVec([xdr.ScVal.scvSymbol("Due"), nativeToScVal(9n, { type: "u64" })])),
      field("note", xdr.ScVal.scvString("now")),
      field("to", new Address(alice.address).toScVal()),
    ]);
    const leaf = { to: alice, note: "now", kind: [{ symbol: "Due" }, { u64: 9n }], index: 3, amount: -5n };
    assert.deepEqual(toXdr(leaf), Buffer.from(expected.toXdr()));
  });
});

test("a value that is written out for a Val parameter keeps each part's type", () => {
  inSetUp(({ world }) => {
    const [to] = world.actors("alice");
    const parts = [{ symbol: "Due" }, { u64: 9n }, { timepoint: 4n }, 3, true, undefined, Uint8Array.of(1), "now"];
    const value = toVal({ to, parts, amount: -5n }, "a test's value");
    assert.deepEqual(toXdr(toValInput(value)), toXdr(value));
  });
});

test("a value that has no XDR is refused", () => {
  const loop: unknown[] = [];
  loop.push(loop);
  assert.throws(() => toXdr({ index: -1 }), /toXdr: the value: -1 is outside u32/);
  assert.throws(() => toXdr(null), /toXdr: the value cannot be null/);
  assert.throws(() => toXdr(loop), /nested more than/);
});
