// A plan that is run, and the same plan printed as a suite, must leave the same ledger.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import type { SorobanChain } from "../../../engine/chains/soroban/chain.js";
import { sorobanScaffolder } from "../../../engine/chains/soroban/scaffold/scaffolder.js";
import { SorobanScratchLedger } from "../../../engine/chains/soroban/scratch/scratch-ledger.js";
import { EMPTY_PLAN, type PlanAction, referenceTo, type SetupPlan } from "../../../engine/contract/set-up-plan.js";
import { nameCodeFiles } from "../../../engine/contract/usual-names.js";
import { namesIn, PlanRunner, renamed, withActor } from "../../../engine/infer/set-up/index.js";
import { parseRepro } from "../../../engine/repro/parse.js";
import { printPlan } from "../../../engine/repro/print-plan.js";
import { planOf } from "../../../engine/repro/read-plan.js";
import { loadGenerated } from "../../../engine/run/loader.js";
import { generatedSource } from "../../../engine/run/no-suite/generated-source.js";
import { build } from "../../support/in-process.js";
import { ROOT } from "../../support/project.js";

const wasm = (...paths: string[]) => paths.map((path) => join(ROOT, `${path}.wasm`));

function run(files: string[], plan: SetupPlan) {
  const ledger = new SorobanScratchLedger(nameCodeFiles(files));
  new PlanRunner(ledger).run(plan);
  return ledger;
}

function printed([file, ...others]: string[], plan: SetupPlan) {
  const [{ body }] = loadGenerated(generatedSource(sorobanScaffolder, { kind: "contracts", file, others, plan }));
  return build(body as never, { guide: false });
}

const ledgerOf = ({ now, sandbox }: SorobanChain) => [
  now,
  sandbox.entries(false).map(({ entry, liveUntil }) => `${entry?.toString("base64")} ${liveUntil}`),
];

const [admin, usdc, eurc] = ["admin", "USDC", "EURC"].map((name) => referenceTo(name));
const ACTORS = [
  { name: "alice", isAdmin: false },
  { name: "admin", isAdmin: true },
];

const newPool = (salt: number, signers: string[]): PlanAction => ({
  kind: "call",
  contract: "factory",
  function: "new_c_pool",
  args: {
    salt: Buffer.from(Array.from({ length: 32 }, (_, at) => at + salt)),
    controller: admin,
    tokens: [usdc, eurc],
    weights: [5_000_000n, 5_000_000n],
    balances: [10n ** 9n, 10n ** 9n],
    swap_fee: 30n,
  },
  signers,
});

const NO_USAGE = { signingParameters: [], signingAdmins: [], tokenParameters: [] };
const FACTORY_FILES = wasm("bench/published/comet_factory", "bench/published/comet");
const FACTORY: SetupPlan = {
  ...EMPTY_PLAN,
  actors: ACTORS,
  tokens: [{ name: "USDC" }, { name: "EURC" }],
  actions: [
    { kind: "fund", token: "USDC", holders: ["alice", "admin"], amount: 10n ** 12n },
    { kind: "fund", token: "EURC", holders: ["admin"], amount: 10n ** 12n },
    { kind: "deploy", name: "factory", code: "comet_factory", args: {} },
    { kind: "wait", gap: { ledgers: 100, seconds: 777 } },
    {
      kind: "call",
      contract: "factory",
      function: "init",
      args: { pool_wasm_hash: referenceTo("comet", "code") },
      isInitializer: true,
    },
    newPool(1, ["admin"]),
    { kind: "adopt", name: "pool", code: "comet" },
    { kind: "approve", token: "USDC", owners: ["alice"], spender: "pool", amount: 5n, ledgers: 50 },
    { kind: "approve", token: "EURC", owners: ["admin"], spender: "pool", amount: 6n },
    { kind: "call", contract: "pool", function: "set_freeze_status", args: { val: true }, signers: ["admin"] },
  ],
  usage: [
    { contract: "pool", function: "join_pool", signingParameters: ["user"], signingAdmins: [], tokenParameters: [] },
    { contract: "pool", function: "init", ...NO_USAGE, isSpent: true, changesState: true, onlyCaller: "factory" },
  ],
};

