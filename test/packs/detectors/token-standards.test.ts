// Where tokens differ from the plainest SEP-41: muxed addresses, SEP-50's items, and the names of an asset's parameters.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Account, MuxedAccount } from "@stellar/stellar-sdk";
import { advance, anyValue, baseAddressOf, fc, liveArguments, type SuiteContext } from "../../../engine/index.js";
import { tokenChecks } from "../../../engine/packs/index.js";
import { build, fuzz, inSetUp, refusalOf, story } from "../../support/in-process.js";

const muxed = (address: string, id: string) => new MuxedAccount(new Account(address, "0"), id).accountId();

function coinSuite(flaw: string) {
  return (context: SuiteContext) => {
    const { world, handler, configure } = context;
    const [admin, ...users] = world.actors("admin", "alice", "bob");
    const coin = world.deploy("coin", "coin.wasm", { admin, flaw });
    for (const to of users) coin.mint({ to, amount: 100n });
    const live = liveArguments(world, { actors: users, tokens: [coin] });
    configure({ panics: "reject" });
    handler("transfer", {
      actors: users,
      args: (from) => live(coin, "transfer", from, { from }),
      call: (_, args) => coin.transfer(args),
    });
    tokenChecks(context, { contracts: coin, actors: users, admins: admin });
  };
}

test("a token that goes wrong only for a muxed address is found, and a sound one holds", () => {
  const { findings } = fuzz(coinSuite("muxed"), { cases: 8 });
  assert.equal(findings[0]?.violation.source, "token_balances");
  const [alice, bob] = inSetUp(({ world }) => world.actors("alice", "bob").map(({ address }) => muxed(address, "0")));
  assert.match(story(findings[0]).join("\n"), new RegExp(`^[^\n]*to: "(${alice}|${bob})"[^\n]*$`));
  const sound = fuzz(coinSuite("none"), { cases: 8 });
  assert.deepEqual([sound.status, sound.warnings], ["held", []]);
});

