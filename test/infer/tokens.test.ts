// Tokens and their flows, under two standards.
import assert from "node:assert/strict";
import { test } from "node:test";
import { portOf } from "../../engine/contract/index.js";
import { addressOf, nameOf, type Participant } from "../../engine/core/index.js";
import { FlowReader, Token, tokenRoleOf } from "../../engine/infer/tokens/index.js";
import { inSetUp } from "../support/in-process.js";
import { setUpInMemory, tokenCode, type TokenFlaw } from "../support/memory-chain/index.js";

test("a standard function is known in any naming style, and a longer name is not taken for it", () => {
  const roles = {
    balance: "balance",
    balanceOf: "balance",
    transfer_from: "transferFrom",
    transferFrom: "transferFrom",
    ownerOf: "ownerOf",
    transferOwnership: undefined,
    balanceOfUnderlying: undefined,
  };
  for (const [name, role] of Object.entries(roles)) assert.equal(tokenRoleOf(name), role, name);
});

interface Scene {
  readonly world: object;
  readonly token: Participant;
  readonly holders: readonly Participant[];
  /** Of a transfer of 30 from the first holder to the second. */
  readonly args: Record<string, unknown>;
}

function onSoroban(isAsset: boolean) {
  return (use: (scene: Scene) => void) =>
    inSetUp(({ world }) => {
      const [from, to] = world.actors("alice", "bob");
      const token: any = isAsset ? world.asset("USDC") : world.deploy("coin", "coin.wasm", { admin: to, flaw: "none" });
      if (isAsset) token.fund([from, to], 100n);
      else for (const holder of [from, to]) token.mint({ to: holder, amount: 100n });
      use({ world, token, holders: [from, to], args: { from, to, amount: 30n } });
    });
}

function inMemory(flaw?: TokenFlaw) {
  return (use: (scene: Scene) => void) =>
    setUpInMemory(({ world }) => {
      const holders = world.actors("alice", "bob");
      const token = world.deploy("token", tokenCode(flaw));
      for (const to of holders) token.mint({ to, value: 100n });
      use({ world, token, holders, args: { to: holders[1], value: 30n } });
    });
}

const TOKENS = [
  ["a Stellar asset", onSoroban(true), false],
  ["a SEP-41 contract", onSoroban(false), true],
  ["an ERC-20 token", inMemory(), true],
  ["a token that emits nothing", inMemory("silent"), true],
] as const;

for (const [what, withScene, readsBalances] of TOKENS) {
  test(`the flows of ${what} are read, each once`, () => {
    withScene(({ world, token, holders, args }) => {
      const port = portOf(world, "the test");
      const reader = new FlowReader(port, [token]);
      const before = reader.balancesOf(holders.map(addressOf));
      const effects = port.call({ contract: token, function: "transfer", args, sender: addressOf(holders[0]) });
      const flows = reader.flowsOf(effects, before).map(({ holder, change }) => `${nameOf(holder)} ${change}`);
      assert.deepEqual(flows, ["alice -30", "bob 30"]);
      assert.equal(reader.readsBalances, readsBalances);
      assert.deepEqual(new FlowReader(port, []).flowsOf(effects, []), []);
    });
  });

  test(`${what} is moved and approved through one interface`, () => {
    withScene(({ world, token: contract, holders }) => {
      const port = portOf(world, "the test");
      const token = new Token(port, contract);
      const [alice, bob] = holders.map(addressOf);
      assert.deepEqual([token.transfer(alice, bob, 60n), token.transfer(alice, bob, 60n)], [true, false]);
      assert.deepEqual([token.balanceOf(alice), token.balanceOf(bob)], [40n, 160n]);
      assert.ok(token.approve(alice, bob, 7n, port.now.ledger + 10));
      assert.deepEqual([token.allowance(alice, bob), token.allowance(bob, alice)], [7n, 0n]);
    });
  });
}