const ODDMENT_FILES = wasm(
  "test/contracts/nursery",
  "test/contracts/picky",
  "examples/token/token",
  "test/contracts/lab",
);
const ODDMENTS: SetupPlan = {
  ...EMPTY_PLAN,
  actors: ACTORS,
  tokens: [{ name: "USDC" }],
  standIns: [{ name: "oracle", answers: { price: { arity: 1, returns: { asset: usdc, at: "now", n: { u64: 5n } } } } }],
  blanks: [
    { name: "first", arities: { start: 0 } },
    { name: "second", arities: { start: 2 } },
  ],
  actions: [
    {
      kind: "deploy",
      name: "picky",
      code: "picky",
      args: { admin, terms: { limit: 1, code: 1 }, rounds: 1 },
      stuck: { refusal: "it trapped", advice: "Try another code" },
    },
    { kind: "deploy", name: "coin", code: "token", args: { admin } },
    { kind: "fund", token: "coin", holders: ["alice", "nursery"], amount: 7n },
    { kind: "wait", gap: { ledgers: 10, seconds: 50 } },
    {
      kind: "deploy",
      name: "nursery",
      code: "nursery",
      args: { first_code: referenceTo("first", "blank"), second_code: referenceTo("second", "blank") },
    },
    { kind: "call", contract: "nursery", function: "holding", args: { token: referenceTo("coin") } },
    { kind: "deploy", name: "lab", code: "lab", args: { admin: referenceTo("oracle") } },
    {
      kind: "call",
      contract: "lab",
      function: "upgrade",
      args: { code: referenceTo("alice", "public_key") },
      stuck: { refusal: "there is no such code", advice: "Give it" },
    },
  ],
  usage: [],
};

const LENDER_FILES = wasm("examples/token/token", "test/contracts/lab");
const MOCKS: SetupPlan = {
  ...EMPTY_PLAN,
  actors: ACTORS,
  tokens: [{ name: "USDC" }, { name: "EURC" }],
  mocks: [
    { kind: "oracle", name: "feed", tokens: ["USDC", "token"] },
    { kind: "borrower", name: "taker", lender: "lab", callback: "on_loan", arity: 2, returns: usdc, tokens: ["EURC"] },
  ],
  actions: [
    { kind: "wait", gap: { ledgers: 3, seconds: 15 } },
    { kind: "deploy", name: "token", code: "token", args: { admin: referenceTo("feed") } },
    { kind: "deploy", name: "lab", code: "lab", args: { admin } },
    { kind: "call", contract: "taker", function: "track", args: { token: referenceTo("token") } },
    ...["USDC", "EURC"].flatMap((token) =>
      ["token", "lab"].map((spender): PlanAction => ({
        kind: "approve",
        token,
        owners: ["alice"],
        spender,
        amount: 5n,
      })),
    ),
    { kind: "approve", token: "USDC", owners: ["alice"], spender: "taker", amount: 5n },
  ],
};

for (const [story, files, plan] of [
  ["mocks and many allowances", LENDER_FILES, MOCKS],
  ["a factory's pool, with signers, allowances and a wait", FACTORY_FILES, FACTORY],
  ["stand-ins, blank code, a token's own mint and stuck calls", ODDMENT_FILES, ODDMENTS],
] as const) {
  test(`running, printing and saving agree on ${story}`, () => {
    const expected = ledgerOf(run(files, plan).chain);
    assert.deepEqual(ledgerOf(printed(files, plan).chain), expected);
    const shorter = { ...plan, actions: plan.actions.filter(({ kind }) => kind !== "wait") };
    assert.notDeepEqual(ledgerOf(run(files, shorter).chain), expected);
    const saved = parseRepro(['squall 2\nsuite s from "s.wasm"', ...printPlan(plan)].join("\nsetup "));
    assert.deepEqual([saved.problems, planOf(saved)], [[], { plan, problems: [] }]);
    assert.deepEqual(printPlan(structuredClone(plan)), printPlan(plan));
  });
}

