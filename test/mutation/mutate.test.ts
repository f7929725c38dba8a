// `squall mutate` as a user runs it.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test, type TestContext } from "node:test";
import { blankModule } from "../../engine/chains/soroban/stand-in/module.js";
import { sectionsOf } from "../../engine/chains/soroban/wasm-sections.js";
import type { MutationReport } from "../../engine/index.js";
import { built, labSuite, project } from "../support/project.js";
import { mutantsAt, pairFiles, pairSuite, PRICES_AND_LIMITS } from "./support.js";

function scoring(t: TestContext, files: Record<string, string | Uint8Array>) {
  const user = project(t, files);
  const scores = (name = "m.json") => JSON.parse(user.read(name)) as MutationReport;
  async function ran(status: number, ...args: string[]) {
    const { stdout, stderr, status: actual } = await user.squall(...args);
    assert.equal(actual, status, stdout + stderr);
    return stdout + stderr;
  }
  return { ...user, scores, ran };
}

/** Each line on which a fault was made in Rust, with the invariant that catches that fault. */
const FAULTS = {
  "let sold = amount - fee": "the fee is paid",
  "by_a.min(by_b)": "shares keep their worth",
  "if paid < min_out": "a swap keeps its limit",
  "out_a < min_a || out_b < min_b": "a withdrawal keeps both limits",
};

test("a suite that misses a fault has a survivor on its line, which the missing invariant kills", async (t) => {
  const { ran, scores, write, read, folder } = scoring(t, pairFiles());
  const few = ["--kind", "operator,guard", "--effort", "40", "--json", "m.json"];
  const printed = await ran(1, "mutate", ...few, "--html", "m.html", "--min-score", "90%");
  const weak = scores();
  write("pair.squall.ts", pairSuite(PRICES_AND_LIMITS));
  await ran(0, "mutate", ...few, "--min-score", String(Math.ceil(Number(weak.score) + 1)));
  const strong = scores();

  for (const [text, invariant] of Object.entries(FAULTS)) {
    const survivors = mutantsAt(weak.mutants, text).filter(({ status }) => status === "survived");
    assert.ok(survivors.length > 0, text);
    for (const { id, log } of survivors) {
      assert.equal(log?.steps.length, 1, text);
      assert.ok(
        strong.mutants.find((it) => it.id === id)?.killed_by?.some(({ source }) => source === invariant),
        text,
      );
    }
  }
  assert.match(
    printed,
    /survived in swap: a subtraction takes nothing away .*lib\.rs:\d+\n +pair\.swap pays alice \d+ more B \(\d+, not \d+\)/,
  );
  assert.match(printed, /pair\.swap succeeds, where it failed with BelowMinimum/);
  assert.match(printed, /the supply is no less than nothing +0 +0 +killed nothing/);
  assert.match(printed, /never refused[^]*the guard for Expired .*lib\.rs:\d+ +swap/);
  assert.match(printed, /is below --min-score 90%/);
  assert.match(read("m.html"), /<b>a subtraction takes nothing away<\/b> in <code>swap/);
  assert.deepEqual(readdirSync(folder).sort(), ["lab.wasm", "m.html", "m.json", "pair.squall.ts", "pair.wasm"]);
});

test("shards merge into the report of one run, on any number of workers, and a missing one is no score", async (t) => {
  const { ran, scores } = scoring(t, pairFiles());
  const few = ["mutate", "--kind", "write", "--cases", "8", "--effort", "12"];
  await ran(0, ...few, "--workers", "2", "--json", "whole.json");
  for (const shard of [1, 2])
    await ran(0, ...few, "--workers", "1", "--shard", `${shard}/2`, "--json", `shards/${shard}.json`);
  await ran(0, "merge", "shards", "--json", "m.json");
  const [whole, merged] = [scores("whole.json"), scores()].map((report) => ({ ...report, timing: undefined }));
  assert.deepEqual(merged, whole);

  // The constructor's writes are reached only by set-up, which then cannot make its first deposit.
  assert.deepEqual(
    mutantsAt(whole.mutants, "set(&Key::TokenA").map(({ status, reason }) => [status, reason]),
    [["traps", "set-up fails on it"]],
  );
  assert.equal(whole.counts.killed + whole.counts.survived + whole.counts.traps, whole.total);
  assert.match(await ran(1, "report", "whole.json", "--min-score", "100"), /below --min-score/);
  assert.match(await ran(3, "merge", "shards/1.json", "--min-score", "1"), /no report is of shard 2 of 2/);
  assert.match(await ran(2, "merge", "shards/1.json", "whole.json"), /whole\.json is not a shard's report/);
});

test("code that no call reaches is not scored, and nor is a mutant that fails wherever it is reached", async (t) => {
  const suite = pairSuite()
    .replace(/ {2}handler\("withdraw"[^]*?\n {2}\}\);\n/, "")
    .replace("pair.deposit({ user: users[0], a: 1_000_000n, b: 2_000_000n });", "")
    .replace('handler("swap", {', 'handler("swap", { when: () => pair.supply() > 0n,');
  const { ran, scores } = scoring(t, { ...pairFiles(), "pair.squall.ts": suite });
  await ran(
    0,
    "mutate",
    "--kind",
    "operator",
    "--function",
    "deposit",
    "--function",
    "withdraw",
    "--effort",
    "12",
    "--json",
    "m.json",
  );
  const { mutants, functions } = scores();
  assert.deepEqual(
    mutantsAt(mutants, "if supply == 0").map(({ status }) => status),
    ["traps"],
  );
  assert.deepEqual(functions.find(({ name }) => name === "withdraw")?.score, null);
  assert.ok(mutantsAt(mutants, "held - shares").every(({ status }) => status === "unreached"));
});

