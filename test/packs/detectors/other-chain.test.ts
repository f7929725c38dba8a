// The detectors on a chain with hex addresses, camel case and one sender a call. Every function gets drawn arguments.
import assert from "node:assert/strict";
import { test } from "node:test";
import { portOf } from "../../../engine/contract/index.js";
import { authChecks, growthChecks, livenessChecks, tokenChecks, valueChecks } from "../../../engine/packs/index.js";
import {
  ADDRESS,
  buildInMemory,
  fuzzInMemory,
  type MemoryContext,
  type MemoryContract,
  tokenCode,
  type TokenFlaw,
  UINT,
  vaultCode,
  type VaultFlaw,
} from "../../support/memory-chain/index.js";
import { declareHandlers, reportedBy } from "./support.js";

const ALL_BUT_TOKENS = [authChecks, valueChecks, livenessChecks, growthChecks];

/** Everyone holds a token, and the admin deployed it. */
function castOf({ world }: MemoryContext, flaw?: TokenFlaw) {
  const [admin, alice, bob] = world.actors("admin", "alice", "bob");
  const actors = [admin, alice, bob];
  const token = world.deploy("token", tokenCode(flaw), {}, admin);
  for (const to of actors) token.mint({ to, value: 1_000_000n }, admin);
  return { admin, alice, bob, actors, token };
}

function vaultSuite(code: MemoryContract, tokenFlaw?: TokenFlaw) {
  return (context: MemoryContext) => {
    const { admin, alice, actors, token } = castOf(context, tokenFlaw);
    const vault = context.world.deploy("vault", code, { token }, admin);
    for (const actor of actors) token.approve({ spender: vault, value: 10n ** 9n }, actor);
    vault.deposit({ amount: 100_000n }, admin);
    vault.awardPrize({ winner: alice }, admin);
    declareHandlers(context, vault, actors.slice(1));
    for (const pack of ALL_BUT_TOKENS) pack(context, { contracts: vault, actors, admins: admin, tokens: token });
  };
}

function tokenSuite(flaw?: TokenFlaw) {
  return (context: MemoryContext) => {
    const { admin, alice, bob, actors, token } = castOf(context, flaw);
    for (const owner of actors) for (const spender of [alice, bob]) token.approve({ spender, value: 5000n }, owner);
    declareHandlers(context, token, [alice, bob]);
    for (const pack of [tokenChecks, valueChecks]) pack(context, { contracts: token, actors, admins: admin });
  };
}

function search(body: (context: MemoryContext) => void) {
  const result = fuzzInMemory(body, { cases: 4, steps: 25 });
  return { ...result, text: reportedBy(result) };
}

const VAULT_FLAWS: [VaultFlaw, RegExp][] = [
  [
    "openSetOwner",
    /^settings_need_an_admin: setOwner lets anyone choose what is stored in owner.*had put admin there/m,
  ],
  ["openSweep", /^assets_need_their_owner: sweepTo pays whoever asks.*an amount of their own choosing/m],
  ["bonus", /^no_round_trip_profit: .*deposit\(amount: 101n\), then withdraw\(amount: 101n\).*1 unit of token/m],
  ["keepsPrize", /^no_free_payout: claimPrize paid alice 50 units of token and used up no record/m],
  ["endlessList", /^growth_is_bounded: Anyone can repeat joinQueue and each time queue grows/m],
];

for (const [flaw, expected] of VAULT_FLAWS) {
  test(`a vault with the flaw "${flaw}" is reported`, () => {
    const { status, text } = search(vaultSuite(vaultCode(flaw)));
    assert.match(text, expected);
    assert.equal(status, "violated");
  });
}

test("the corrected vault holds, and each detector that applies to it has judged a step", () => {
  const { status, text, invariants } = search(vaultSuite(vaultCode()));
  assert.deepEqual([status, text], ["held", ""]);
  const skipped = invariants.filter((invariant) => invariant.status !== "held").map(({ name }) => name);
  assert.deepEqual(skipped, [
    "changes_need_their_signer",
    "signatures_cover_their_call",
    "initializes_once",
    "prices_are_fresh",
    "donations_rob_nobody",
    "stored_calls_run_once",
    "no_price_manipulation",
    "no_profit_during_a_loan",
    "zero_does_not_trap",
    "history_stays_the_same",
  ]);
});

test("a payout is seen although its token emits no event", () => {
  assert.match(search(vaultSuite(vaultCode("keepsPrize"), "silent")).text, /claimPrize paid alice 50 units/);
});

const TOKEN_FLAWS: [TokenFlaw, RegExp][] = [
  ["burnKeepsSupply", /^token_supply: After burn the balances add up to 2999998, and totalSupply is 3000000/m],
  ["openMint", /^token_balances: Anyone can mint/m],
  [
    "keepsAllowance",
    /^token_allowances: transferFrom spent 1 of \w+'s allowance to \w+, which went from 5000 to 5000/m,
  ],
  ["selfTransfer", /^books_add_up: With (alice|bob) on both sides, transfer raised balances/m],
];

