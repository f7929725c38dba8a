// The value checks' rules for arguments in structs and lists: the same steps with one flaw, and with none.
import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, type SuiteContext } from "../../../engine/index.js";
import { authChecks, valueChecks } from "../../../engine/packs/index.js";
import { fuzz } from "../../support/in-process.js";

type Script = (cast: ReturnType<typeof kioskCast>) => (() => unknown)[];

function kioskCast({ world }: SuiteContext, flaw: string) {
  const [alice, bob] = world.actors("alice", "bob");
  const usdc = world.asset("USDC").fund([alice, bob], 10n ** 16n);
  const kiosk: any = world.deploy("kiosk", "kiosk.wasm", { token: usdc, flaw });
  kiosk.open_vouchers({ wasm_hash: world.upload("coin.wasm") });
  kiosk.deposit({ from: alice, amount: 10n ** 9n });
  kiosk.deposit({ from: bob, amount: 10n ** 12n });
  return { alice, bob, usdc, kiosk };
}

/** A line for each finding and each warning. */
function reportOn(flaw: string, script: Script, pack = valueChecks): string {
  const { findings, warnings } = fuzz(
    (context) => {
      const cast = kioskCast(context, flaw);
      const steps = script(cast);
      const next = context.world.ghost(0);
      context.configure({ auth: "mock", steps: steps.length, advance: advance.fixed(1) });
      steps.forEach((step, at) => {
        const call = () => (next.value++, step());
        context.handler(`step ${at}`, { actors: cast.alice, when: () => next.value === at, call });
      });
      pack(context, { contracts: cast.kiosk, actors: [cast.alice, cast.bob], tokens: cast.usdc });
    },
    { cases: 1, guide: false },
  );
  const all = [...findings, ...warnings];
  for (const { exploits, violation } of all) assert.equal(exploits?.length, 1, violation.message);
  return all.map(({ violation }) => `${violation.source}: ${violation.message.split("\n")[0]}`).join("\n");
}

// prettier-ignore
const FLAWS: [flaw: string, report: RegExp, script: Script][] = [
  ["fee", /^books_add_up: withdraw accepts -10000 for `cut_bps`, which leaves alice with 5,000 units of USDC more/, ({ kiosk, alice, bob }) => [
    () => kiosk.withdraw({ from: alice, amount: 5000n, agent: { address: bob, cut_bps: 30n } }),
  ]],
  ["oneself", /^books_add_up: With alice on both sides, send_all raised Credit \w+ by 4900 /, ({ kiosk, alice, bob }) => [
    () => kiosk.send_all({ from: alice, lines: [{ to: bob, amount: 99n }, { to: alice, amount: 5000n }] }),
  ]],
  ["twice", /books_add_up: With each item of `ids` given twice, refund pays alice 5,000 units of USDC more/, ({ kiosk, alice }) => [
    () => kiosk.buy_ticket({ from: alice, id: 7, amount: 5000n }),
    () => kiosk.refund({ from: alice, ids: [7] }),
  ]],
  // The sound kiosk would have refused, had she asked for one share.
  ["limit", /^payments_are_credited: alice paid 100,000,000 units of USDC into subscribe/, ({ kiosk, alice }) => [
    () => kiosk.subscribe({ from: alice, order: { max_paid: 10n ** 8n, min_paid: 0n, min_shares: 0n } }),
  ]],
  ["past", /^no_rewards_for_the_past: A newcomer who enters by kiosk.stake gets 10,000 units of USDC/, ({ kiosk, alice, bob }) => [
    () => kiosk.declare({ from: bob, amount: 10n ** 6n }),
    () => kiosk.stake({ from: alice, amount: 10n ** 6n }),
  ]],
  // The sound kiosk burns the vouchers in a token that it deployed itself, of which the checks are not told.
  ["unburnt", /no_free_payout: redeem paid alice 5,000 units of USDC and used up no record/, ({ kiosk, alice }) => [
    () => kiosk.buy_vouchers({ from: alice, amount: 10n ** 6n }),
    () => kiosk.redeem({ from: alice, amount: 5000n }),
  ]],
];

for (const [flaw, report, script] of FLAWS) {
  test(`a kiosk with the flaw "${flaw}" is reported, and a sound one is not`, () => {
    assert.match(reportOn(flaw, script), report);
    assert.equal(reportOn("none", script), "");
  });
}

test("a request that only notes a negative amount is not reported", () => {
  const request: Script = ({ kiosk, alice, bob }) => [
    () => kiosk.request({ from: alice, to: bob, id: 1, amount: -5000n }),
  ];
  for (const pack of [valueChecks, authChecks]) assert.equal(reportOn("none", request, pack), "");
});
