// The same steps on a contract that leaves out one `require_auth`, and on one that leaves out none.
import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, type SuiteContext } from "../../../engine/index.js";
import { authChecks } from "../../../engine/packs/index.js";
import { fuzz } from "../../support/in-process.js";

type Step = [name: string, args: Record<string, unknown>];

/** In a step's arguments, the name of an actor stands for that actor. Everyone signs, so every step is judged. */
function findingsOn(flaw: string, steps: readonly Step[]): string[] {
  const declare = (context: SuiteContext) => {
    const { world } = context;
    const actors = world.actors("owner", "alice", "bob");
    const [owner] = actors;
    const token = world.asset("USDC").fund(actors, 10n ** 12n);
    const chancery = world.deploy("chancery", "chancery.wasm", { owner, token, flaw });
    const other = world.deploy("other", "chancery.wasm", { owner, token, flaw: "none" });
    const next = world.ghost(0);
    context.configure({ auth: "mock", steps: steps.length, advance: advance.fixed(1) });
    steps.forEach(([name, args], at) => {
      const fields = Object.entries(args).map(([key, value]) => [
        key,
        value === "other" ? other : (actors.find((it) => it.name === value) ?? value),
      ]);
      const call = () => (next.value++, chancery[name](Object.fromEntries(fields)));
      context.handler(`step ${at}`, { actors: owner, when: () => next.value === at, call });
    });
    authChecks(context, { contracts: [chancery, other], actors, admins: owner, tokens: token });
  };
  return fuzz(declare, { cases: 1, guide: false }).findings.map(({ violation, exploits }) => {
    assert.equal(exploits?.length, 1, violation.message);
    return `${violation.source}: ${violation.message.split("\n")[0]}`;
  });
}

const ADD: Step = ["add_operator", { account: "alice" }];
const OFFER: Step = ["transfer_ownership", { heir: "alice" }];
const BUY: Step = ["buy", { from: "alice", to: "alice", amount: 9000n }];

// prettier-ignore
const FLAWS: [RegExp, ...Step[]][] = [
  [/^settings_need_an_admin: pause changed the contract for everyone/, ["pause", {}]],
  [/^settings_need_an_admin: add_operator lets anyone/, ADD],
  [/^settings_need_an_admin: remove_operator lets anyone clear Operator/, ADD, ["remove_operator", { account: "alice" }]],
  [/^settings_need_an_admin: set_trusted_chain lets anyone set Chain ether/, ["set_trusted_chain", { chain: "ether" }]],
  [/^settings_need_an_admin: migrate changed the contract for everyone by arguments/, ["migrate", { steps: 40 }]],
  [/^settings_need_an_admin: transfer_ownership lets anyone choose what is stored in Heir/, OFFER],
  [/^changes_need_their_signer: accept_ownership made Owner alice.* never had to accept/, OFFER, ["accept_ownership", {}]],
  [/^changes_need_their_signer: delegate lets anyone choose Delegate/, ["delegate", { account: "alice", delegatee: "bob" }]],
  [/^changes_need_their_signer: send_text takes `caller` to be alice.* emitted Sent in their name/, ["send_text", { caller: "alice", text: "pay" }]],
  [/^changes_need_their_signer: claim acts on what is alice's, and lets anyone choose `to`/, ["claim", { from: "alice", to: "bob" }]],
  [/^settings_need_an_admin: unpause changed the contract for everyone/, ["unpause", {}]],
  [/^changes_need_their_signer: borrow acts on what is alice's, and lets anyone choose `amount`/, ["borrow", { from: "alice", amount: 9000n }]],
  [/^signatures_cover_their_call: bridge never asks alice .* only for USDC.burn/, ["bridge", { from: "alice", amount: 9000n, text: "to" }]],
  [/^signatures_cover_their_call: route never asks alice .* only for other.buy/, ["route", { from: "alice", through: "other", amount: 9000n }]],
  [/^signatures_cover_their_call: buy never asks alice to sign for it. alice signs only for USDC.transfer/, BUY],
  [/^assets_need_their_owner: sell lowered a record of alice's.* choice of 4000/, BUY, ["sell", { holder: "alice", amount: 4000n }]],
];

for (const [message, ...steps] of FLAWS) {
  const [flaw] = steps[steps.length - 1];
  test(`${flaw} is a finding without its auth check, and none with it`, () => {
    const findings = findingsOn(flaw, steps);
    assert.ok(
      findings.some((it) => message.test(it)),
      findings.join("\n"),
    );
    assert.deepEqual(findingsOn("none", steps), []);
  });
}

test("an open list, and a transfer that is only passed on, are no findings", () => {
  assert.deepEqual(
    findingsOn("none", [
      ["add_tag", { tag: "new" }],
      ["forward", { from: "alice", to: "bob", amount: 9000n }],
    ]),
    [],
  );
});
