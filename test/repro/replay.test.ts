import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { labSuite, project } from "../support/project.js";

const suite = ({ limit = 5, handler = "add", argument = "amount", when = "true", invariant = "small" } = {}) =>
  labSuite(`
    configure({ cases: 8 });
    handler("${handler}", { actors: users, when: () => ${when}, args: () => fc.record({ ${argument}: amount(1n, 9n) }), call: (_, args) => lab.add({ amount: args.${argument} }) });
    handler("capped", { actors: admin, optional: true, call: () => lab.add_capped({ amount: 2n, cap: 1n }) });
    handler("read", { actors: admin, call: () => lab.total() });
    invariant("${invariant}", () => lab.total() < ${limit}n);`);

const HEAD = 'squall 1\nsuite "lab" from "./lab.squall.ts"\n';
const saved = (folder: string) =>
  readdirSync(folder).filter((name) => !["lab.wasm", "lab.squall.ts", "run.json"].includes(name));

test("a finding is saved once, replayed first, and stays as a regression when it is gone", async (t) => {
  const { squall, folder, read, write, report } = project(t, { "lab.squall.ts": suite() });
  assert.equal((await squall("run", "--seed", "1", "--no-save")).status, 1);
  assert.deepEqual(saved(folder), []);

  const first = await squall("run", "--seed", "1");
  const [file] = saved(folder);
  assert.match(first.stderr, new RegExp(`Saved ${file}\n`));
  assert.equal(
    read(file).replace(/"[\da-f]{8}"/g, "…"),
    `${HEAD}with auth: strict, ttl: mainnet\n\nalice add(amount: 5n)\nfound violation small\nfound on code: …, setup: …, handlers: …, invariant: …, steps: …\n`,
  );
  assert.equal((await squall("replay", file)).status, 1);

  // A search too short to find it is violated all the same, and its statistics are its own.
  write("lab.squall.ts", suite().replace("1n, 9n", "1n, 1n"));
  const short = await squall("run", "--seed", "2", "--steps", "1", "--json", "run.json");
  assert.deepEqual(
    [short.status, report().steps_run, report().replays[0].status, report().findings[0].replayed_from],
    [1, 8, "violated", file],
  );
  assert.match(short.stdout, /violated {2}lab\.small[^]*Replayed from/);
  assert.deepEqual(saved(folder), [file]);

  write("lab.squall.ts", suite({ limit: 1000 }));
  assert.equal((await squall("replay", "--confirm")).status, 0);
  const gone = await squall("run", "--seed", "1");
  assert.deepEqual([gone.status, (await squall("replay")).status, saved(folder)], [0, 0, [file]]);
  assert.match(gone.stdout, /passed {4}lab\.small/);
});

test("a saved file that no longer fits is stale, says why, and is neither deleted nor a pass", async (t) => {
  const { squall, folder, write } = project(t, {
    "old.squall": `${HEAD}alice add(amount: 5n)\nfound violation small\n`,
  });
  const changes: [string, number, RegExp][] = [
    [
      suite({ limit: 1000, handler: "adds" }),
      2,
      /old.squall:3:7: the suite has no handler "add". Did you mean "adds"\?/,
    ],
    [
      suite({ limit: 1000, argument: "amounts" }),
      2,
      /old.squall:3:11: handler "add" has no argument "amount". Did you mean "amounts"\?/,
    ],
    [suite({ limit: 1000, invariant: "smaller" }), 2, /old.squall:4:17: the suite has no invariant or handler "small"/],
    [
      suite({ limit: 1000 }).replace('suite("lab"', 'suite("labs"'),
      2,
      /old.squall:2:7: .* has no suite "lab". Did you mean "labs"\?/,
    ],
    [
      suite({ limit: 1000, when: "world.now.ledger > 1000" }),
      3,
      /old.squall:3:1: the `when` of handler "add" is false here/,
    ],
  ];
  for (const [source, status, reason] of changes) {
    write("lab.squall.ts", source);
    const [replayed, run] = await Promise.all([
      squall("replay", "old.squall"),
      squall("run", "--seed", "1", "--workers", "1"),
    ]);
    assert.deepEqual(
      [replayed.status, run.status, saved(folder)],
      [status, 3, ["old.squall"]],
      run.stdout + run.stderr,
    );
    assert.match(replayed.stderr, reason);
    assert.match(run.stdout, reason);
  }
});

test("two runs at once lose nothing, and leave only whole files", async (t) => {
  const { squall, folder, write } = project(t, { "lab.squall.ts": suite() });
  write("two.squall.ts", suite({ invariant: "other" }));
  const runs = await Promise.all(
    ["lab", "lab", "two"].map((name) => squall("run", `${name}.squall.ts`, "--seed", "1", "--workers", "1")),
  );
  assert.deepEqual(
    runs.map(({ status }) => status),
    [1, 1, 1],
  );
  assert.deepEqual(
    saved(folder).map((name) => name.replace(/\.\w{8}\./, ".")),
    ["lab.other.squall", "lab.small.squall", "two.squall.ts"],
  );
  assert.match((await squall("replay", ".")).stdout, /2 repros: 2 violated/);
});

