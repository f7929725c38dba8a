// Who must sign: the same steps on a guild that leaves out one signature, and on one that leaves out none.
import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, type SuiteContext } from "../../../engine/index.js";
import { authChecks } from "../../../engine/packs/index.js";
import { fuzz } from "../../support/in-process.js";

type Step = [name: string, args: Record<string, unknown>];
type Row = [flaw: string, source: string, message: RegExp, steps: Step[]];

/** In a step's arguments, the name of an actor stands for that actor. Everyone signs, so every step is judged. */
function remarksOn(flaw: string, steps: readonly Step[]): string[] {
  const declare = (context: SuiteContext) => {
    const { world } = context;
    const actors = world.actors("alice", "bob", "carol");
    const usdc = world.asset("USDC").fund(actors, 10n ** 12n);
    const guild = world.deploy("guild", "guild.wasm", { token: usdc, flaw });
    const next = world.ghost(0);
    context.configure({ auth: "mock", steps: steps.length, advance: advance.fixed(1) });
    steps.forEach(([name, args], at) => {
      const fields = Object.entries(args).map(([key, value]) => [key, actors.find((it) => it.name === value) ?? value]);
      const call = () => (next.value++, guild[name](Object.fromEntries(fields)));
      context.handler(`step ${at}`, { actors: actors[0], when: () => next.value === at, call });
    });
    authChecks(context, { contracts: guild, actors, tokens: usdc });
  };
  const { findings, warnings } = fuzz(declare, { cases: 1, guide: false });
  return [...findings, ...warnings].map(({ violation, exploits }) => {
    assert.equal(exploits?.length, 1, violation.message);
    return `${violation.source}${violation.warning ? "?" : ""}: ${violation.message.split("\n")[0]}`;
  });
}

const deposit = (holder: string, amount = 9000n): Step => ["deposit", { from: holder, holder, amount }];
const OFFER: Step = ["offer", { maker: "alice", referee: "bob", id: 7, label: 40 }];
const PROMISE: Step = ["promise", { payer: "alice", payee: "bob", amount: 9000n }];
const SIGNER = "changes_need_their_signer";
const ASSETS = "assets_need_their_owner";

// A question mark is a warning.
// prettier-ignore
const FLAWS: Row[] = [
  ["rule", SIGNER, /checks that `referee` is bob, and never asks bob to sign.* paid alice 5,000 units/, [OFFER, ["rule", { referee: "bob", id: 7 }]]],
  ["pick", SIGNER, /moved Tally true, and alice can no longer choose otherwise/, [["pick", { member: "alice", side: true }]]],
  ["endorse", SIGNER, /in alice's name, with nobody's signature. It moved Approvals/, [["endorse", { member: "alice" }]]],
  ["name_wallet", SIGNER, /withdraw\(.*\) would have paid alice 9,000 units of USDC, and now pays them 0/, [deposit("alice"), ["name_wallet", { holder: "alice", wallet: "bob" }]]],
  ["pledge", SIGNER, /lets anyone add to Debt .* and now pays them 5,000 units/, [deposit("alice"), ["pledge", { holder: "alice", amount: 4000n }]]],
  ["relabel", SIGNER, /alice had to sign the one earlier call that wrote its record \(offer\). What alice chose is lost/, [OFFER, ["relabel", { id: 7, label: 50 }]]],
  ["announce", SIGNER, /lets anyone choose Notice.* What alice chose is lost/, [["take_office", { steward: "alice", notice: 40 }], ["announce", { notice: 50 }]]],
  ["annotate", `${SIGNER}?`, /alice had to sign all 2 earlier calls that wrote its record \(offer, relabel\)/, [OFFER, ["relabel", { id: 7, label: 45 }], ["annotate", { editor: "carol", id: 7, label: 50 }]]],
  ["freeze", SIGNER, /lets anyone change Frozen .* and now is refused/, [deposit("alice"), ["freeze", { holder: "alice" }]]],
  ["hold", `${SIGNER}?`, /lets anyone change Frozen .* and now is refused/, [deposit("alice"), ["hold", { holder: "alice" }]]],
  ["cancel", SIGNER, /lets anyone remove Offer 7/, [OFFER, ["cancel", { id: 7 }]]],
  ["withdraw_to", ASSETS, /gets 9,000 units of USDC .* out of alice's record/, [deposit("carol", 50_000n), deposit("alice"), ["withdraw_to", { holder: "alice", to: "bob" }]]],
  ["promise", ASSETS, /took no tokens to cover it. collect\(\) would have paid bob 9,000 units/, [PROMISE, PROMISE]],
];

for (const [flaw, source, message, steps] of FLAWS) {
  test(`a guild with the flaw "${flaw}" is reported, and a sound one is not`, () => {
    const remarks = remarksOn(flaw, steps);
    assert.match(remarks.find((remark) => remark.startsWith(`${source}:`)) ?? remarks.join("\n"), message);
    assert.ok(
      remarks.some((remark) => remark.startsWith(`${source}:`)),
      remarks.join("\n"),
    );
    assert.deepEqual(remarksOn("none", steps), []);
  });
}

// prettier-ignore
const OPEN_TO_ALL: Record<string, Step[]> = {
  "a deposit for another": [deposit("alice"), ["deposit", { from: "bob", holder: "alice", amount: 5000n }]],
  "a poke of another's record": [deposit("alice"), ["poke", { holder: "alice" }], ["poke", { holder: "alice" }]],
  "a claim of an amount that pays only its owner": [deposit("alice"), ["claim", { holder: "alice", amount: 4000n }]],
  "a claim of one user's due that leaves too little for another's": [deposit("alice", 3000n), deposit("bob", 3000n), ["claim_bonus", { holder: "alice" }]],
  "a claim that compares its owner, and pays only them": [OFFER, ["claim_back", { maker: "alice", id: 7 }]],
  "a keeper's cancellation of what has run out": [OFFER, ["cancel_stale", { id: 7 }]],
  "a counter of 1 that meets an argument of 1": [["tick", { hint: 1 }]],
};

for (const [what, steps] of Object.entries(OPEN_TO_ALL))
  test(`nothing is said of ${what}`, () => assert.deepEqual(remarksOn("none", steps), []));

test("a second initialisation is not reported again as a lowered record", () => {
  const steps = [8000n, 4000n].map((amount): Step => ["initialize", { holder: "alice", amount }]);
  assert.deepEqual(
    remarksOn("initialize", steps).map((remark) => remark.split(":")[0]),
    ["initializes_once"],
  );
});
