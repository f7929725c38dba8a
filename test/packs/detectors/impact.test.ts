// What a ready-made check's finding shows: its whole exploit, who gains by it, and what else has its cause.
import assert from "node:assert/strict";
import { test } from "node:test";
import { byCause } from "../../../engine/core/verdict/causes.js";
import { amount, fc, type Finding, type SuiteContext } from "../../../engine/index.js";
import { authChecks, livenessChecks, tokenChecks, valueChecks } from "../../../engine/packs/index.js";
import { parseRepro } from "../../../engine/repro/parse.js";
import { printRepro } from "../../../engine/repro/print.js";
import { findingText } from "../../../engine/terminal/finding-text.js";
import { colorsFor } from "../../../engine/terminal/text.js";
import { searchInProcess } from "../../support/search.js";
import { build } from "../../support/in-process.js";

const amounts = (least: bigint, greatest: bigint) => () => fc.record({ amount: amount(least, greatest) });

function search(body: (context: SuiteContext) => void) {
  const { suite, provenance } = build(body, { cases: 8, steps: 4, guide: false });
  const verdict = byCause(searchInProcess(suite));
  const terms = { addresses: provenance.addresses };
  return {
    ...verdict,
    terms,
    text: verdict.findings.map((it) => findingText(it, terms, colorsFor({}, false))).join(""),
  };
}

function searchBank(flaw: string, declare: (context: SuiteContext, cast: any) => void = () => undefined) {
  return search((context) => {
    const { world, handler, configure } = context;
    const [admin, alice, bob] = world.actors("admin", "alice", "bob");
    const usdc = world.asset("USDC").fund([admin, alice, bob], 10n ** 16n);
    const bank = world.deploy("bank", "bank.wasm", { admin, token: usdc, flaw });
    bank.initialize({ rate: 1 });
    bank.deposit({ from: admin, amount: 10n ** 9n });
    configure({ panics: "reject" });
    const args = amounts(1n, 10n ** 15n);
    handler("deposit", { actors: alice, args, call: (from, drawn) => bank.deposit({ from, ...drawn }) });
    declare(context, { bank, alice, bob });
    for (const pack of [authChecks, valueChecks, livenessChecks])
      pack(context, { contracts: bank, actors: [admin, alice, bob], admins: admin, tokens: usdc });
  });
}

const searchCoin = (flaw: string, call: (coin: any, from: unknown, drawn: object) => unknown) =>
  search((context) => {
    const [admin, alice] = context.world.actors("admin", "alice");
    const coin = context.world.deploy("coin", "coin.wasm", { admin, flaw });
    coin.mint({ to: alice, amount: 100n });
    context.handler("act", { actors: alice, args: amounts(1n, 100n), call: (from, drawn) => call(coin, from, drawn) });
    tokenChecks(context, { contracts: coin, actors: [admin, alice], admins: admin });
  });