test("a hand-written file may state outcomes, and expect a violation", async (t) => {
  const files = {
    "a-outcomes.squall": "admin capped() -> contract_error OverCap\nalice add(amount: 1n) -> success",
    "b-wrong-outcome.squall": "admin capped() -> contract_error Refused",
    "c-expected.squall": "alice add(amount: 500n)\nexpect violation small",
    "d-not-there.squall": "alice add(amount: 1n)\nexpect violation small",
    "e-mistakes.squall":
      "with auht: real\nalise add(amount: 1)\nbob add(amount: 1)\nbob add()\nbob add(amount: carl)\nwait",
    "f-empty.squall": "",
    "g-under-real.squall": "with auth: real\nalice add(amount: 1n)",
  };
  const { squall, write, read } = project(t, { "lab.squall.ts": suite() });
  for (const [name, body] of Object.entries(files)) write(`cases/${name}`, HEAD.replace("./", "..\\\\") + body);
  const { status, stdout, stderr } = await squall("replay", "cases", "--json", "run.json");
  const reports = JSON.parse(read("run.json"));
  assert.equal(status, 2);
  assert.deepEqual(
    reports.map(({ replays }: any) => replays[0].status),
    ["passed", "violated", "passed", "violated", "stale", "stale", "passed"],
  );
  assert.equal(reports[6].settings.auth, "real");
  assert.match(
    stdout,
    /expected contract_error Refused, but lab.add_capped refused with OverCap[^]*expected a violation of "small", and there was none/,
  );
  assert.deepEqual(
    stderr
      .split("\n")
      .filter((line) => line.includes("e-mistakes"))
      .map((line) => line.replace(/.*\.squall:/, "")),
    [
      '3:6: there is no setting "auht". Did you mean "auth"?',
      '4:1: handler "add" has no actor "alise". Did you mean "alice"?',
      '5:17: "amount" takes a bigint, as in 100n',
      '6:5: handler "add" also takes "amount"',
      '7:17: the suite has no actor or contract "carl". The choices are: admin, alice, bob, lab.',
      "8:5: expected a time such as 90d, or 200 ledgers, and found the end of the line",
    ],
  );
});

test("a report's findings can be replayed, and a file that is not UTF-8 is refused", async (t) => {
  const { squall, write } = project(t, { "lab.squall.ts": suite() });
  await squall("run", "--seed", "1", "--no-save", "--json", "out/run.json");
  assert.equal((await squall("replay", "out/run.json")).status, 1);
  write("wide.squall", Buffer.from(`\ufeff${HEAD}`, "utf16le"));
  const { status, stderr } = await squall("replay", "wide.squall");
  assert.deepEqual([status, stderr], [2, "error: wide.squall cannot be read: it is not UTF-8. Save it as that.\n"]);
});

test("what a file demands survives its report and its export", async (t) => {
  const { squall, read } = project(t, {
    "lab.squall.ts": suite(),
    "a.squall": `${HEAD}wait 1d\nwait 1d\nalice add(amount: 1n)\nadmin capped() -> contract_error Other`,
    "b.squall": `${HEAD}alice add(amount: 1n)\nexpect violation small`,
  });
  for (const name of ["a", "b"]) {
    await squall("replay", `${name}.squall`, "--json", "run.json");
    await squall("export", "run.json", "--out", `${name}2.squall`);
    const again = await Promise.all([squall("replay", "run.json"), squall("replay", `${name}2.squall`)]);
    assert.deepEqual([again[0].status, again[1].status], [1, 1], read(`${name}2.squall`));
  }
  assert.match(read("a2.squall"), /add\(amount: 1n\)\nadmin capped\(\) -> contract_error Other /);

  const before = read("a.squall");
  const { status, stderr } = await squall("export", "b.squall", "--out", "a.squall");
  assert.deepEqual([status, read("a.squall")], [2, before]);
  assert.match(stderr, /a.squall already holds another repro/);
});

test("a mistake in the suite is neither a fix nor an expected violation", async (t) => {
  const source = labSuite(`
    handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
    handler("idle", { actors: users, call: () => undefined });
    handler("capped", { actors: users, call: () => lab.add_capped({ amount: 2n, cap: 1n }) });
    handler("read", { actors: users, call: () => lab.total() });
    handler("typo", { actors: users, call: () => lab.typo() });
    invariant("guarded", ({ step }) => (step?.handler === "add" ? true : undefined));
    invariant("misspelt", () => lab.total() < 2n || lab.totl() < 5n);`);
  const cases = [
    ["alice idle()\nalice add()\nfound violation guarded", "stale"],
    ["alice idle() -> no_call\nalice add()\nfound violation guarded", "passed"],
    ["alice add()\nalice capped()\nalice idle()\nfound violation guarded", "passed"],
    ["alice add()\nalice read()\nfound violation guarded", "stale"],
    ["alice typo()\nexpect violation typo", "violated"],
    ["alice add()\nalice add()\nexpect violation misspelt", "violated"],
  ];
  const { squall, write, read } = project(t, { "lab.squall.ts": source });
  for (const [at, [body]] of cases.entries()) write(`${at}.squall`, HEAD + body);
  const { stdout } = await squall("replay", "--confirm", "--json", "run.json", "--junit", "run.xml");
  assert.match(stdout, /^stale +0\.squall\n[^]*^passed +1\.squall$/m);
  assert.match(
    (await squall("export", "1.squall", "--out", "a.sh")).stderr,
    /no finding to export\. 1\.squall is passed/,
  );
  assert.deepEqual(
    JSON.parse(read("run.json")).map(({ replays }: any) => replays[0].status),
    cases.map(([, status]) => status),
  );
  assert.match(read("run.xml"), /name="handler typo" classname="lab">\s*<skipped/);
});

test("with one invariant chosen, a file that names none is still replayed", async (t) => {
  const { squall } = project(t, {
    "lab.squall.ts": suite({ limit: 1000 }),
    "a.squall": `${HEAD}alice add(amount: 1000n)`,
  });
  assert.equal((await squall("run", "--seed", "1", "--steps", "3", "--only", "small")).status, 1);
});
