// What the port makes of Soroban's calls and ledger entries.
import assert from "node:assert/strict";
import { test } from "node:test";
import { portOf } from "../../../engine/contract/index.js";
import { addressOf, callsMadeBy, nameOf, type World } from "../../../engine/index.js";
import { inSetUp } from "../../support/in-process.js";

function bankOn(world: World, flaw = "none") {
  const [admin, alice] = world.actors("admin", "alice");
  const usdc = world.asset("USDC", { clawback: true, revocable: true }).fund(alice, 1000n);
  const bank = world.deploy("bank", "bank.wasm", { admin, token: usdc, flaw });
  bank.initialize({ rate: 1 });
  const port = portOf(world, "the test");
  const deposit = (amount: bigint) => port.call({ contract: bank, function: "deposit", args: { from: alice, amount } });
  return { alice, usdc, bank, port, deposit };
}

test("a call's effects cover every contract that it reached, and leave out trustlines", () => {
  inSetUp(({ world }) => {
    const { alice, usdc, bank, deposit } = bankOn(world);
    const { authorizers, reached, transfers, writes } = deposit(40n);
    assert.deepEqual(authorizers, [alice.address]);
    assert.deepEqual(reached.map(nameOf).sort(), ["USDC", "bank"]);
    assert.deepEqual(transfers, [{ token: addressOf(usdc), from: alice.address, to: addressOf(bank), amount: 40n }]);
    assert.deepEqual(new Set(writes.map(({ contract }) => nameOf(contract))), new Set(["USDC", "bank"]));
  });
});

test("a refusal is returned with how far it got, or with the signer whom it lacked", () => {
  inSetUp(({ world }) => {
    const { alice, deposit } = bankOn(world);
    const refused = deposit(5000n);
    assert.deepEqual([refused.error?.name, refused.writes, refused.transfers], ["BalanceError", [], []]);
    assert.ok(refused.progress > 0);
    assert.equal(
      world.probe({ signers: [] }, () => deposit(1n).missingSigner),
      alice.address,
    );
  });
});

test("minting and clawing back are transfers with one side", () => {
  inSetUp(({ world }) => {
    const { alice, usdc, port } = bankOn(world);
    const sidesOf = (name: string, args: object) =>
      port
        .call({ contract: usdc, function: name, args: { ...args, amount: 5n } })
        .transfers.map((it) => [it.from, it.to]);
    assert.deepEqual(sidesOf("mint", { to: alice }), [[undefined, alice.address]]);
    assert.deepEqual(sidesOf("clawback", { from: alice }), [[alice.address, undefined]]);
  });
});

test("a deployment is among what was created, and new code among what was upgraded", () => {
  inSetUp(({ world }) => {
    const { alice, bank, port, deposit } = bankOn(world);
    const calls = callsMadeBy(() => world.deploy("lab", "lab.wasm", { admin: alice }));
    assert.deepEqual(calls.flatMap((call) => port.effectsOf(call)?.created ?? []).map(nameOf), ["lab"]);
    const { created, upgraded } = deposit(1n);
    assert.deepEqual([created, upgraded], [[], []]);
    const args = { wasm_hash: world.upload("coin.wasm") };
    assert.deepEqual(port.call({ contract: bank, function: "upgrade", args }).upgraded.map(nameOf), ["bank"]);
  });
});

test("a temporary entry is listed until its last ledger, and for longer if it is extended", () => {
  inSetUp(({ world }) => {
    const { bank, port, deposit } = bankOn(world, "temporary");
    const [{ id, lastLedger = 0 }] = deposit(40n).writes.filter(({ isTemporary }) => isTemporary);
    const left = lastLedger - port.now.ledger;
    const isListedAfter = (after: number) =>
      world.probe({ signers: "everyone", after }, () => port.entriesOf(bank, 0).some((entry) => entry.id === id));
    assert.deepEqual([isListedAfter(left), isListedAfter(left + 1)], [true, false]);
    port.lifetimes?.extend([id], left + 1);
    assert.ok(isListedAfter(left + 1));
  });
});