test("a probe's calls are numbered steps, and a gain that repeats is set beside its fees", () => {
  const { text, findings, terms } = searchBank("bonus");
  assert.match(
    text,
    /1 +newcomer +bank\.deposit\(from: newcomer, amount: 1n\) +success\n +units of USDC: newcomer -1, bank \+1\n/,
  );
  assert.match(text, /2 +newcomer +bank\.withdraw\(from: newcomer, amount: 2n\)/);
  assert.match(text, /newcomer and newcomer_2 gain 20 units of USDC; bank loses 20 units of USDC\./);
  assert.match(text, /played 10 times\. It was still gaining\./);
  const { fee = 0, break_even } = findings[0].impact ?? {};
  assert.ok(fee > 0);
  assert.equal(Math.round(break_even?.xlm ?? 0), Math.round(fee / 20));

  const saved = printRepro({ suite: "s", settings: {}, ...terms }, findings[0], "./s.squall.ts");
  assert.match(saved, /^# +2\. newcomer bank\.withdraw\(from: newcomer, amount: 2n\)$/m);
  assert.deepEqual([parseRepro(saved).problems, parseRepro(saved).lines.length], [[], 1]);
});

test("amounts are raised as far as their handler allows, and the finding's steps stay small", () => {
  const { text, findings } = searchBank("none");
  assert.deepEqual([text, findings], ["", []]);
  const drained = searchBank("rescue", ({ handler }, { bank, bob }) => {
    const args = amounts(1n, 10n ** 9n);
    handler("rescue", { actors: bob, args, call: (to, drawn) => bank.rescue({ to, ...drawn }) });
  });
  const [{ log, impact }] = drained.findings;
  assert.equal(drained.findings.length, 1, "a shortage and a round trip's profit both follow from the open payout");
  assert.ok(BigInt(log.steps[0].args.amount as number) <= 1000n);
  assert.deepEqual(
    impact?.gain.map(({ change }) => change),
    ["1000000000"],
  );
  assert.match(drained.text, /That is with amount: 1000000000n in the search's last step/);
});

test("to get one's own deposit back is no gain", () => {
  const { text } = searchBank("withdraw", ({ handler }, { bank, alice }) => {
    const args = amounts(1000n, 10n ** 6n);
    handler("withdraw", { actors: alice, args, call: (from, drawn) => bank.withdraw({ from, ...drawn }) });
  });
  assert.match(
    text,
    /units of USDC: bank -1,000, alice \+1,000\n\n +The exploit shows no gain or loss of tokens, once what its/,
  );
});

test("a deposit after which a call traps is a loss, and a burn that its owner signed is none", () => {
  assert.match(
    searchBank("cube").text,
    /alice loses 1,000,000,000,000,000 units of USDC[^]*No attacker is left with more/,
  );
  const burn = (coin: any, from: unknown, drawn: object) => coin.burn({ from, ...drawn });
  assert.match(searchCoin("supply", burn).text, /shows no gain or loss/);
});

test("a call that breaks two checks is one finding", () => {
  const toOneself = (coin: any, from: unknown, drawn: object) => coin.transfer({ from, to: from, ...drawn });
  const { findings, invariants, text } = searchCoin("self", toOneself);
  assert.deepEqual(
    findings.map((it) => it.same_cause?.length),
    [1],
  );
  assert.match(text, /The same cause also breaks:\n +"token_\w+" in coin\.transfer/);
  assert.equal(invariants.filter(({ status }) => status === "violated").length, 2);
});

const findingOf = (source: string, subject: string, more: object = {}) =>
  ({
    violation: { kind: "invariant", source, subject, message: `${subject} is wrong` },
    exploits: [],
    log: { steps: [] },
    ...more,
  }) as unknown as Finding;

const groupsOf = (...findings: Finding[]) =>
  byCause({ findings, warnings: [], outcome: { status: "held" } }).findings.map((it) =>
    [it, ...(it.same_cause ?? [])].map(({ violation }) => `${violation.source} ${violation.subject}`).join(" + "),
  );

test("findings are ordered by size, and stay apart unless each one's simplest steps break the other", () => {
  const breaking = (source: string, size: number) => ({
    also_breaks: [{ source, subject: "f" }],
    impact: { size, gain: [] },
  });
  assert.deepEqual(groupsOf(findingOf("a", "f", breaking("b", 1)), findingOf("b", "f", breaking("a", 2))), [
    "b f + a f",
  ]);
  assert.deepEqual(groupsOf(findingOf("a", "f"), findingOf("b", "f", breaking("a", 2))), ["b f", "a f"]);
  assert.deepEqual(groupsOf(findingOf("a", "g", breaking("b", 3)), findingOf("b", "f", breaking("a", 2))), [
    "a g",
    "b f",
  ]);
});

test("functions that the same steps leave failing with the same error are one finding", () => {
  const blocked = (subject: string, handler: string, code: number | null) =>
    findingOf("exits", subject, {
      log: { steps: [{ handler, actor: { name: "alice" }, outcome: { kind: "success" }, calls: [] }] },
      exploits: [{ actions: [{ kind: "call", call: { outcome: { error: { contract: "c", code } } } }] }],
    });
  assert.deepEqual(groupsOf(blocked("f", "bond", 3), blocked("g", "bond", 3)), ["exits f + exits g"]);
  assert.equal(groupsOf(blocked("f", "bond", 3), blocked("g", "bond", 4)).length, 2);
  assert.equal(groupsOf(blocked("f", "bond", 3), blocked("g", "lock", 3)).length, 2);
  assert.equal(groupsOf(blocked("f", "bond", null), blocked("g", "bond", null)).length, 2);
});
