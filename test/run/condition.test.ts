// Invariants, and the terms that they are translated to.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { rustTerm, termsIn } from "../../engine/chains/soroban/export/rust/terms.js";
import { buildSuite } from "../../engine/contract/build-suite.js";
import { conditionOf } from "../../engine/core/search/readings.js";
import { Playthrough } from "../../engine/core/search/playthrough.js";
import type { Step } from "../../engine/core/search/step.js";
import type { Suite } from "../../engine/core/suite/suite.js";
import { NO_GAP } from "../../engine/core/time/gap.js";
import type { Condition, Term } from "../../engine/protocol/report.js";
import { evaluate } from "../../engine/run/condition/evaluate.js";
import { translatorFor } from "../../engine/run/condition/translate.js";
import { loadSuites } from "../../engine/run/loader.js";
import { built, project } from "../support/project.js";

/** An invariant that is broken when the total has gone from 0 to 5, slot 0 holds 2, slot 1 holds 3 and slot 2 nothing. */
// prettier-ignore
const TABLE: readonly (readonly [invariant: string, term: string])[] = [
  ["() => lab.total() === 4n", "total == 4"],
  ["() => kept(0) >= kept(1)", "kept0 >= kept1"],
  ["({ before }) => lab.total() <= before(() => lab.total())", "total <= old_total"],
  ["() => sum([0, 1], (slot) => BigInt(kept(slot))) === lab.total() + 1n", "kept0 + kept1 == total + 1"],
  ["() => [0, 1].reduce((all, slot) => all + kept(slot), 1) < 3", "1 + kept0 + kept1 < 3"],
  ["() => [0, 1].every((slot) => kept(slot) > 2)", "kept0 > 2 && kept1 > 2"],
  ["() => ![0, 1].map(kept).some((it) => it === 2)", "kept0 != 2 && kept1 != 2"],
  ["() => [0, 1].filter((slot) => kept(slot) > 1).length < 2", "(if kept0 > 1 { 1 } else { 0 }) + (if kept1 > 1 { 1 } else { 0 }) < 2"],
  ["() => sum([0, 1].filter((slot) => kept(slot) > 1), (slot) => BigInt(kept(slot))) < 4n", "(if kept0 > 1 { kept0 } else { 0 }) + (if kept1 > 1 { kept1 } else { 0 }) < 4"],
  ["() => least(lab.total(), 4n) < greatest(BigInt(kept(0)), 3n)", "(if 4 < total { 4 } else { total }) < (if 3 > kept0 { 3 } else { kept0 })"],
  ["() => (lab.total() > 3n ? kept(0) : kept(1)) === 3", "(if total > 3 { kept0 } else { kept1 }) == 3"],
  ["() => lab.total() - (BigInt(kept(0)) - 1n) * 2n < -lab.total()", "total - (kept0 - 1) * 2 < 0 - total"],
  ["() => { const share = 10n / lab.total(); return kept(0) === 0 || share > 2n; }", "kept0 == 0 || 10 / total > 2, given total != 0"],
  ["() => (kept(0) ?? 0) + (kept(2) ?? 0) > 2", "(if present(kept0) { kept0 } else { 0 }) + 0 > 2, given !present(kept2)"],
  ["() => kept(2) !== undefined", "present(kept2)"],
  ["() => !kept(0)", "!present(kept0) || kept0 == 0"],
  ["() => { assert.equal(kept(0), 3, `it is ${kept(0)}`); assert(lab.total() > 1n); }", "kept0 == 3 && total > 1"],
  ["() => { if (lab.total() > 4n) throw new Error(`${lab.total()}`); return kept(0) < 3; }", "total <= 4 && kept0 < 3"],
  ["() => { if (lab.total() === 0n) return; assert.notStrictEqual(kept(0), 2); }", "total == 0 || kept0 != 2, given total != 0"],
  ["() => { for (const slot of [0, 1]) if (kept(slot) === 2) return false; return true; }", "kept0 != 2 && kept1 != 2"],
  ["() => { let all = 0; for (let slot = 0; slot < 2; slot++) { if (kept(slot) === 1) continue; all += kept(slot); } return all < 4; }", "(if kept0 != 1 { kept0 } else { 0 }) + (if kept1 != 1 { kept1 } else { 0 }) < 4"],
  ["() => { if (kept(0) > 2) { return true; } else if (kept(1) > 2) return lab.total() < 5n; else return true; }", "kept0 > 2 || kept1 <= 2 || total < 5"],
  ["() => { const [count, , [flag]] = types.echo_tuple({ value: [kept(0), 'a', [false]] }); return flag || count > 2; }", "echo_tuple.2.0 || echo_tuple.0 > 2, given unchanged(kept0)"],
  ["() => { const { amount } = order(); return amount > lab.total() * 9n; }", "echo_struct.amount > total * 9"],
  ["() => order()?.owner === addressOf(admin)", "present(echo_struct) && echo_struct.owner == G"],
  ["() => types.echo_vec({ value: [1, 2] }).every((it) => it < kept(0))", "echo_vec.0 < kept0 && echo_vec.1 < kept0, given length(echo_vec) == 2"],
  ["() => types.echo_map({ value: shares }).get(addressOf(alice)) > lab.total()", "1 > total, given unchanged(echo_map)"],
  ["() => lab.total() ** 2n < BigInt(kept(0))", "25 < kept0, given total == 5"],
  ["() => kept(0) / 2 > kept(1)", "1 > kept1, given kept0 == 2"],
  ["() => books.twice(lab) < books.limit", "total * 2 < 3"],
  ["() => lab.total() < model.value.most", "total < 4, given the same steps"],
  ["() => lab.total() < heldGhost.most", "total < 4, given the same steps"],
  ["({ step }) => step.outcome.value > lab.total()", "5 > total, given the same steps"],
  ["({ step }) => step.actor !== alice || lab.total() < step.args.amount - BigInt(world.now.ledger * 0) - 1n", "total < 4"],
  ["() => lab.total() < 5n || (kept(0) === 0 && Date.now() > 0)", "total < 5, given total < 5 || kept0 != 0"],
  ["() => lab.total() < 5n || (kept(0) === 0 && lab.refuse())", "total < 5, given total < 5 || kept0 != 0"],
  ["() => model.value.most > 9n", "none"],
  ["({ step }) => step.events.length > 9 && lab.total() > 0n", "none"],
  ["() => Date.now() < 0 || lab.total() < 5n", "none"],
  ["() => attempt(() => lab.total()).value < 5n", "none"],
  ["() => { try { assert(kept(0) > 2); } catch { return lab.total() < 5n; } return true; }", "none"],
  ["() => { const all = []; all.push(lab.total()); return all[0] < 5n; }", "none"],
  ["() => lab.total() * 2n ** 126n < 0n", "none"],
];

