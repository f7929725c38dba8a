// However a command ends, its JSON, JUnit, HTML and GitHub outputs say what its exit status says.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Ajv2020 } from "ajv/dist/2020.js";
import { run, SuiteError } from "../../engine/index.js";
import { ADD, holding, OUTPUTS, withOutputs } from "../support/outputs.js";
import { built, labSuite } from "../support/project.js";

const BROKEN = labSuite('world.deploy("x", "./missing.wasm");', "b");
const STUCK = labSuite('console.log("stuck"); for (;;);', "b");

/** With the green outputs of an earlier run in place. `restore` puts them back. */
async function afterGreen(t: TestContext, files: Record<string, string> = {}) {
  const user = withOutputs(t, { "a.squall.ts": holding("a") });
  await user.ends(0, "run");
  const green = ["run.json", "run.xml", "run.html"].map((file) => [file, user.read(file)]);
  for (const [file, text] of Object.entries(files)) user.write(file, text);
  return { ...user, restore: () => green.forEach(([file, text]) => user.write(file, text)) };
}

test("an error in one suite is in every output, at its line, and the later suites still run", async (t) => {
  const { ends, reports, read, folder } = withOutputs(t, {
    "a.squall.ts": holding("a"),
    "b.squall.ts": BROKEN,
    "c.squall.ts": "a syntax error(",
    "d.squall.ts": holding("d", 'handler("dies", { actors: users, call: () => process.exit(0) });'),
    "e.squall.ts": holding("e"),
  });
  const { stdout, stderr, annotations } = await ends(2, "run", "--cases", "8", "--seed", "1");
  assert.deepEqual(
    reports().map(({ suite, outcome, not_run }) => `${suite} ${not_run ? "not run" : outcome.status}`),
    ["c.squall.ts not run", "a held", "b not run", "d not run", "e held"],
  );
  assert.match(stdout, /5 suites: 3 error, 2 held\n$/);
  assert.match(stderr, /^error: b\.squall\.ts:5: .*missing\.wasm/m);
  assert.match(annotations, /^::error title=b has an error,file=b\.squall\.ts,line=5::.*missing\.wasm/m);
  assert.match(read("run.xml"), /file="b\.squall\.ts" line="5">\s*<error type="error"/);
  const schema = JSON.parse(built("dist/report.schema.json").toString());
  assert.ok(new Ajv2020({ strict: false, validateFormats: false }).compile(schema)(reports()));
  await assert.rejects(run(folder, { workers: 1 }), SuiteError);
});

test("no earlier report outlives a command that fails before anything runs", async (t) => {
  const { ends, restore, read, write } = await afterGreen(t, { "bad.json": "{" });
  for (const line of [
    "run --seed x",
    "run --caess 3",
    "run nowhere",
    "run --suite other",
    "run --lcov a.squall.ts",
    "run --lcov lab.wasm/lcov.info",
    "rnu",
    "replay",
    "report bad.json",
    "merge bad.json",
    "intents",
    "x402 test",
    "x402 test --heder=Authorization:hunter2",
  ]) {
    restore();
    await ends(2, ...line.split(" "));
    assert.doesNotMatch(read("run.json"), /hunter2/);
  }
  write("lcov.info", "SF:lib.rs\nDA:1,1\nLF:1\nLH:1\nend_of_record\n");
  await ends(2, "run", "nowhere", "--lcov", "lcov.info");
  assert.equal(read("lcov.info"), "");
});

test("a command that fails leaves alone its inputs, and any file that is no report", async (t) => {
  const { squall, read } = await afterGreen(t, { "package.json": "{}", "notes.md": "mine", "b.squall.ts": BROKEN });
  const before = read("run.json");
  for (const line of [
    "run --seed x --json package.json --junit notes.md",
    "run b.squall.ts --json package.json --html notes.md",
    "report run.json --json run.json",
    "report --json run.json",
    "replay run.json --json run.json",
    "export --json run.json",
  ])
    assert.equal((await squall(...line.split(" "))).status, 2, line);
  assert.equal((await squall("run", "--json", "run.json", "--help")).status, 0);
  assert.deepEqual(["package.json", "notes.md", "run.json"].map(read), ["{}", "mine", before]);
});

test("an output that cannot be written is an error in the others", async (t) => {
  const blocks = `import fs from "node:fs";\n${holding("a", 'fs.mkdirSync("lcov.info", { recursive: true });')}`;
  const { stderr } = await withOutputs(t, { "a.squall.ts": blocks }).ends(2, "run", "--lcov", "lcov.info");
  assert.match(stderr, /lcov\.info cannot be written/);
});

test("Ctrl-C before the first suite or between two is inconclusive in every output", async (t) => {
  const { start, allSay, restore, reports } = await afterGreen(t, { "b.squall.ts": STUCK });
  for (const [path, statuses] of [
    ["b.squall.ts", ["inconclusive"]],
    [".", ["held", "inconclusive"]],
  ] as const) {
    restore();
    const command = start("run", path, "--timeout", "10m", ...OUTPUTS);
    await command.printed("stuck");
    process.kill(command.pid, "SIGINT");
    assert.equal((await command.finished).status, 3);
    await allSay(3);
    assert.deepEqual(
      reports().map(({ outcome }) => outcome.status),
      statuses,
    );
  }
});

