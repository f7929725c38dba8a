// Small projects that must not come out green, each as a user would meet it. The kinds have tests of their own.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Report } from "../../engine/index.js";
import { startSquall } from "../support/project.js";
import {
  CAP,
  counterSuite as counter,
  INCREMENT,
  NOT_NEGATIVE,
  RESET,
  SUM,
  tokenSuite as token,
  withExamples,
} from "../support/small-suites.js";

const asking = (check: string) => counter(`${INCREMENT}\ninvariant("cap", ${check});`);
const STRANGER =
  'handler("stranger mints", { actors: alice, expect: "refused", call: () => token.mint({ to: alice, amount: 1n }) });';
const SELF_PULL = "token.transfer_from({ spender: id, from: id, to: id, amount: 1n })";
const CONSERVED = `invariant("sum", () => ${SUM});`;

// prettier-ignore
const SUITES: Record<string, [suite: string, expected: string]> = {
  "variable-in-when": [counter(`let calls = 0; ${RESET} ${CAP}
    handler("increment", { actors: users, when: () => calls < 20, call: () => { calls++; counter.increment(); } });`), "state_outside_ghosts"],
  "variable-disarms": [counter(`let wasReset = false; ${INCREMENT}
    handler("reset", { actors: users, call: () => { counter.reset(); wasReset = true; } });
    invariant("cap", () => wasReset || counter.count() <= 10);`), "state_outside_ghosts"],
  "handler-only-reads": [token(`token.mint({ to: alice, amount: 5n }); ${CONSERVED}
    handler("pull", { actors: alice, call: (id) => { if (token.balance({ id }) > 100n) ${SELF_PULL}; } });`), "call_never_ran"],
  "no-step-succeeds": [token(`${STRANGER} handler("pull", { actors: alice, optional: true, call: (id) => ${SELF_PULL} }); ${CONSERVED}`), "nothing_to_check"],
  "assert-is-caught": [counter(`handler("increment", { actors: users, call: () => { try { assert.ok(counter.increment() <= 10); } catch {} } }); ${NOT_NEGATIVE}`), "assertion_swallowed"],
  "only-returns-true": [asking("() => { if (counter.count() <= 10) return true; }"), "cannot_fail"],
  "misspelt-handler": [asking('({ step }) => step?.handler !== "incremnt" || counter.count() <= 10'), "type_slip"],
  "record-against-text": [asking('({ step }) => step?.outcome !== "success" || counter.count() <= 10'), "type_slip"],
  "misspelt-event": [asking('({ step }) => (step?.events ?? []).filter((it) => it.name === "incremented").every(() => counter.count() <= 10)'), "call_never_ran"],
  "number-against-bigint": [asking("() => counter.count() !== 11n"), "type_slip"],
  "missing-field": [asking("() => !(counter.count().value > 10)"), "type_slip"],
  "read-in-set-up": [counter(`${INCREMENT} const count = counter.count(); invariant("cap", ({ step }) => !step || count <= 10);`), "cannot_fail"],
  "same-ledger": [asking("({ log }) => new Set(log.map((it) => it.ledger)).size === log.length"), "violated"],
  "after-a-day": [asking("() => world.now.ledger < 1000 + 17280 || counter.count() === 0"), "violated"],
  "sound-guarded": [counter(`${INCREMENT} ${RESET} invariant("reset empties", ({ step }) => step?.handler !== "reset" || counter.count() === 0);`), "held"],
  "sound-throws": [asking("() => { if (counter.count() < 0) throw new Error(`${counter.count()}`); return true; }"), "held"],
  "sound-with-a-reader": [counter(`${INCREMENT} handler("look", { actors: users, call: () => counter.count() }); ${NOT_NEGATIVE}`), "held"],
};

test("each slip ends as a finding or a doubt, and each sound suite holds", async (t) => {
  const { squall, read } = withExamples(
    t,
    Object.fromEntries(Object.entries(SUITES).map(([name, [suite]]) => [`${name}.squall.ts`, suite])),
  );
  await squall("run", "--seed", "1", "--cases", "40", "--no-save", "--json", "run.json");
  const reports = JSON.parse(read("run.json")) as Report[];
  assert.equal(reports.length, Object.keys(SUITES).length);
  for (const { file, outcome, doubts } of reports) {
    const [, expected] = SUITES[file.replace(".squall.ts", "")];
    const seen: string[] = [outcome.status, ...doubts.map(({ kind }) => kind)];
    assert.ok(seen.includes(expected), `${file}: ${seen.join(", ")}`);
  }
});

