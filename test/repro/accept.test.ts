// An `accept` line sets one known finding aside, and the search goes on for a worse one and for others.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { acceptanceOf } from "../../engine/core/verdict/acceptance.js";
import { amount, assert as check, fc, type SuiteContext } from "../../engine/index.js";
import { parseRepro } from "../../engine/repro/parse.js";
import { playAndAssess } from "../../engine/repro/play-and-assess.js";
import { build, laboratory, story } from "../support/in-process.js";
import { built, project } from "../support/project.js";
import { searchInProcess } from "../support/search.js";

const HEAD = 'squall 1\nsuite "test" from "./test.squall.ts"\n';

/** `add` leaves the books off by its amount, up to `most`. So does `slip`, by one. */
const books = (most: bigint, hasSlip: boolean) => (context: SuiteContext) => {
  const { alice, lab } = laboratory(context.world);
  const args = () => fc.record({ amount: amount(1n, most) });
  context.handler("add", { actors: alice, args, when: () => lab.total() === 0n, call: (_, drawn) => lab.add(drawn) });
  context.handler("look", { actors: alice, call: () => lab.total() });
  if (hasSlip)
    context.handler("slip", { actors: alice, when: () => lab.total() === 0n, call: () => lab.add({ amount: 1n }) });
  context.invariant("books", () => check.equal(lab.total(), 0n));
};

function afterAccepting(line: string, most: bigint, hasSlip = false) {
  const { suite } = build(books(most, hasSlip), { cases: 30, steps: 4, guide: false });
  const repro = parseRepro(`${HEAD}alice add(amount: 1n)\nalice look()\nfound violation books\n${line}`);
  const { accepted = [], findings } = playAndAssess(suite, repro, (play) => play());
  assert.deepEqual([accepted.length, findings.length], [1, 0]);
  return searchInProcess({ ...suite, accepted: accepted.map(acceptanceOf) }).findings.flatMap(story);
}

test("up to an amount, only a larger violation is a finding, and it shrinks to the least of those", () => {
  const line = 'accept books up to 50n because "dust"';
  assert.deepEqual(afterAccepting(line, 50n, true), []);
  assert.deepEqual(afterAccepting(line, 1000n), ["alice add(amount: 51n)"]);
});

test("by its repro, a larger violation is a finding, and so is one by other steps", () => {
  const line = 'accept books because "known"';
  assert.deepEqual(afterAccepting(line, 1n), []);
  assert.deepEqual(afterAccepting(line, 1000n), ["alice add(amount: 2n)"]);
  assert.deepEqual(afterAccepting(line, 1n, true), ["alice slip()"]);
});

test("an accept line needs a reason, and `accept` is still a name that an actor may have", () => {
  const problemsOf = (line: string) =>
    parseRepro(HEAD + line)
      .problems.map(({ message }) => message)
      .join();
  assert.match(problemsOf("accept books"), /expected "because" and a reason/);
  assert.match(problemsOf('accept books because "…"'), /say why/);
  assert.match(problemsOf('accept books up to -1n because "x"'), /expected an amount/);
  assert.match(problemsOf('accept books because "x"\naccept books because "y"'), /accepted twice/);
  assert.equal(problemsOf("accept deposit(amount: 1n)"), "");
});

const BANK = `import { suite, amount, fc } from "squall-fuzz";
import { valueChecks } from "squall-fuzz/packs";
suite("bank", (context) => {
  const [admin, alice] = context.world.actors("admin", "alice");
  const usdc = context.world.asset("USDC").fund([admin, alice], 10n ** 12n);
  const bank = context.world.deploy("bank", "./bank.wasm", { admin, token: usdc, flaw: "bonus" });
  bank.deposit({ from: admin, amount: 10n ** 9n });
  const args = () => fc.record({ amount: amount(1n, 10n ** 9n) });
  context.handler("deposit", { actors: alice, args, call: (from, { amount }) => bank.deposit({ from, amount }) });
  valueChecks(context, { contracts: bank, actors: [admin, alice], admins: admin, tokens: usdc });
});`;

test("a run reads the line from a saved file, and lists what it accepted", async (t) => {
  const { squall, folder, read, write, report } = project(t, {
    "bank.squall.ts": BANK,
    "bank.wasm": built("test/contracts/bank.wasm"),
  });
  const run = () =>
    squall("run", "--seed", "1", "--cases", "4", "--steps", "2", "--json", "run.json", "--html", "run.html");
  assert.equal((await run()).status, 1);
  const [file, ...others] = readdirSync(folder).filter((name) => name.endsWith(".squall"));
  assert.deepEqual(others, []);
  const saved = read(file);

  write(file, `${saved}accept no_round_trip_profit up to 1n because "a welcome gift"\n`);
  const tooLow = await squall("replay");
  assert.equal(tooLow.status, 1);
  assert.match(tooLow.stdout, /It is accepted up to 1, and comes to 2\./);

  write(file, `${saved}accept no_round_trip_profit up to 2n because "a welcome gift"\n`);
  const { status, stdout } = await run();
  assert.equal(status, 0, stdout);
  assert.match(
    stdout,
    /^ +accepted +bank\.[^]*Accepted up to 2: a welcome gift[^]*^held: 1 accepted finding in 4 cases/m,
  );
  assert.deepEqual(
    report().accepted?.map((it) => it.accepted?.reason),
    ["a welcome gift"],
  );
  assert.match(read("run.html"), /a welcome gift/);
});
