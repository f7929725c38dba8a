import assert from "node:assert/strict";
import { test } from "node:test";
import { referenceTo } from "../../../engine/contract/set-up-plan.js";
import { attempt } from "../../../engine/index.js";
import { keyCandidates, signArguments, takesSignatures } from "../../../engine/infer/proofs/index.js";
import { inSetUp } from "../../support/in-process.js";
import { notaryOf } from "../../support/notary.js";

const junk = (length: number) => Buffer.alloc(length, 1);

test("signatures of each curve and shape are made, and the contract accepts them", () => {
  inSetUp(({ world }) => {
    const { port, notary, alice } = notaryOf(world);
    const vote = { key: junk(32), seal: { tag: "Absent" } };
    const calls: [string, object][] = [
      ["pay", { to: alice, amount: 5n, signature: junk(64) }],
      ["pay_by", { to: alice, amount: 5n, key: junk(32), signature: junk(64) }],
      ["set_note", { who: junk(32), note: 3, signature: junk(64) }],
      ["set_manager", { manager: alice }],
      ["set_fee", { fee: 9, votes: [] }],
      ["set_fee", { fee: 9, votes: [vote, vote, vote, vote, vote] }],
      ["pause", { signatures: new Map() }],
      ["pause", { signatures: [[junk(32), junk(64)]] }],
      ["attest", { value: 1, signature: junk(64), recovery_id: 77 }],
      ["confirm", { value: 2, signatures: [] }],
      ["confirm", { value: 2, signatures: [junk(65), junk(65), junk(65)] }],
      ["relay", { value: 3, signature: junk(0) }],
      ["tap", { value: 4, signature: junk(64) }],
    ];
    for (const [name, args] of calls) {
      assert.equal(attempt(() => notary[name](args)).ok, false, name);
      const signed = signArguments(port, { contract: notary, function: name, args: { ...args } });
      assert.equal(signed?.isAccepted, true, name);
      notary[name](signed.args);
    }
  });
});

test("a call that is refused for another reason still gets good signatures", () => {
  inSetUp(({ world }) => {
    const { port, notary, alice } = notaryOf(world);
    const args = { to: alice, amount: -5n, signature: junk(64) };
    const signed = signArguments(port, { contract: notary, function: "pay", args });
    assert.deepEqual([signed?.isAccepted, signed?.args.amount], [false, -5n]);
    assert.equal(attempt(() => notary.pay(signed?.args)).error?.name, "BadAmount");
  });
});

test("other holders pass only where any key will do, and a fixed parameter stays", () => {
  inSetUp(({ world }) => {
    const { port, notary, carol } = notaryOf(world);
    const passes = (name: string, args: object, options: object) =>
      signArguments(port, { contract: notary, function: name, args: { ...args } }, options)?.isAccepted;
    const strangers = { holders: ["mallory", "trudy"] };
    const limit = { limit: 1, public_key: carol.publicKey, signature: junk(64) };
    assert.equal(passes("set_limit", limit, strangers), true);
    assert.equal(passes("set_limit", limit, { ...strangers, fixed: ["public_key"] }), false);
    assert.equal(passes("set_limit", limit, { fixed: ["signature"] }), undefined);
    assert.equal(passes("set_fee", { fee: 1, votes: [] }, strangers), false);
    assert.equal(passes("confirm", { value: 1, signatures: [] }, strangers), false);
  });
});

test("only a function that can verify, and has room for a signature, takes one", () => {
  inSetUp(({ world }) => {
    const { port, notary } = notaryOf(world);
    const without = port.interfaceOf(notary).functions.filter((it) => !takesSignatures(it));
    assert.deepEqual(without.map(({ name }) => name).sort(), ["deposit", "set_signer", "shut_down"]);
  });
});

test("set-up's keys go by length and name, and those of a list ascend", () => {
  inSetUp(({ world }) => {
    const { port, notary } = notaryOf(world);
    const verifier = port.interfaceOf(notary);
    const plain = port.interfaceOf(world.deploy("maze", "maze.wasm"));
    const kindsFor = (name: string, length: number | undefined, shape = verifier) =>
      keyCandidates(port, shape, length, { name, position: undefined }).flatMap((it) =>
        it.name === "admin" ? it.$ref : [],
      );
    assert.deepEqual(kindsFor("signer", 32), ["public_key"]);
    assert.deepEqual(kindsFor("owner", 32), ["public_key"]);
    assert.deepEqual(kindsFor("bridge", 20), ["ethereum_address"]);
    assert.deepEqual(kindsFor("signer", 33), ["secp256k1_compressed"]);
    assert.deepEqual(kindsFor("signer", 65), ["secp256k1_key", "passkey"]);
    assert.deepEqual(kindsFor("passkey", 65), ["passkey", "secp256k1_key"]);
    assert.deepEqual(kindsFor("signer", 65, plain), ["passkey", "secp256k1_key"]);
    assert.equal(kindsFor("signer", undefined, plain)[0], "public_key");
    for (const none of [kindsFor("salt", 32), kindsFor("signer", 31), kindsFor("bridge", 20, plain)])
      assert.deepEqual(none, []);

    const listed = [0, 1, 2].map(
      (index) => keyCandidates(port, verifier, 32, { name: "keys", position: { index, count: 3 } })[0],
    );
    const keys = listed.map(({ name }) => port.cryptography.keys?.publicKey(name, "public_key").toString("hex"));
    assert.deepEqual(keys, [...new Set(keys)].sort());
    assert.deepEqual(keyCandidates(port, verifier, 32, { name: "key", position: undefined }), [
      referenceTo("admin", "public_key"),
      referenceTo("alice", "public_key"),
    ]);
  });
});
