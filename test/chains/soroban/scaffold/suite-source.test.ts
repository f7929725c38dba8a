// What the suite of a plan makes of its starts, and of what the learner knows of each function.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { sorobanScaffolder } from "../../../../engine/chains/soroban/scaffold/scaffolder.js";
import { GENESIS } from "../../../../engine/chains/soroban/network.js";
import { EMPTY_PLAN, type PlannedStep, referenceTo, type SetupPlan } from "../../../../engine/contract/set-up-plan.js";
import { loadGenerated } from "../../../../engine/run/loader.js";
import { generatedSource } from "../../../../engine/run/no-suite/generated-source.js";
import { barest } from "../../../../engine/run/repro/planless/barest.js";
import { printPlan } from "../../../../engine/repro/print-plan.js";
import { build, fuzz } from "../../../support/in-process.js";
import { ROOT } from "../../../support/project.js";

const [file, ...others] = ["comet_factory", "comet"].map((name) => join(ROOT, `bench/published/${name}.wasm`));
const [alice, admin, usdc, eurc] = ["alice", "admin", "USDC", "EURC"].map((name) => referenceTo(name));
const NO_USAGE = { signingParameters: [], signingAdmins: [], tokenParameters: [] };

const newPool = (salt: number) => ({
  contract: "comet_factory",
  function: "new_c_pool",
  args: {
    salt: Buffer.alloc(32, salt),
    controller: admin,
    tokens: [usdc, eurc],
    weights: [5_000_000n, 5_000_000n],
    balances: [10n ** 9n, 10n ** 9n],
    swap_fee: 30n,
  },
});

const PLAN: SetupPlan = {
  ...EMPTY_PLAN,
  actors: [
    { name: "alice", isAdmin: false },
    { name: "admin", isAdmin: true },
  ],
  tokens: [{ name: "USDC" }, { name: "EURC" }],
  mocks: [{ kind: "oracle", name: "feed", tokens: ["USDC", "comet"] }],
  actions: [
    ...["USDC", "EURC"].map(
      (token) => ({ kind: "fund", token, holders: ["alice", "admin"], amount: 10n ** 12n }) as const,
    ),
    { kind: "deploy", name: "comet_factory", code: "comet_factory", args: {} },
    {
      kind: "call",
      contract: "comet_factory",
      function: "init",
      args: { pool_wasm_hash: referenceTo("comet", "code") },
      isInitializer: true,
    },
    { kind: "call", ...newPool(1) },
    { kind: "adopt", name: "comet", code: "comet" },
    { kind: "approve", token: "USDC", owners: ["alice"], spender: "comet", amount: 5n },
  ],
  usage: [{ contract: "comet", function: "set_freeze_status", ...NO_USAGE, signingAdmins: ["admin"] }],
};

const sourceOf = (plan: SetupPlan, files = [file, ...others]) =>
  generatedSource(sorobanScaffolder, { kind: "contracts", file: files[0], others: files.slice(1), plan });
const bodyOf = (plan: SetupPlan) => loadGenerated(sourceOf(plan))[0].body as never;

