// What the learner makes of small protocols, each of which needs something of it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { sorobanScaffolder } from "../../../engine/chains/soroban/scaffold/scaffolder.js";
import type { SetupPlan } from "../../../engine/contract/set-up-plan.js";
import { nameCodeFiles } from "../../../engine/contract/usual-names.js";
import { learnPlan, PlanRunner } from "../../../engine/infer/set-up/index.js";
import { printPlan } from "../../../engine/repro/print-plan.js";
import { ROOT } from "../../support/project.js";

const pathOf = (name: string) =>
  join(ROOT, name.endsWith("_fixed") ? "bench/bugs/wasm" : "test/contracts", `${name}.wasm`);
const ledgerOf = (names: string[]) => sorobanScaffolder.openLedger(nameCodeFiles(names.map(pathOf)));
const learn = (...names: string[]) => learnPlan(ledgerOf(names));
const textOf = (plan: SetupPlan) => printPlan(plan).join("\n");
const shutIn = ({ shut }: SetupPlan) => shut.map((it) => `${it.contract}.${it.function}`);
const functionsOf = ({ starts }: SetupPlan, name: string) =>
  starts.find((it) => it.name === name)?.steps.map((it) => it.function);

/** Plays each start after set-up, and gives the functions that it showed to work. */
function playStarts(names: string[], plan: SetupPlan) {
  const ledger = ledgerOf(names);
  const runner = new PlanRunner(ledger);
  return plan.starts.flatMap(({ name, steps }) => {
    runner.run(plan);
    return steps.map(({ gap, actor, ...call }) => {
      if (gap) runner.perform({ kind: "wait", gap });
      const { error, authorizers } = runner.attempt({ kind: "call", ...call }).effects;
      assert.equal(error?.message, undefined, `${name}: ${call.function}`);
      assert.ok(authorizers.length === 0 || authorizers.includes(ledger.addressOf(actor)), `${name}: ${call.function}`);
      return call.function;
    });
  });
}

const MARKET = ["founder", "pawnshop", "coin"];
const market = learn(...MARKET);

test("each hash gets the code that answers its factory, and the children are adopted in place of deployments", () => {
  assert.match(textOf(market), /^deploy founder\(admin: admin, first_code: pawnshop@code, second_code: coin@code\)$/m);
  const made = market.actions.flatMap((it) => ("code" in it ? `${it.kind} ${it.name}` : []));
  assert.deepEqual(made.toSorted(), ["adopt coin", "adopt pawnshop", "deploy founder"]);
});

test("two assets are queued with terms that agree, waited for and listed, and a feed is the mock oracle", () => {
  const calls = market.actions.flatMap((it) => {
    if (it.kind === "wait") return `wait ${Math.floor(it.gap.seconds / 86_400)} days`;
    return it.kind === "call" && it.contract === "pawnshop" ? it.function : [];
  });
  assert.deepEqual(calls, ["queue_asset", "queue_asset", "wait 3 days", "list_asset", "list_asset"]);
  // A loan-to-value of 30 in 10,000 would be accepted too.
  assert.match(textOf(market), /queue_asset\(asset: EURC, terms: \{.*ltv: 7500, .*weight: 41\d\d\}\)/);
  assert.deepEqual(
    market.mocks.map(({ kind, name }) => `${kind} ${name}`),
    ["oracle feed"],
  );
});

test("what can be done only once is left to the steps, and the starts have an empty market and a busy one", () => {
  assert.deepEqual(functionsOf(market, "open"), ["open"]);
  const busy = market.starts.find(({ name }) => name === "busy")?.steps ?? [];
  assert.deepEqual(new Set(busy.map(({ actor }) => actor)), new Set(["admin", "alice", "bob"]));
  assert.match(
    JSON.stringify(busy, (_, it) => (typeof it === "bigint" ? 0 : it)),
    /"kind":2/,
  );
});

test("every step of every start works, and a loan is seized once a price has moved", () => {
  const played = playStarts(MARKET, market).join(" ");
  assert.match(played, /act move_price seize/);
  assert.match(played, /list_asset/);
  assert.deepEqual(shutIn(market), []);
});