test("a contract that is adopted by its address has a name, handlers and checks", () => {
  const address = run(FACTORY_FILES, FACTORY).addressOf("pool");
  const plan = { ...FACTORY, actions: FACTORY.actions.map((it) => (it.kind === "adopt" ? { ...it, address } : it)) };
  const { suite, chain, provenance } = printed(FACTORY_FILES, plan);
  assert.deepEqual(ledgerOf(chain), ledgerOf(run(FACTORY_FILES, plan).chain));
  assert.equal(provenance.addresses[address], "pool");
  const handlers = suite.handlers.map(({ name }) => name);
  for (const name of ["new_c_pool", "pool.join_pool", "USDC.transfer_to_pool"])
    assert.ok(handlers.includes(name), name);
  // Of the two contracts only the pool is a token.
  assert.ok(suite.invariants.some(({ name }) => name === "token_balances"));
});

test("contracts of one code are adopted in the order of their calls, and the first may be the main one", () => {
  const files = FACTORY_FILES.toReversed();
  const adopt = (name: string): PlanAction => ({ kind: "adopt", name, code: "comet" });
  const addressesAfter = (...actions: PlanAction[]) => {
    const plan = { ...FACTORY, actions: [...FACTORY.actions.slice(0, 5), ...actions], usage: [] };
    const ledger = run(files, plan);
    const { chain, suite } = printed(files, plan);
    assert.ok(["join_pool", "two.join_pool"].every((name) => suite.handlers.some((it) => it.name === name)));
    const addresses = ["one", "two"].map((name) => ledger.addressOf(name));
    assert.deepEqual([chain.directory.addressOf("one"), chain.directory.addressOf("two")], addresses);
    return addresses;
  };
  const first = newPool(1, ["admin"]);
  const second = newPool(2, ["admin"]);
  const inTurn = addressesAfter(first, adopt("one"), second, adopt("two"));
  assert.deepEqual(addressesAfter(first, second, adopt("one"), adopt("two")), inTurn);
  assert.deepEqual(addressesAfter(second, first, adopt("one"), adopt("two")), inTurn.toReversed());
});

test("with nothing to adopt, both say why", () => {
  const adopt: PlanAction = { kind: "adopt", name: "other", code: "comet" };
  const after = (count: number) => ({ ...FACTORY, actions: [...FACTORY.actions.slice(0, count), adopt], usage: [] });
  for (const way of [run, printed]) {
    assert.throws(() => way(FACTORY_FILES, after(5)), /no call of set-up has created a contract from \S*comet/);
    assert.throws(() => way(FACTORY_FILES, after(7)), /already has a name: pool/);
  }
});

test("a call that its signers cannot authorise is refused by both", () => {
  const plan = { ...FACTORY, actions: [...FACTORY.actions.slice(0, 5), newPool(1, ["alice"])] };
  for (const way of [run, printed]) assert.throws(() => way(FACTORY_FILES, plan), /needs the signature of admin/);
});

test("renaming reaches every use of a name, and moves aside what had the new one", () => {
  const plan = renamed(FACTORY, new Map(Object.entries({ admin: "alice", pool: "market", USDC: "EURC" })));
  assert.deepEqual(namesIn(plan), ["alice_", "alice", "EURC", "EURC_", "factory", "market"]);
  assert.doesNotMatch(printPlan(plan).join("\n"), /\b(pool|USDC)\b|[[ ]admin[,\]]/);
  assert.deepEqual(ledgerOf(printed(FACTORY_FILES, plan).chain), ledgerOf(run(FACTORY_FILES, plan).chain));
});

test("renaming reaches the mocks and the starts", () => {
  const steps = [{ contract: "feed", function: "recover", actor: "alice", args: { to: usdc } }];
  const names = { feed: "oracle", lab: "bank", USDC: "GOLD", alice: "eve" };
  const plan = renamed({ ...MOCKS, starts: [{ name: "s", steps }] }, new Map(Object.entries(names)));
  assert.doesNotMatch(JSON.stringify([plan.mocks, plan.starts]), /"(feed|lab|USDC|alice)"/);
  assert.equal(printed(LENDER_FILES, plan).suite.starts[0].steps[0].handler.name, "oracle.recover");
});

test("an actor who is added gets what the first user has", () => {
  const lines = printPlan(withActor(FACTORY, { name: "bob", isAdmin: false }));
  assert.deepEqual(
    lines.filter((line) => line.includes("bob")),
    [
      "user bob",
      "fund USDC(to: [alice, bob, admin], amount: 1000000000000n)",
      "approve USDC(from: [alice, bob], spender: pool, amount: 5n, ledgers: 50)",
    ],
  );
});