test("a skipped event is told as that, and not as a changed payment", async (t) => {
  const { ran, scores } = scoring(t, {
    "token.squall.ts": built("examples/token/token.squall.ts"),
    "token_fixed.wasm": built("examples/token/token_fixed.wasm"),
  });
  const few = ["--kind", "event", "--function", "transfer", "--cases", "16", "--effort", "12"];
  await ran(0, "mutate", "--suite", "token-fixed", ...few, "--json", "m.json");
  assert.deepEqual(
    scores().mutants.map(({ differences }) => differences?.map(({ text }) => text)),
    [["token.transfer does not emit the event Transfer"]],
  );
});

test("a suite that does not hold is refused with the reason, and leaves no earlier score", async (t) => {
  const { ran, scores, write, folder } = scoring(t, {
    ...pairFiles('invariant("tiny", () => pair.supply() < 1_000_010n);'),
    "m.json": '{"format": "squall-mutation-v1", "score": 99}',
  });
  assert.match(
    await ran(2, "mutate", "--json", "m.json"),
    /suite "pair" is violated on the original code, so it cannot be scored:\s+invariant "tiny"/,
  );
  assert.deepEqual([scores().score, scores().mutants], [null, []]);
  assert.ok(!readdirSync(folder).some((name) => name.endsWith(".squall")));
  write(
    "pair.squall.ts",
    pairSuite('handler("never", { actors: users, when: () => false, call: () => pair.supply() });'),
  );
  assert.match(await ran(2, "mutate"), /is inconclusive on the original code[^]*handler "never"/);
});

test("a violation that the original shows too kills nothing, and is told as the real contract's", async (t) => {
  // The one case of the search is too short to get there.
  const { ran, scores } = scoring(t, {
    "lab.squall.ts": labSuite(`
      configure({ cases: 1, steps: [1, 8], seed: 1 });
      handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
      invariant("short", ({ log }) => log.length < 5 && lab.total() >= 0n);`),
  });
  assert.match(await ran(1, "mutate", "--function", "add", "--json", "m.json"), /breaks the original code too/);
  const { violations, counts } = scores();
  assert.deepEqual(
    [violations.map(({ violation, log }) => [violation.source, log.steps.length]), counts.killed],
    [[["short", 5]], 0],
  );
});

test("with no suite it scores the ready-made checks, which notice each dropped auth check", async (t) => {
  const { ran, scores } = scoring(t, { "token.wasm": built("bench/published/mock_sep_41_token.wasm") });
  await ran(0, "mutate", "token.wasm", "--kind", "auth", "--cases", "16", "--min-score", "100", "--json", "m.json");
  assert.deepEqual([scores().counts.killed, scores().total], [7, 7]);
});

test("code that cannot be mutated is an error that says why", async (t) => {
  const lab = built("test/contracts/lab.wasm");
  const spec = sectionsOf(lab).filter(
    ({ id, bodyStart }) =>
      id === 0 &&
      lab.includes("contractspecv0", bodyStart) &&
      lab.indexOf("contractspecv0", bodyStart) === bodyStart + 1,
  );
  const blank = Buffer.concat([
    blankModule({ __constructor: 1, add: 1 }),
    ...spec.map(({ start, end }) => lab.subarray(start, end)),
  ]);
  const suite = labSuite('handler("add", { actors: users, expect: "success", call: () => lab.add({ amount: 1n }) });');
  const { ran } = scoring(t, {
    "lab.wasm": blank,
    "lab.squall.ts": suite.replace("lab.add({ amount: 1n })", "void lab.add({ amount: 1n })"),
    "broken.wasm": "\0asm junk",
  });
  assert.match(await ran(2, "mutate", "--cases", "2"), /lab\.wasm cannot be mutated: it exports no memory/);
  assert.match(await ran(2, "mutate", "broken.wasm"), /broken\.wasm is damaged Wasm/);
});