test("the order of the files changes nothing, and progress ends with every function open", () => {
  const seen = [];
  const again = learnPlan(ledgerOf(MARKET.toReversed()), (progress) => seen.push(progress));
  assert.deepEqual(again, market);
  assert.deepEqual([...new Set(seen.map(({ stage }) => stage))], ["deploying", "searching", "shortening"]);
  assert.ok(seen.some(({ open, total }) => open > 0 && open === total));
});

test("a given oracle that gives no price is replaced, and a missing registry is stood in for", () => {
  const plan = learn("pawnshop", "price_feed_fixed");
  assert.match(textOf(plan), /^deploy pawnshop\(admin: admin, feed: mock_price_feed_fixed, registry: registry\)$/m);
  assert.match(textOf(plan), /^stand_in registry\(made: \{arity: 1, returns: true\}\)$/m);
  assert.deepEqual(shutIn(plan), []);
});

test("a map gets the keys that are sought in it, initialisers their order, and a token the contract that mints it", () => {
  const plan = learn("fussy", "coin");
  const text = textOf(plan);
  for (const key of ["0", "1", "2", "3", '"daily"', '"per_request"']) assert.ok(text.includes(`[${key}, `), key);
  assert.match(text, /init_vault\(share_token: coin, asset: USDC\)\n.*init_name/);
  assert.match(text, /^deploy coin\(admin: fussy,/m);
  // Shares that nobody paid for would look like value for nothing.
  assert.doesNotMatch(text, /fund coin/);
  assert.deepEqual(plan.shut, [
    {
      contract: "coin",
      function: "mint",
      reason: "It needs the authority of fussy, so only that contract can call it",
    },
  ]);
});

test("an address that must sign is an actor whatever it is called, unless a given contract acts in that role", () => {
  const alone = learn("fussy", "coin");
  assert.match(textOf(alone), /^admin price$[^]*price_contract: price\)/m);
  const together = learn("fussy", "coin", "reporter");
  assert.match(textOf(together), /deploy reporter\(vault: fussy\)[^]*price_contract: reporter\)/);
  assert.doesNotMatch(textOf(together), /^admin price$/m);
  assert.ok(!shutIn(together).includes("reporter.push"));
});

test("a hash is told by its setter, and a stored address becomes the contract that has all that it is asked for", () => {
  const plan = learn("broker", "coin", "collectible");
  const text = textOf(plan);
  assert.deepEqual(text.match(/^initialize broker \w+/gm), ["initialize broker init_admin"]);
  assert.match(text, /set_coin_hash\(new_hash: coin@code\)\n.* make\(.*\nadopt coin from coin$/m);
  assert.match(text, /offer\(terms: \{tag: "Backed", values: \[admin, coin\]/);
  assert.doesNotMatch(text, /values: \[admin, (admin|collectible)\]/);
  assert.ok(playStarts(["broker", "coin", "collectible"], plan).includes("tally"));
  assert.deepEqual(
    shutIn(plan).filter((it) => it.startsWith("broker.")),
    ["broker.set_alarm"],
  );
});

test("an initialiser that is given fewer addresses does not take the main one's place by storing more", () => {
  assert.deepEqual(textOf(learn("migrant")).match(/^initialize migrant \w+/gm), ["initialize migrant initialize"]);
});

test("an order is followed through stages that only its flags lead to, and a queue is waited out", () => {
  for (const [name, last] of [
    ["job_escrow_fixed", "decide_appeal"],
    ["unbonding_queue_fixed", "withdraw"],
  ]) {
    const plan = learn(name);
    assert.deepEqual(shutIn(plan), []);
    assert.ok(playStarts([name], plan).includes(last), name);
  }
});

test("a function that nothing opens is shut, with its refusal", () => {
  const { shut } = learn("toll");
  assert.match(shut.find((it) => it.function === "post")?.reason ?? "", /^toll.post refused with WrongPassword/);
});

test("of two initialisers that exclude each other the fuller is taken, and a fee that blocks its payout is cleared", () => {
  const plan = learn("retainer");
  assert.match(textOf(plan), /initialize_matter\(.*fee: 0n/);
  assert.ok(!shutIn(plan).includes("retainer.settle"));
});
