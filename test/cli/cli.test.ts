import assert from "node:assert/strict";
import { test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import type { Report } from "../../engine/index.js";
import { built, labSuite, project, startSquall, withoutTiming } from "../support/project.js";

const PAYING = labSuite(`
  configure({ advance: advance.fixed(34560), cases: 8, steps: 3 });
  const usdc = world.asset("USDC").fund(users, 2n ** 60n);
  handler("pay", {
    actors: users,
    when: () => world.now.ledger >= 35560,
    args: () => fc.record({ from: fc.constant(users[0].address), amount: fc.constant(2n ** 53n) }),
    call: (_, args) => lab.pay({ asset: usdc, ...args }),
  });
  invariant("empty", () => usdc.balance({ id: lab }) === 0n);
  invariant("other", () => lab.total() >= 0n);
  watch("held", () => usdc.balance({ id: lab }), { limit: 0n });`);

const holding = (name: string) =>
  labSuite(
    'handler("add", { actors: users, call: () => lab.add({ amount: 1n }) }); invariant("i", () => lab.total() > -1n);',
    name,
  );

test("a run prints the finding, its reads, the tables and the command that repeats it", async (t) => {
  const { status, stdout, stderr } = await project(t, { "my pay.squall.ts": PAYING }).squall("run", "--seed", "5");
  assert.equal(status, 1);
  assert.match(stderr, /^Saved lab\.empty\.\w{8}\.squall\n$/);
  assert.equal(
    // The counts of blocks are the compiler's.
    stdout
      .replace(/ \(\d.* workers?, native sandbox\)/, "")
      .replace(/\d+ of \d+( blocks reached).*\n( {2}.*\n)+/, "N of M$1\n"),
    `lab  my pay.squall.ts, seed 5, strict auth, mainnet TTLs

✗ invariant "empty"  my pay.squall.ts:13
  returned false

  Found in case 0 after 3 steps, and shrunk to 1:
    > 0  alice  pay(from: alice, amount: 9007199254740992n)  +34,560 ledgers (2 days)  success  my pay.squall.ts:11

  The invariant read:
    USDC.balance(id: lab)  = 9007199254740992n

  handler  calls  succeeded       did not  why
  pay         24         13  54%       11  unauthorized (lab.pay)

lab.wasm: N of M blocks reached
The search had stopped finding new ground: its last 7 cases reached no new code.

  invariant  status    checks
  empty      violated      15
  other      held          25

violated: 1 finding in 8 cases, 24 steps
Repeat with: squall run 'my pay.squall.ts' --seed 5 --cases 8
`,
  );
});

test("squall report prints what the run printed, and exits as it did", async (t) => {
  const { squall } = project(t, { "a.squall.ts": PAYING, "b.squall.ts": holding("fine") });
  const ran = await squall("run", "--cases", "8", "--no-save", "--json", "out/run.json");
  assert.deepEqual(await squall("report", "out/run.json"), ran);
  assert.match(ran.stdout, /\n✗ "[^"]+" {2}\S+\n2 suites: 1 violated, 1 held\n$/);
});

test("the report fits the schema that ships, and holds each step's evidence", async (t) => {
  const { squall, report } = project(t, { "a.squall.ts": PAYING, "b.squall.ts": holding("fine") });
  const fits = new Ajv2020({ strict: false, validateFormats: false }).compile(
    JSON.parse(built("dist/report.schema.json").toString()),
  );
  await squall("run", "--seed", "5", "--cases", "8", "--json", "all.json");
  await squall("run", "a.squall.ts", "--seed", "5", "--json", "run.json");
  assert.ok(
    Array.isArray(report("all.json")) && fits(report("all.json")) && fits(report()),
    JSON.stringify(fits.errors),
  );
  assert.ok(!fits({ ...report(), findings: [{}] }));

  const { findings, outcome, addresses, wasm, setup } = report();
  const [step] = findings[0].log.steps;
  const named = (strkey: string | null) => addresses[strkey ?? ""];
  assert.deepEqual(outcome, { status: "violated", ...findings[0] });
  assert.deepEqual(
    [step.args.amount, step.watches, findings[0].starting_watches],
    ["9007199254740992", { held: "9007199254740992" }, { held: 0 }],
  );
  const [root] = step.calls[0].tree;
  assert.deepEqual(
    [root.function, named(root.calls[0].contract), Object.keys(root.calls[0].args)],
    ["pay", "USDC", ["from", "to", "amount"]],
  );
  assert.deepEqual([named(step.auth[0].signer), step.auth[0].invocation.calls[0].function], ["alice", "transfer"]);
  assert.deepEqual([step.events[0].name, named(step.events[0].fields.to as string)], ["Transfer", "lab"]);
  assert.deepEqual(
    step.storage.map((it) => [it.kind, named(it.owner), it.before === null]),
    [
      ["trustline", "alice", false],
      ["persistent", "USDC", true],
    ],
  );
  assert.deepEqual([step.resources.write_entries, step.resources.instructions > 100_000], [2, true]);
  assert.deepEqual(
    wasm.map(({ file }) => file),
    ["lab.wasm"],
  );
  assert.deepEqual(
    setup.actions.map((action) => (action.kind === "call" ? action.call.function : action.kind)).join(" "),
    "account account account account upload __constructor account (create) trustline mint trustline mint",
  );
});

test("exit statuses are 0 for held and 3 for inconclusive, and flags override configure", async (t) => {
  const guarded = labSuite(`
    configure({ cases: 3, steps: 2, auth: "strict", seed: 9 });
    handler("admin", { actors: users, call: () => lab.admin_add({ amount: 1n }) });
    invariant("i", () => lab.total() >= 0n);`);
  const { squall, report } = project(t, { "a.squall.ts": guarded });
  const facts = ({ seed, cases_run, steps_run, settings }: Report) => [seed, cases_run, steps_run, settings.auth];
  const strict = await squall("run", "--json", "run.json");
  assert.deepEqual([strict.status, ...facts(report())], [3, 9, 3, 6, "strict"]);
  assert.match(
    strict.stdout,
    /! a\.squall\.ts:6: handler "admin" never succeeded in 6 calls: unauthorized \(lab\.admin_add\) ×6/,
  );
  const mock = await squall(
    "run",
    "--auth",
    "mock",
    "--cases",
    "4",
    "--steps",
    "5..=5",
    "--seed",
    "0",
    "--json",
    "run.json",
  );
  assert.deepEqual([mock.status, ...facts(report())], [0, 0, 4, 20, "mock"]);
});

test("--only takes several names, or ids with commas, and refuses one that is not there", async (t) => {
  const names = ["U1 first", "U10 second", "S7 third", "one, two"];
  const invariants = names.map((name) => `invariant("${name}", () => lab.total() >= 0n);`).join("\n");
  const { squall, report } = project(t, {
    "a.squall.ts": labSuite(`handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });\n${invariants}`),
  });
  const held = () => report().invariants.flatMap(({ name, status }) => (status === "held" ? name : []));
  await squall("run", "--cases", "2", "--only", "u1,S7", "--only", "one, two", "--json", "run.json");
  assert.deepEqual(held(), ["U1 first", "S7 third", "one, two"]);
  await squall(...report().repeat.slice(1), "--json", "run.json");
  assert.deepEqual(held(), ["U1 first", "S7 third", "one, two"]);
  const { status, stderr } = await squall("run", "--cases", "2", "--only", "U1", "--only", "U2");
  assert.deepEqual([status, /there is no invariant "U2"/.test(stderr)], [2, true]);
});

test("--suite and --only choose what runs, and each run draws a fresh seed", async (t) => {
  const { squall, report } = project(t, { "a.squall.ts": PAYING, "b.squall.ts": holding("fine") });
  assert.equal((await squall("run", "--suite", "fine", "--cases", "2", "--json", "fine.json")).status, 0);
  assert.equal((await squall("run", "--only", "other", "--json", "run.json")).status, 0);
  assert.deepEqual(
    report().invariants.map(({ status }) => status),
    ["skipped", "held"],
  );
  assert.notEqual(report().seed, report("fine.json").seed);
});

test("a suite's text cannot drive the terminal, and its printing stays off stdout", async (t) => {
  const hostile = labSuite(
    `
    console.log("chatter");
    handler("a\\u001b[2Jb\\nheld", { actors: users, call() { throw new Error("\\u001b]0;title\\u0007\\u202e"); } });`,
    "$(touch x)'",
  );
  const { folder } = project(t, { "a.squall.ts": hostile + holding("fine").replace(/^import.*/, "") });
  const { stdout, stderr } = await startSquall(folder, ["run", "--cases", "1", "--workers", "1"], { FORCE_COLOR: "1" })
    .finished;
  assert.doesNotMatch(stdout, /[^\P{C}\n]|^held"|chatter/mu);
  assert.match(stdout, /a\\u001b\[2Jb\\nheld/);
  assert.match(stdout, /--suite '\$\(touch x\)'"'"/);
  assert.match(stderr, /chatter/);
});

test("a suite gives the same report however it was saved, and may import helpers", async (t) => {
  const helper = 'import { amount } from "squall-fuzz"; export const most = 5n, few = () => amount(1n, most);';
  const source = `import { few } from "./helpers/few.js"; enum Limit { Most = 7 } await 0;\n${labSuite(`
    handler("add", { actors: users, args: () => fc.record({ amount: few() }), call: (_, args) => lab.add(args) });
    world.upload(new URL("./lab.wasm", import.meta.url));
    invariant("import.meta", (): boolean => lab.total() < Limit.Most);`)}`;
  const variants = [
    { "a.squall.ts": source, "helpers/few.ts": helper },
    { "a.squall.ts": `\ufeff${source.replaceAll("\n", "\r\n")}`, "helpers/few.ts": helper },
    { "a.squall.ts": source, "helpers/few.js": helper, "package.json": '{ "type": "module" }' },
    { "a.squall.ts": source, "helpers/few.js": helper, "package.json": '{ "type": "commonjs" }' },
  ];
  const reports = [];
  for (const files of variants) {
    const { squall, report } = project(t, files);
    const { status, stderr } = await squall(
      "run",
      "--seed",
      "1",
      "--cases",
      "8",
      "--workers",
      "1",
      "--json",
      "run.json",
    );
    assert.equal(status, 1, stderr);
    reports.push(withoutTiming(report()));
  }
  for (const report of reports) assert.deepEqual(report, reports[0]);
  assert.deepEqual([reports[0].invariants[0].name, reports[0].invariants[0].location?.line], ["import.meta", 8]);
});