const repro = (lines: string, from = "./c.squall.ts") => `squall 1\nsuite "c" from "${from}"\n${lines}\n`;
const ELEVEN = `${"alice increment()\n".repeat(11)}found violation cap`;
const PULL = repro("alice pull(to: alice, amount: 5n)\nfound violation sum");
const SHORT = counter(`configure({ steps: [1, 5], cases: 10 }); ${INCREMENT} ${CAP}`);
const SOUND = counter(`${INCREMENT} ${NOT_NEGATIVE}`, "sound");
const pulling = (minted: string, invariant = CONSERVED) =>
  token(`token.mint({ to: alice, amount: ${minted} });
    token.approve({ from: alice, spender: alice, amount: 5n });
    handler("pull", { actors: alice, args: () => fc.record({ to: fc.constant(bob), amount: fc.constant(1n) }),
      call: (from, args) => token.transfer_from({ spender: from, from, ...args }) });
    ${invariant}`);

/** A command with its exit status, or files to write. */
type Move = [command: string, status: number] | Record<string, string>;

// prettier-ignore
const STORIES: Record<string, Move[]> = {
  "an edit to set-up does not fix a repro": [{ "c.squall.ts": pulling("4n"), "bug.squall": PULL }, ["replay", 3]],
  "a mute invariant does not fix a repro": [{ "c.squall.ts": pulling("5n", `invariant("sum", () => { ${SUM}; }, { optional: true });`), "bug.squall": PULL }, ["replay", 3]],
  "a looser invariant does not fix a repro": [{ "c.squall.ts": counter(`${INCREMENT} ${CAP}`) }, ["run --seed 1 --cases 40", 1], { "c.squall.ts": asking("() => counter.count() <= 1000") }, ["replay", 3]],
  "a repro in a subfolder is replayed": [{ "c.squall.ts": SHORT, "repros/bug.squall": repro(ELEVEN, "../c.squall.ts") }, ["run --no-save", 1]],
  "a repro in upper case is replayed": [{ "c.squall.ts": SHORT, "BUG.SQUALL": repro(ELEVEN) }, ["run --no-save", 1]],
  "a repro whose suite has moved is replayed": [{ "fuzz/c.squall.ts": SHORT.replace("./counter", "../counter"), "bug.squall": repro(ELEVEN) }, ["run --no-save", 1]],
  "a repro from before init is replayed": [["run token.wasm --cases 50 --seed 1", 1], ["init token.wasm", 0], ["run --cases 8 --steps 1..=2 --seed 4", 1]],
  "a run under mock auth does not fail later ones": [{ "c.squall.ts": token(STRANGER, "token_fixed") }, ["run --cases 5 --auth mock", 1], ["run --cases 5", 0]],
  "the second Wasm is judged": [["run token_fixed.wasm token.wasm --cases 100 --seed 1 --no-save", 1]],
  "a suite with another ending is run": [{ "ok.squall.ts": SOUND, "bad.squall.mts": counter(`${INCREMENT} ${CAP}`) }, ["run --cases 40 --seed 1 --no-save", 1]],
  "a Wasm's budget does not replace a suite's": [
    { "token.squall.ts": token('handler("mint", { actors: admin, call: () => token.mint({ to: alice, amount: 1n }) }); invariant("ok", () => token.supply() >= 0n);') },
    ["budget --cases 2", 0], ["budget token.wasm --cases 20", 0], ["budget --check", 0],
  ],
};

for (const [story, moves] of Object.entries(STORIES)) {
  test(story, async (t) => {
    const { squall, write } = withExamples(t);
    for (const move of moves) {
      if (!Array.isArray(move)) for (const [file, text] of Object.entries(move)) write(file, text);
      else {
        const { status, stdout, stderr } = await squall(...move[0].split(" "));
        assert.equal(status, move[1], `squall ${move[0]}\n${stdout}${stderr}`);
      }
    }
  });
}

test("an error leaves no green report, whether another suite held or an earlier run did", async (t) => {
  const { squall, read, write } = withExamples(t, { "a.squall.ts": SOUND });
  const run = async () => (await squall("run", "--cases", "10", "--json", "run.json", "--junit", "run.xml")).status;
  assert.equal(await run(), 0);
  const breakages = {
    "b.squall.ts": counter('world.deploy("x", "./missing.wasm");'),
    "a.squall.ts": "a syntax error(",
  };
  for (const [file, text] of Object.entries(breakages)) {
    write(file, text);
    assert.deepEqual([await run(), (await squall("report", "run.json")).status], [2, 2]);
    assert.match(read("run.xml"), /<error\b/);
  }
});

test("a fork's malformed URL is not printed", async (t) => {
  const { folder } = withExamples(t, {
    "c.squall.ts":
      'import { suite } from "squall-fuzz"; suite("c", ({ world }) => world.fork({ rpc: process.env.RPC_URL }));',
  });
  const { status, stdout, stderr } = await startSquall(folder, ["run"], { RPC_URL: "127.0.0.1:1/THEKEY" }).finished;
  assert.deepEqual([status, (stdout + stderr).includes("THEKEY")], [2, false]);
});
