import assert from "node:assert/strict";
import { test } from "node:test";
import { amount, fc, type SuiteContext } from "../../../engine/index.js";
import { authChecks, mockHandlers, valueChecks } from "../../../engine/packs/index.js";
import { build, fuzz, story } from "../../support/in-process.js";

const ONE = 10_000_000n;

function market(context: SuiteContext) {
  const { world, configure } = context;
  configure({ panics: "reject" });
  const actors = world.actors("alice", "bob");
  const usdc = world.asset("USDC").fund(actors, 10n ** 15n);
  const lender = world.deploy("lender", "lender.wasm", { token: usdc });
  usdc.fund(lender, 1100n * ONE);
  const oracle = world.mockOracle("oracle", { assets: [usdc] });
  const borrower = world.mockBorrower("borrower", { lender, callback: "on_loan", arity: 3, tokens: [usdc] });
  return { actors, lender, oracle, borrower, checked: { contracts: lender, actors, tokens: [usdc] } };
}

const lendingBy = (styles: readonly string[]) => (context: SuiteContext) => {
  const { actors, lender, borrower, checked } = market(context);
  for (const style of styles) {
    context.handler(style, {
      actors,
      args: () => fc.record({ amount: amount(1000n, 200n * ONE) }),
      call: (from, args) => lender[style]({ ...args, receiver: borrower, ...(style === "as_debt" && { from }) }),
    });
  }
  mockHandlers(context, { mocks: borrower, actors });
  for (const pack of [authChecks, valueChecks]) pack(context, checked);
};

/** The invariants that have findings, and those that have warnings. */
const accused = ({ findings, warnings }: ReturnType<typeof fuzz>) =>
  [findings, warnings].map((list) => list.map(({ violation }) => violation.source));

test("a lender that lets the borrower keep a loan is found", () => {
  const [finding] = fuzz(lendingBy(["trusting"]), { cases: 20 }).findings;
  assert.match(finding.violation.message, /trusting let borrower keep .* no debt was recorded/);
  assert.deepEqual(story(finding), ['alice borrower.set_mode(mode: "Keep")', "alice trusting(amount: 1000n)"]);
});

test("a lender that is repaid, or that books a debt, is not", () => {
  const run = fuzz(lendingBy(["exact", "by_allowance", "by_transfer", "as_debt"]), { cases: 20 });
  assert.deepEqual(accused(run), [[], []]);
});

test("a lender that lets go only of a small surplus gets a warning", () => {
  const run = fuzz(lendingBy(["down_to"]), { cases: 20 });
  assert.deepEqual(accused(run), [[], ["assets_need_their_owner"]]);
});

test("a payment that buys nothing only since the price has crashed is no finding", () => {
  const run = fuzz(
    (context) => {
      const { actors, lender, oracle, checked } = market(context);
      context.handler("buy", { actors, call: (from) => lender.buy({ from, oracle, amount: 2n * ONE }) });
      mockHandlers(context, { mocks: oracle, actors });
      valueChecks(context, checked);
    },
    { cases: 20 },
  );
  // This lender also takes a price of any age.
  assert.deepEqual(accused(run), [["prices_are_fresh"], ["payments_are_credited"]]);
});

test("what a mock pays for is no free payout", () => {
  const run = fuzz(
    (context) => {
      const { actors, lender, borrower, checked } = market(context);
      context.handler("forward", { actors, call: (to) => lender.forward({ from: borrower, to, amount: ONE }) });
      for (const pack of [authChecks, valueChecks]) pack(context, checked);
    },
    { cases: 2 },
  );
  assert.deepEqual([run.status, ...accused(run)], ["held", [], []]);
});

test("the checks refuse to judge a mock", () => {
  const judgingAMock = (context: SuiteContext) => {
    const { oracle, checked } = market(context);
    authChecks(context, { ...checked, contracts: oracle });
  };
  assert.throws(() => build(judgingAMock), /authChecks: oracle is a mock/);
});