test("starts are steps of the suite's handlers, and those that they share are written once", () => {
  const freeze: PlannedStep = { contract: "comet", function: "set_freeze_status", actor: "alice", args: { val: true } };
  const donate: PlannedStep = {
    contract: "USDC",
    function: "transfer",
    actor: "alice",
    args: { from: alice, to: referenceTo("comet"), amount: GENESIS.timestamp + 60n },
    gap: { ledgers: 2, seconds: 10 },
  };
  const stale: PlannedStep = { contract: "feed", function: "go_stale", actor: "admin", args: { seconds: 60 } };
  const view: PlannedStep = { contract: "comet", function: "get_tokens", actor: "alice", args: {} };
  const starts = [[freeze, donate], [freeze, donate, view, stale], [view], [freeze, stale]];
  const plan = { ...PLAN, starts: starts.map((steps) => ({ name: "frozen", steps })) };
  assert.equal(
    /const afterSet[^]*?\n\n/.exec(sourceOf(plan))?.[0].trim().replaceAll("\n  ", "\n"),
    `const afterSetFreezeStatus = [
  { handler: "comet.set_freeze_status", actor: admin, args: { val: true } },
];
const afterTransferToComet = [
  ...afterSetFreezeStatus,
  { after: 2, handler: "USDC.transfer_to_comet", actor: alice, args: { amount: world.now.timestamp + 60n } },
];
start("frozen", afterTransferToComet);
start("frozen 2", [
  ...afterTransferToComet,
  { handler: "feed.go_stale", actor: admin, args: { seconds: 60 } },
]);
start("frozen 4", [
  ...afterSetFreezeStatus,
  { handler: "feed.go_stale", actor: admin, args: { seconds: 60 } },
]);`,
  );
  const { handlers } = fuzz(bodyOf(plan), { cases: 1 });
  assert.deepEqual(
    handlers.flatMap(({ name, outcomes }) => (outcomes.success > 0 ? `${name} ${outcomes.success}` : [])),
    ["comet.set_freeze_status 3", "USDC.transfer_to_comet 2", "feed.go_stale 2"],
  );
});

test("a start that passes a contract's own code leaves set-up as a repro, which has no starts, finds it", () => {
  const args = { pool_wasm_hash: referenceTo("comet_factory", "code") };
  const steps = [{ contract: "comet_factory", function: "init", actor: "admin", args }];
  const plan = { ...PLAN, starts: [{ name: "again", steps }] };
  assert.match(sourceOf(plan), /pool_wasm_hash: world\.wasmHash\(\w+\)/);
  assert.deepEqual(build(bodyOf(plan)).provenance, build(bodyOf(PLAN)).provenance);
});

test("the tokens of steps are the same whichever file comes first", () => {
  for (const files of [
    [file, ...others],
    [...others, file],
  ])
    assert.match(sourceOf(PLAN, files), /const tokens = \[usdc, eurc, comet\];/);
});

test("a child's initialiser is excused only if the plan says that it is spent", () => {
  const isSpent = (plan: SetupPlan) =>
    build(bodyOf(plan)).suite.handlers.find(({ name }) => name === "comet.init")?.spent;
  const usage = [{ contract: "comet", function: "init", ...NO_USAGE, isSpent: true }];
  assert.deepEqual([isSpent(PLAN), isSpent({ ...PLAN, usage })], [undefined, true]);
});

test("a run that leaves a function unexercised says who alone may call it, and why it is shut", () => {
  const init = { contract: "comet", function: "init" };
  const { doubts } = fuzz(
    bodyOf({
      ...PLAN,
      usage: [
        { ...init, ...NO_USAGE, onlyCaller: "comet_factory" },
        { contract: "comet_factory", function: "new_c_pool", ...NO_USAGE, signingParameters: ["controller"] },
      ],
      // It calls that function of another pool.
      starts: [{ name: "second pool", steps: [{ ...newPool(2), actor: "admin" }] }],
      shut: [{ contract: "comet", function: "gulp", reason: "it wants a key" }],
    }),
    { cases: 1 },
  );
  assert.ok(!doubts.some(({ source }) => source === "new_c_pool"));
  const doubtOf = (handler: string) => doubts.find(({ source }) => source === handler)?.message ?? "";
  assert.match(doubtOf("comet.init"), /\. Only comet_factory may call it/);
  assert.match(doubtOf("comet.gulp"), /\. It is shut: it wants a key$/);
});

test("at its barest a plan keeps a child only for a repro that means it", () => {
  const linesOf = (...wanted: string[]) => printPlan(barest(PLAN, wanted)).join("\n");
  assert.doesNotMatch(linesOf(), /\bcomet\b(?!@code)|new_c_pool/);
  assert.match(linesOf("comet"), /new_c_pool.*\nadopt comet from comet\nhandler comet/);
});