test("a finding has a muxed address only if it needs one", () => {
  for (const seed of [1, 2, 3, 4])
    assert.doesNotMatch(story(fuzz(coinSuite("fee"), { cases: 1, seed }).warnings[0]).join(), /"M/);
});

test("anyValue draws muxed addresses where the type allows them, and baseAddressOf gives whom they pay", () => {
  inSetUp(({ world }) => {
    const [alice] = world.actors("alice");
    const types = world.deploy("types", "types.wasm");
    const drawn = (type: string) =>
      new Set(fc.sample(anyValue(types, type, [alice, types]), { numRuns: 200, seed: 1 }));
    const forms = ["0", "1", "18446744073709551615"].map((id) => muxed(alice.address, id));
    assert.deepEqual(drawn("MuxedAddress"), new Set([alice, types, ...forms]));
    assert.deepEqual(drawn("Address"), new Set([alice, types]));
    assert.deepEqual(new Set([alice, alice.address, ...forms].map(baseAddressOf)), new Set([alice.address]));
  });
});

type Script = (cast: any) => unknown[];

function remarksOnItems(flaw: string, script: Script) {
  const { findings, warnings, invariants } = fuzz(
    (context) => {
      const { world, handler, configure } = context;
      const [admin, alice, bob] = world.actors("admin", "alice", "bob");
      const nft = world.deploy("nft", "collectible.wasm", { admin, flaw });
      nft.mint({ to: alice, token_id: 7 });
      nft.mint({ to: bob, token_id: 8 });
      const steps = script({ alice, bob, until: 5000 }) as [string, object][];
      const next = world.ghost(0);
      configure({ auth: "mock", panics: "reject", steps: steps.length, advance: advance.fixed(1) });
      handler("next", {
        actors: alice,
        optional: true,
        call: () => (([name, args]) => nft[name](args))(steps[next.value++]),
      });
      tokenChecks(context, { contracts: nft, actors: [alice, bob], admins: admin });
    },
    { cases: 1, guide: false },
  );
  assert.deepEqual(warnings, []);
  return { invariants, text: findings.map(({ violation }) => `${violation.source}: ${violation.message}`).join("\n") };
}

const transfer: Script = ({ alice, bob }) => [["transfer", { from: alice, to: bob, token_id: 7 }]];
const spend: Script = ({ alice, bob }) => [["transfer_from", { spender: bob, from: alice, to: bob, token_id: 7 }]];
const approveBy =
  (who: string): Script =>
  (cast) => [["approve", { approver: cast[who], approved: cast.bob, token_id: 7, live_until_ledger: cast.until }]];
const appoint =
  (lastLedger: number): Script =>
  ({ alice, bob }) => [["approve_for_all", { owner: alice, operator: bob, live_until_ledger: lastLedger }]];
const burn: Script = ({ bob }) => [["burn", { from: bob, token_id: 8 }]];

// prettier-ignore
const ITEMS: [flaw: string, message: RegExp, script: Script][] = [
  ["uncounted", /token_balances: transfer of token 7: alice's balance went from 1 to 1, and not to 0/, transfer],
  ["unsigned", /token_balances: transfer did not need the signature of alice/, transfer],
  ["kept", /token_balances: transfer took token 7 from alice, and left it with alice/, transfer],
  ["anyones", /token_balances: transfer took token 7 from bob, and alice owned it/, ({ bob }) => [["transfer", { from: bob, to: bob, token_id: 7 }]]],
  ["unapproved", /token_allowances: bob could transfer_from token 7, which alice owned, with no approval/, spend],
  ["approver", /token_allowances: bob could approve token 7, which alice owned/, approveBy("bob")],
  ["uncleared", /token_allowances: transfer_from let bob take from newcomer .* a transfer clear it/, approveBy("alice")],
  ["appointed", /token_allowances: approve_for_all did not need the signature of alice/, appoint(5000)],
  ["irrevocable", /token_allowances: alice cannot revoke the operator bob/, appoint(5000)],
  ["unrevoked", /token_allowances: transfer_from let bob take from alice .* revoked/, appoint(5000)],
  ["reminted", /token_balances: mint moved token 7 from alice to bob, and alice's balance is still 1/, ({ bob }) => [["mint", { to: bob, token_id: 7 }]]],
  ["wrong_id", /token_events: transfer should emit a transfer event with alice, bob, 7/, transfer],
  ["supply", /token_supply: After burn the balances add up to 1, and total_supply is 2/, burn],
];

for (const [flaw, message, script] of ITEMS) {
  test(`a SEP-50 token's flaw "${flaw}" is found, and is not in a sound one`, () => {
    assert.match(remarksOnItems(flaw, script).text, message);
    assert.equal(remarksOnItems("none", script).text, "");
  });
}

test("each invariant judges a sound SEP-50 token", () => {
  const { invariants } = remarksOnItems("none", (cast) => [approveBy("alice"), spend, burn].flatMap((it) => it(cast)));
  assert.deepEqual(
    invariants.map(({ status }) => status),
    ["held", "held", "held", "held", "skipped"],
  );
});

test("a balance that is no integer is refused, and not read as zero", () => {
  const body = (context: SuiteContext) => {
    const jar = context.world.deploy("jar", "tip_jar.wasm");
    tokenChecks(context, { contracts: jar, actors: context.world.actors("alice") });
  };
  assert.throws(() => build(body), /jar\.balance returned .*, and the checks can judge only an integer/);
});

test("an asset's approve takes its last ledger under stellar-cli's name and under the older one", () => {
  inSetUp(({ world }) => {
    const [from, spender] = world.actors("alice", "bob");
    const usdc = world.asset("USDC").fund(from, 9n);
    const terms = { from, spender, amount: 1n };
    usdc.approve({ ...terms, live_until_ledger: 5000 });
    usdc.approve({ ...terms, from: spender, spender: from, expiration_ledger: 5000 });
    assert.deepEqual([usdc.allowance({ from, spender }), usdc.allowance({ from: spender, spender: from })], [1n, 1n]);
    assert.equal(refusalOf(() => usdc.approve({ ...terms, live_until_ledger: 5 })).name, "AllowanceError");
    const both = { ...terms, live_until_ledger: 5000, expiration_ledger: 5000 };
    assert.throws(() => usdc.approve(both), /there is no argument "live_until_ledger"/);
  });
});

test("under Testnet's settings a temporary entry is gone after 720 ledgers", () => {
  inSetUp(({ world, configure }) => {
    configure({ ttl: "testnet" });
    const lab = world.deploy("lab", "lab.wasm", { admin: world.actors("admin")[0] });
    lab.lend({ slot: 1, value: 5 });
    world.advance(719);
    assert.equal(lab.lent({ slot: 1 }), 5);
    world.advance(1);
    assert.equal(lab.lent({ slot: 1 }), undefined);
  });
});
