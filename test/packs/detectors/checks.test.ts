// Each rule of the checks that need no model: the same steps on a contract with one flaw, and on one with none.
import assert from "node:assert/strict";
import { test } from "node:test";
import { portOf } from "../../../engine/contract/index.js";
import { advance, type SuiteContext } from "../../../engine/index.js";
import { authChecks, growthChecks, livenessChecks, tokenChecks, valueChecks } from "../../../engine/packs/index.js";
import { build, fuzz } from "../../support/in-process.js";

type Script = (cast: any) => (() => unknown)[];
type Row = [flaw: string, expected: string, message: RegExp, script: Script];

function bankCast({ world }: SuiteContext, flaw: string) {
  const [admin, alice, bob] = world.actors("admin", "alice", "bob");
  const usdc = world.asset("USDC").fund([admin, alice, bob], 10n ** 16n);
  const bank = world.deploy("bank", "bank.wasm", { admin, token: usdc, flaw });
  bank.initialize({ rate: 1 });
  bank.deposit({ from: admin, amount: 10n ** 9n });
  bank.award({ winner: bob });
  usdc.approve({ from: alice, spender: bank, amount: 10n ** 9n, expiration_ledger: 5000 });
  const deposit = (from: unknown, amount: bigint) => () => bank.deposit({ from, amount });
  const options = { contracts: bank, actors: [admin, alice, bob], admins: admin, tokens: usdc };
  return {
    world,
    alice,
    bob,
    usdc,
    bank,
    deposit,
    options,
    packs: [authChecks, valueChecks, livenessChecks, growthChecks],
  };
}

function coinCast({ world }: SuiteContext, flaw: string) {
  const [admin, alice, bob] = world.actors("admin", "alice", "bob");
  const coin = world.deploy("coin", "coin.wasm", { admin, flaw });
  for (const to of [alice, bob]) coin.mint({ to, amount: 100n });
  const send = (to: unknown, amount: bigint) => () => coin.transfer({ from: alice, to, amount });
  const approve = (ledgers: number) => () =>
    coin.approve({ from: alice, spender: bob, amount: 10n, live_until_ledger: world.now.ledger + ledgers });
  const spend = (amount: bigint) => () => coin.transfer_from({ spender: bob, from: alice, to: bob, amount });
  const options = { contracts: coin, actors: [admin, alice, bob], admins: admin };
  const muxedBob = portOf(world, "the test").addresses.aliasesOf(bob.address)[1];
  return { alice, bob, muxedBob, coin, send, approve, spend, options, packs: [tokenChecks] };
}

/** Everyone signs, so that a step which needs a signature goes through and is judged. */
function remarks(castOf: typeof bankCast | typeof coinCast, flaw: string, script: Script, accept: string[] = []) {
  const { findings, warnings, status } = fuzz(
    (context) => {
      const cast = castOf(context, flaw);
      const steps = script(cast);
      const next = context.world.ghost(0);
      context.configure({ auth: "mock", panics: "reject", steps: steps.length, advance: advance.fixed(1) });
      steps.forEach((step, at) => {
        const call = () => (next.value++, step());
        context.handler(`step ${at}`, { actors: cast.alice, when: () => next.value === at, call });
      });
      for (const pack of cast.packs) pack(context, { ...cast.options, accept });
    },
    { cases: 1, guide: false },
  );
  // Without an exploit, a finding could not be exported as a Rust test.
  for (const { exploits, violation } of [...findings, ...warnings])
    assert.equal(exploits?.length, 1, violation.message);
  const all = [...findings, ...warnings].map(({ violation }) => violation);
  return {
    status,
    names: all.map((it) => it.source + (it.warning ? "?" : "")),
    text: all.map((it) => it.message).join("\n"),
  };
}