const SUITE = `import { suite, addressOf, assert, attempt, greatest, least, sum } from "squall-fuzz";
import { Books } from "./books.js";
suite("table", ({ world, handler, invariant }) => {
  const [admin, alice] = world.actors("admin", "alice");
  const lab = world.deploy("lab", "./lab.wasm", { admin });
  const types = world.deploy("types", "./types.wasm");
  const kept = (slot: number) => lab.kept({ slot });
  const order = () => types.echo_struct({ value: { owner: alice, amount: 7n, memo: undefined, side: 1 } });
  const shares = new Map([[alice, 1n]]);
  const books = new Books();
  const model = world.ghost({ most: 4n });
  const heldGhost = model.value;
  handler("set", {
    actors: alice,
    call(_, { amount, slots }) {
      slots.forEach((value, slot) => value === undefined || lab.keep({ slot, value }));
      return lab.add({ amount });
    },
  });
  ${TABLE.map(([invariant], at) => `invariant("${at}", ${invariant});`).join("\n")}
});`;

const BOOKS = `const FACTOR = 2n;
export class Books {
  factor = FACTOR;
  get limit(): bigint { return this.factor + 1n; }
  twice(lab): bigint { return lab.total() * this.factor; }
}`;

async function open(t: TestContext, source = SUITE): Promise<Suite> {
  const files = { "a.squall.ts": source, "books.ts": BOOKS, "types.wasm": built("test/contracts/types.wasm") };
  const { folder } = project(t, files);
  const { suites, monitor = assert.fail() } = await loadSuites({ kind: "suite", file: join(folder, "a.squall.ts") });
  const { suite } = buildSuite(suites[0], folder, {}, () => undefined);
  return { ...suite, translate: translatorFor(monitor.files) };
}

