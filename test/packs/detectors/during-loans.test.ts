// A deposit is made in a loan's callback: into a fund that goes by the lender's balance, and into a kiosk that does not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { advance } from "../../../engine/index.js";
import { valueChecks } from "../../../engine/packs/index.js";
import { fuzz } from "../../support/in-process.js";
import { ROOT } from "../../support/project.js";

function reportOn(target: "fund" | "kiosk") {
  const report = fuzz(
    (context) => {
      const { world } = context;
      const [alice, bob] = world.actors("alice", "bob");
      const token = world.asset("USDC").fund(alice, 10n ** 16n);
      const wasm = `${ROOT}bench/bugs/wasm`;
      const fund: any = world.deploy("fund", `${wasm}/window_fund.wasm`, {
        token,
        loan_window: world.address("lender"),
      });
      const lender: any = world.deploy("lender", `${wasm}/loan_window.wasm`, { token, window_fund: fund });
      const kiosk: any = world.deploy("kiosk", "kiosk.wasm", { token, flaw: "none" });
      const receiver = world.mockBorrower("receiver", { lender, callback: "on_loan", arity: 3, tokens: [token] });
      fund.deposit({ from: alice, amount: 10n ** 9n });
      const steps = [
        () => lender.flash_loan({ receiver, amount: 5000n }),
        () => ({ fund, kiosk })[target].deposit({ from: alice, amount: 5000n }),
      ];
      const next = world.ghost(0);
      context.configure({ auth: "mock", steps: steps.length, advance: advance.fixed(1) });
      steps.forEach((step, at) => {
        const call = () => (next.value++, step());
        context.handler(`step ${at}`, { actors: alice, when: () => next.value === at, call });
      });
      valueChecks(context, { contracts: [fund, lender, kiosk], actors: [alice, bob], tokens: token });
    },
    { cases: 1, guide: false },
  );
  return { ...report, invariant: report.invariants.find(({ name }) => name === "no_profit_during_a_loan") };
}

test("shares that are cheap during a loan are a finding, whose exploit shows the call in the callback", () => {
  const { findings } = reportOn("fund");
  assert.deepEqual(
    findings.map(({ violation }) => violation.source),
    ["no_profit_during_a_loan"],
  );
  const calls = (findings[0].exploits?.[0].actions ?? []).flatMap((action) =>
    action.kind === "call" ? action.call.text : [],
  );
  assert.match(calls.join("\n"), /call_during_loan\(.*"deposit", args: \[\{Address: "\w+"\}, \{i128: \d+n\}\]/);
});

test("a deposit that is worth the same during a loan holds", () => {
  const { findings, warnings, invariant } = reportOn("kiosk");
  assert.deepEqual([findings, warnings], [[], []]);
  assert.equal(invariant?.checks, 1);
});