// A question mark is a warning.
// prettier-ignore
const BANK: Row[] = [
  ["pull", "assets_need_their_owner", /took 5 units of USDC from alice, through an allowance/, ({ bank, alice }) => [() => bank.pull({ from: alice, amount: 5n })]],
  ["withdraw", "assets_need_their_owner changes_need_their_signer", /lowered a record of alice's/, ({ bank, alice, deposit }) => [deposit(alice, 9000n), () => bank.withdraw({ from: alice, amount: 4000n })]],
  ["rescue", "assets_need_their_owner", /rescue pays whoever asks/, ({ bank, bob }) => [() => bank.rescue({ to: bob, amount: 4000n })]],
  ["settle", "assets_need_their_owner", /and so decide who is paid/, ({ bank, alice, bob }) => [() => bank.bet({ first: alice, second: bob }), () => bank.settle({ first_won: false })]],
  ["deed", "assets_need_their_owner settings_need_an_admin?", /took Owner 7 from alice/, ({ bank, alice, bob }) => [alice, bob].map((to) => () => bank.transfer_deed({ deed: 7, to }))],
  ["kept", "no_free_payout everyone_can_leave", /used up no record/, ({ bank, alice, deposit }) => [deposit(alice, 10n ** 10n), () => bank.sweep({ holder: alice, keeper: alice })]],
  ["set_admin", "settings_need_an_admin", /Set-up had put admin there/, ({ bank, bob }) => [() => bank.set_admin({ new_admin: bob })]],
  ["set_fee", "settings_need_an_admin", /Set-up had decided that/, ({ bank }) => [() => bank.set_fee({ fee: 77 })]],
  ["pause", "settings_need_an_admin", /changed the contract for everyone/, ({ bank }) => [() => bank.pause()]],
  ["upgrade", "settings_need_an_admin reads_and_exits_work?", /replaced the contract's code/, ({ bank, world }) => { const wasm_hash = world.upload("coin.wasm"); return [() => bank.upgrade({ wasm_hash })]; }],
  ["scribble", "settings_need_an_admin?", /lets anyone choose what is stored in Note/, ({ bank }) => [() => bank.scribble({ note: 77 })]],
  ["initialize", "initializes_once", /worked a second time, and changed Rate/, ({ bank }) => [() => bank.initialize({ rate: 2 })]],
  ["bonus", "no_round_trip_profit", /gains 1 unit of USDC/, ({ alice, deposit }) => [deposit(alice, 9000n)]],
  ["repeat", "no_free_payout", /used up no record/, ({ bank, bob }) => [() => bank.claim({ winner: bob })]],
  ["lapse", "no_free_payout", /the same call pays again/, ({ bank, bob }) => [() => bank.claim({ winner: bob })]],
  ["dust", "payments_are_credited", /was credited with nothing/, ({ alice, deposit }) => [deposit(alice, 10n ** 8n)]],
  ["temporary", "payments_are_credited", /Only a temporary entry records the 9,000 units/, ({ alice, deposit }) => [deposit(alice, 9000n)]],
  ["alias", "books_add_up everyone_can_leave", /With alice on both sides/, ({ bank, alice, deposit }) => [deposit(alice, 9000n), () => bank.send({ from: alice, to: alice, amount: 5n })]],
  ["reserve", "books_add_up", /With USDC on both sides/, ({ bank, alice, usdc }) => [() => bank.convert({ from: alice, token_in: usdc, token_out: usdc, amount: 5n })]],
  ["negative", "assets_need_their_owner books_add_up", /accepted -4000 for `amount`/, ({ bank, alice, bob, deposit }) => [deposit(bob, 9000n), () => bank.send({ from: alice, to: bob, amount: -4000n })]],
  ["cube", "reads_and_exits_work", /score\(\) traps/, ({ alice, deposit }) => [deposit(alice, 10n ** 15n)]],
  ["room", "reads_and_exits_work?", /room\(\) worked before post/, ({ bank, alice, bob }) => [() => bank.post({ author: alice }), () => bank.post({ author: bob })]],
  ["list", "growth_is_bounded", /each time Members grows/, ({ bank, alice }) => [() => bank.enlist({ member: alice })]],
  ["sweep", "growth_is_bounded", /one more entry to read/, ({ bank, alice }) => [() => bank.post({ author: alice })]],
];

// prettier-ignore
const COIN: Row[] = [
  ["overdraft", "token_balances", /left a negative balance/, ({ send, bob }) => [send(bob, 101n)]],
  ["negative", "token_balances", /accepted the negative amount -5/, ({ send, bob }) => [send(bob, -5n)]],
  ["self", "token_balances token_supply", /alice's balance went from 100 to 105, and not to 100/, ({ send, alice }) => [send(alice, 5n)]],
  ["unsigned", "token_balances", /did not need the signature of alice/, ({ send, bob }) => [send(bob, 5n)]],
  ["mint", "token_balances", /Anyone can mint/, ({ coin, bob }) => [() => coin.mint({ to: bob, amount: 5n })]],
  ["fee", "token_balances?", /bob's balance went from 100 to 105, and not to 110/, ({ send, bob }) => [send(bob, 10n)]],
  ["supply", "token_supply", /add up to 195, and in_circulation is 200/, ({ coin, bob }) => [() => coin.burn({ from: bob, amount: 5n })]],
  ["endless", "token_allowances", /is still 10 after it/, ({ approve }) => [approve(50)]],
  ["early", "token_allowances?", /is gone by then/, ({ approve }) => [approve(50)]],
  ["spent_late", "token_allowances token_allowances", /spent 5 .* It had ended with ledger/, ({ approve, spend }) => [approve(0), spend(5n)]],
  ["spent_whole", "token_allowances", /transfer_from let bob take from alice on an approval that was over/, ({ approve }) => [approve(50)]],
  ["prolonged", "token_allowances", /is now still 5 after it/, ({ approve, spend }) => [approve(50), spend(5n)]],
  ["wrong_party", "token_events", /should emit a transfer event with alice, bob, 5. Its event has "transfer", bob, bob/, ({ approve, spend }) => [approve(50), spend(5n)]],
  ["quiet_burn", "token_events", /burn emitted no burn event with bob, 5/, ({ coin, bob }) => [() => coin.burn({ from: bob, amount: 5n })]],
  ["quiet_mint", "token_events", /mint emitted no mint event with bob, 5/, ({ coin, bob, send }) => [send(bob, 1n), () => coin.mint({ to: bob, amount: 5n })]],
  ["silent", "token_events?", /announces neither transfers nor approvals/, ({ approve, send, bob }) => [approve(50), send(bob, 5n)]],
  ["no_id", "token_events?", /left its id, 1, out of the event/, ({ send, muxedBob }) => [send(muxedBob, 5n)]],
  ["unallowed", "token_allowances", /which was only 0/, ({ spend }) => [spend(5n)]],
  ["unspent", "token_allowances", /which went from 10 to 10/, ({ approve, spend }) => [approve(50), spend(5n)]],
];

for (const [contract, castOf, rows] of [
  ["bank", bankCast, BANK],
  ["coin", coinCast, COIN],
] as const) {
  for (const [flaw, expected, message, script] of rows) {
    test(`a ${contract} with the flaw "${flaw}" is reported, and a sound one is not`, () => {
      const flawed = remarks(castOf, flaw, script);
      assert.match(flawed.text, message);
      assert.equal(flawed.names.join(" "), expected, flawed.text);
      assert.equal(
        flawed.status === "violated",
        expected.split(" ").some((it) => !it.endsWith("?")),
      );
      assert.equal(remarks(castOf, "none", script).text, "");
    });
  }
}

test("an older token's mint event, which names its admin first, is accepted", () => {
  const script: Script = ({ coin, bob }) => [() => coin.mint({ to: bob, amount: 5n })];
  assert.equal(remarks(coinCast, "old_mint", script).text, "");
});

test("a temporary entry that was there already records a payment only if that adds to it", () => {
  const script: Script = ({ bank, options, alice, deposit }) => [
    () => bank.send({ from: options.admins, to: alice, amount: 9001n }),
    deposit(alice, 9000n),
  ];
  assert.match(remarks(bankCast, "temporary", script).text, /Only a temporary entry records the 9,000 units/);
  assert.doesNotMatch(remarks(bankCast, "lot", script).text, /Only a temporary entry/);
});

test("whoever initialises a contract that set-up left empty is its admin, and one whom set-up did not name is none", () => {
  const remarksAfter = (isSetUp: boolean) => {
    const castOf = (context: SuiteContext) => {
      const cast = bankCast(context, "none");
      const broker = context.world.deploy("broker", "broker.wasm");
      if (isSetUp) broker.init_admin({ account: cast.alice });
      const wasm_hash = context.world.upload("coin.wasm");
      return { ...cast, broker, wasm_hash, options: { ...cast.options, contracts: broker }, packs: [authChecks] };
    };
    return remarks(castOf, "", ({ broker, alice, wasm_hash }) => [
      ...(isSetUp ? [] : [() => broker.init_admin({ account: alice })]),
      () => broker.upgrade({ wasm_hash }),
    ]).text;
  };
  assert.doesNotMatch(remarksAfter(false), /no admin had to sign/);
  assert.match(remarksAfter(true), /no admin had to sign/);
});

test("a check that is left to a stand-in is only warned of, unless the stand-in gives data", () => {
  const remarksWith = (returns: unknown) => {
    const castOf = (context: SuiteContext) => {
      const cast = bankCast(context, "none");
      const migrant = context.world.deploy("migrant", "migrant.wasm");
      migrant.initialize({ guard_contract: context.world.standIn("guard", { consent: { arity: 0, returns } }) });
      return { ...cast, migrant, options: { ...cast.options, contracts: migrant }, packs: [authChecks] };
    };
    return remarks(castOf, "", ({ migrant }) => [() => migrant.pause()]);
  };
  for (const { names, text } of [undefined, true].map(remarksWith)) {
    assert.deepEqual(names, ["settings_need_an_admin?"]);
    assert.match(text, /But it called a stand-in/);
  }
  assert.deepEqual(remarksWith(5n).names, ["settings_need_an_admin"]);
});

test("a keeper's tip is neither theft nor a choice of who is paid", () => {
  const script: Script = ({ bank, alice, bob, deposit }) => [
    deposit(alice, 10n ** 12n),
    () => bank.sweep({ holder: alice, keeper: bob }),
  ];
  assert.equal(remarks(bankCast, "none", script).text, "");
});

test("a remark says how to accept it, and that silences only its own function", () => {
  const script: Script = ({ bank }) => [() => bank.set_fee({ fee: 77 })];
  assert.match(remarks(bankCast, "set_fee", script, ["pause"]).text, /give authChecks accept: \["set_fee"\]/);
  assert.equal(remarks(bankCast, "set_fee", script, ["set_fee"]).text, "");
  assert.throws(() => remarks(bankCast, "set_fee", script, ["setfee"]), /`accept` has "setfee"/);
});

test("the token checks refuse a contract that is no token", () => {
  const declare = (context: SuiteContext) => tokenChecks(context, bankCast(context, "none").options);
  assert.throws(() => build(declare), /bank is no SEP-41 token/);
});

test("a payout that the contract cannot cover is warned of, and one that is refused for another reason is not", () => {
  const warningsAfter = (spoil: (cast: any) => unknown) =>
    fuzz(
      (context) => {
        const { world, handler, configure } = context;
        const [alice, bob] = world.actors("alice", "bob");
        const usdc = world.asset("USDC", { clawback: true, revocable: true }).fund([alice, bob], 100n);
        const vault = world.deploy("vault", "../../bench/bugs/wasm/time_lock_fixed.wasm", { token: usdc });
        vault.lock({ owner: alice, amount: 10n, ledgers: 0 });
        spoil({ alice, usdc, vault });
        configure({ panics: "reject" });
        handler("withdraw", { actors: alice, call: (owner) => vault.withdraw({ owner }) });
        livenessChecks(context, { contracts: vault, actors: [alice, bob], tokens: usdc });
      },
      { cases: 1, steps: 2, guide: false },
    ).warnings.map(({ violation }) => violation.message);
  assert.match(
    warningsAfter(({ usdc, vault }) => usdc.clawback({ from: vault, amount: 1n })).join(),
    /^withdraw\(.*\) is refused: it would pay 10 units of USDC, and the contract has 9 units/,
  );
  assert.deepEqual(
    warningsAfter(() => undefined),
    [],
  );
  assert.deepEqual(
    warningsAfter(({ usdc, alice }) => usdc.set_authorized({ id: alice, authorize: false })),
    [],
  );
});