function after(suite: Suite, amount: bigint, slots: readonly (number | undefined)[]): Playthrough {
  const play = new Playthrough(suite);
  const [handler] = suite.handlers;
  const step = { handler, actor: handler.actors[0], args: { amount, slots }, gap: NO_GAP } as unknown as Step;
  assert.equal(play.perform(step, { kind: "ready", draw: undefined }).outcome.kind, "success");
  return play;
}

function textOf(condition: Condition | undefined): string {
  if (!condition) return "none";
  const show = (term: Term): string =>
    rustTerm(term, (leaf) => {
      if (leaf.kind === "text") return leaf.value.slice(0, 1);
      const { call, before } = condition.reads[leaf.read];
      const name = `${before ? "old_" : ""}${call.function}${(call.args.slot as number | undefined) ?? ""}`;
      const part = [name, ...leaf.path].join(".");
      return /^(integer|boolean|text)$/.test(leaf.as) ? part : `${leaf.as}(${part})`;
    }).replace(/Int\((.*?)\)/g, "$1");
  // Nearly every read has a proviso that it is present.
  const provisos = condition.provided.map(show).filter((text) => !/(^| \|\| )present\(\S+\)$/.test(text));
  const steps = condition.uses_step_results ? ["the same steps"] : [];
  return [show(condition.holds), ...provisos, ...steps].join(", given ");
}

test("an invariant is translated to a term, with provisos for what was not followed", async (t) => {
  const suite = await open(t);
  const play = after(suite, 5n, [2, 3]);
  const conditions = suite.invariants.map((invariant, at) => {
    assert.equal(typeof play.check(invariant), "object", TABLE[at][0]);
    return conditionOf(play, invariant);
  });
  assert.deepEqual(
    conditions.map((condition, at) => [TABLE[at][0], textOf(condition)]),
    TABLE,
  );
});

test("in any other state, a term that decides says what its invariant does", async (t) => {
  const suite = await open(t);
  const found = after(suite, 5n, [2, 3]);
  const conditions = suite.invariants.map((invariant) => conditionOf(found, invariant));
  const values = [undefined, 0, 1, 2, 3, 4];
  const states = [0n, 1n, 4n, 5n, 7n].flatMap((total) =>
    values.flatMap((first) => values.map((second) => ({ total, slots: [first, second, second && first] }))),
  );
  const answers = { true: 0, false: 0 };
  for (const { total, slots } of states) {
    const play = after(suite, total, slots);
    for (const [at, condition] of conditions.entries()) {
      // The step's own amount and result are constants, and the other contract only echoes.
      if (!condition || /step|types|order/.test(TABLE[at][0])) continue;
      const results = condition.reads.map(({ call, before }) =>
        call.function === "kept" ? slots[call.args.slot as number] : before ? 0n : total,
      );
      assert.ok(!termsIn(condition.holds).some((term) => term.kind === "read" && term.as === "unchanged"));
      if (!condition.provided.every((proviso) => evaluate(proviso, results))) continue;
      const holds = evaluate(condition.holds, results) === true;
      assert.equal(holds, play.check(suite.invariants[at]) === "held", `${TABLE[at][0]} on ${total}, ${slots.join()}`);
      answers[`${holds}`]++;
    }
  }
  assert.ok(answers.true > 1000 && answers.false > 1000, JSON.stringify(answers));
});

test("a ghost is no constant where a handler may fill it from what no test can compare", async (t) => {
  const suite = await open(t, SUITE.replace("return lab.add", "world.entries(); return lab.add"));
  const play = after(suite, 5n, [2, 3]);
  const termFor = (invariant: string): string =>
    textOf(conditionOf(play, suite.invariants[TABLE.findIndex(([source]) => source === invariant)]));
  assert.equal(termFor("() => lab.total() < model.value.most"), "none");
  assert.equal(termFor("() => lab.total() === 4n"), "total == 4");
});