test("a run or a replay that is killed, or quit with more Ctrl-Cs, leaves nothing that passes", async (t) => {
  const repro = 'squall 1\nsuite "b" from "./b.squall.ts"\nalice add()\n';
  const { start, allSay, restore } = await afterGreen(t, { "b.squall.ts": STUCK, "b.squall": repro });
  for (const [name, signal] of [
    ["run", "SIGKILL"],
    ["replay", "SIGINT"],
    ["run", "SIGINT"],
  ]) {
    restore();
    const command = start(name, name === "run" ? "b.squall.ts" : "b.squall", "--timeout", "10m", ...OUTPUTS);
    await command.printed("stuck");
    process.kill(command.pid, signal);
    if (name === "run" && signal === "SIGINT") {
      await command.printed("Stopping");
      await sleep(550);
      // On a busy machine it may have stopped by itself, and its outputs must then say the same.
      await Promise.resolve()
        .then(() => process.kill(command.pid, signal))
        .catch(() => undefined);
    }
    assert.notEqual((await command.finished).status, 0);
    await allSay(3);
  }
});

test("a repro that is wrong, or whose suite cannot be set up, is an error in every output of its replay", async (t) => {
  const repro = (suite: string, step: string) => `squall 1\nsuite "${suite}" from "./${suite}.squall.ts"\n${step}\n`;
  const { ends, reports } = withOutputs(t, {
    "a.squall.ts": holding("a"),
    "b.squall.ts": BROKEN,
    "fine.squall": repro("a", "alice add()"),
    "unset.squall": repro("b", "alice add()"),
    "wrong.squall": repro("a", "alice subtract()"),
  });
  await ends(0, "replay", "fine.squall");
  assert.match((await ends(2, "replay", "fine.squall", "unset.squall")).annotations, /file=unset\.squall,line=2::/);
  assert.deepEqual(
    reports().map(({ replays }) => replays[0].status),
    ["passed", "stale"],
  );
  assert.match((await ends(2, "replay", "wrong.squall")).annotations, /file=wrong\.squall,line=3::/);
});

test("a merge has its shards' errors, each once, and one of its own", async (t) => {
  const { squall, ends, reports } = withOutputs(t, { "a.squall.ts": holding("a"), "b.squall.ts": BROKEN });
  for (const index of [1, 2]) await squall("run", "--shard", `${index}/2`, "--json", `shards/${index}.json`);
  await ends(2, "merge", "shards");
  assert.deepEqual(
    reports().map(({ suite }) => suite),
    ["a", "b"],
  );
  assert.match(reports()[1].doubts[0].message, /missing\.wasm.*from shards.1\.json, shards.2\.json/s);

  await squall("run", "a.squall.ts", "--shard", "1/1", "--json", "whole.json");
  await ends(0, "merge", "whole.json");
  await ends(2, "merge", "whole.json", "--corpus", "corpus.json");
  assert.equal(reports()[0].outcome.status, "held");
});

test("every finding and doubt is in JUnit and GitHub's annotations, and a doubt's line is in every output", async (t) => {
  const suite = labSuite(`configure({ cases: 2, steps: 2 }); ${ADD} invariant("zero", () => lab.total() === 0n);`);
  const { squall, ends, report, read, write } = withOutputs(t, { "a.squall.ts": suite });
  await squall("run", "--no-save", "--json", "first.json");
  const first = report("first.json");
  const [finding] = first.findings;
  const from = (source: string, message: string) => ({ ...finding, violation: { kind: "panic", source, message } });
  const location = { file: "my suites/a#1.ts", line: 7 };
  const doubts = [
    { kind: "call_never_ran", source: "zero", location, message: "said of the violated one" },
    { kind: "type_slip", source: "add", message: "said of a handler" },
    { kind: "assertion_swallowed", source: "add", message: "said of it again" },
    { kind: "nothing_to_check", message: "said of the run" },
  ];
  const findings = [finding, from("gone", "said of no subject")];
  write("first.json", JSON.stringify({ ...first, doubts, findings, warnings: [from("other", "said only once")] }));
  const { stdout, annotations } = await ends(1, "report", "first.json");
  for (const text of [stdout, annotations, read("run.xml"), read("run.html")]) {
    for (const message of [...doubts.map((it) => it.message), "said of no subject", "said only once"])
      assert.ok(text.includes(message), `${message} is not in ${text}`);
  }
  assert.match(stdout, /^! my suites\/a#1\.ts:7: said of the violated one$/m);
  assert.match(annotations, /,file=my suites\/a#1\.ts,line=7::said of the violated one$/m);
  assert.match(read("run.xml"), /file="my suites\/a#1\.ts" line="7">/);
  await squall("report", "first.json", "--html", "out/page.html");
  assert.match(read("out/page.html"), /<a href="\.\/\.\.\/my%20suites\/a%231\.ts">my suites\/a#1\.ts:7<\/a>/);
});