for (const [flaw, expected] of TOKEN_FLAWS) {
  test(`a token with the flaw "${flaw}" is reported`, () => {
    assert.match(search(tokenSuite(flaw)).text, expected);
  });
}

test("the corrected token holds to each part of its standard", () => {
  const { status, text, invariants } = search(tokenSuite());
  assert.deepEqual([status, text], ["held", ""]);
  const ofToken = invariants.filter(({ name }) => name.startsWith("token_"));
  assert.deepEqual(
    ofToken.map((invariant) => invariant.status),
    ["held", "held", "held", "skipped"],
  );
});

test("a contract that is no token is refused in its own chain's terms", () => {
  const declare = (context: MemoryContext) => {
    const { token, actors } = castOf(context);
    tokenChecks(context, { contracts: context.world.deploy("vault", vaultCode(), { token }), actors });
  };
  assert.throws(() => buildInMemory(declare), /vault is no ERC-20 token, as it has no balanceOf\(address\)/);
});

test("a detector that the chain cannot serve is inconclusive, and says why", () => {
  const { status, doubts, invariants } = search(vaultSuite({ ...vaultCode("openSetOwner"), hidesStorage: true }));
  assert.equal(status, "inconclusive");
  assert.deepEqual(
    invariants.filter((invariant) => invariant.status !== "inconclusive").map(({ name }) => name),
    ["signatures_cover_their_call"],
  );
  assert.ok(
    doubts.some(({ message }) =>
      message.endsWith(
        '"settings_need_an_admin" cannot be decided: vault was not judged, as its storage has no layout',
      ),
    ),
  );
});

/** It keeps an owner and balances for one other contract, which alone may change them. */
const REGISTRY: MemoryContract = {
  construct: {
    inputs: { client: ADDRESS, member: ADDRESS },
    run(env, { client, member }) {
      env.set("owner", env.sender);
      env.set("client", client);
      env.set(["credit", member], 10n ** 6n);
    },
  },
  functions: {
    setOwner: {
      inputs: { by: ADDRESS, newOwner: ADDRESS },
      run(env, { by, newOwner }) {
        env.require(env.sender === env.get("client") && by === env.get("owner"), "NotOwner");
        env.set("owner", newOwner);
      },
    },
    debit: {
      inputs: { member: ADDRESS, amount: UINT },
      run(env, { member, amount: debited }) {
        env.require(env.sender === env.get("client") && env.get(["credit", member]) >= debited, "NoCredit");
        env.set(["credit", member], env.get(["credit", member]) - debited);
      },
    },
  },
};

/** It stores nothing of its own at a step. */
const frontCode = (flaw?: "trustsCaller" | "forgetsToDebit"): MemoryContract => ({
  construct: {
    inputs: { token: ADDRESS, registry: ADDRESS, admin: ADDRESS },
    run: (env, args) => env.set("links", new Map(Object.entries(args))),
  },
  functions: {
    changeOwner: {
      inputs: { newOwner: ADDRESS },
      run(env, { newOwner }) {
        const links = env.get("links");
        const by = flaw === "trustsCaller" ? links.get("admin") : env.sender;
        env.call(links.get("registry"), "setOwner", { by, newOwner });
      },
    },
    claim: {
      run(env) {
        const links = env.get("links");
        env.call(links.get("registry"), "debit", { member: env.sender, amount: flaw === "forgetsToDebit" ? 0n : 10n });
        env.call(links.get("token"), "transfer", { to: env.sender, value: 10n });
      },
    },
  },
});

function frontSuite(code: MemoryContract, checksRegistry: boolean) {
  return (context: MemoryContext) => {
    const { world } = context;
    const { admin, alice, bob, actors, token } = castOf(context);
    const client = portOf(world, "the test").addresses.named("front");
    const registry = world.deploy("registry", REGISTRY, { client, member: alice }, admin);
    const front = world.deploy("front", code, { token, registry, admin }, admin);
    token.mint({ to: front, value: 10n ** 6n }, admin);
    declareHandlers(context, front, [alice, bob]);
    const contracts = checksRegistry ? [front, registry] : front;
    for (const pack of [authChecks, valueChecks]) pack(context, { contracts, actors, admins: admin, tokens: token });
  };
}

test("a call is judged by what it writes to any of the checked contracts", () => {
  assert.match(
    search(frontSuite(frontCode("trustsCaller"), true)).text,
    /^settings_need_an_admin: changeOwner lets anyone choose what is stored in registry\.owner/m,
  );
  assert.equal(search(frontSuite(frontCode(), true)).text, "");
});

test("a payout that uses up a record in another contract is not free, even if that one is not checked", () => {
  assert.equal(search(frontSuite(frontCode(), false)).text, "");
  assert.match(search(frontSuite(frontCode("forgetsToDebit"), false)).text, /^no_free_payout: claim paid alice/m);
});
