import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, Concern, fc, spell, type SuiteContext } from "../../engine/index.js";
import { fuzz, laboratory, story } from "../support/in-process.js";
import { labSuite, project } from "../support/project.js";

/** Its invariant has a probe for each slot, and one slot in fifty is rare. */
function probing(isFaulty: (slot: number, steps: number) => boolean) {
  const asked = new Map<number, { wanted: number; run: number }>();
  const body = ({ world, handler, invariant }: SuiteContext) => {
    const { alice, lab } = laboratory(world);
    handler("keep", {
      actors: alice,
      args: () => fc.record({ slot: fc.noBias(fc.nat(49)).map((it) => Number(it === 0)) }),
      call: (_, { slot }) => lab.keep({ slot, value: 1 }),
    });
    invariant("probed", ({ step, log, isDue }) => {
      if (!step) return true;
      const slot = step.args.slot as number;
      const counts = asked.get(slot) ?? { wanted: 0, run: 0 };
      asked.set(slot, counts);
      counts.wanted++;
      if (!isDue(`slot ${slot}`)) return undefined;
      counts.run++;
      if (isFaulty(slot, log.length)) throw new Concern("keep", "it is faulty");
      return true;
    });
  };
  return { asked, ...fuzz(body, { cases: 200, steps: 10, guide: false }) };
}

test("a common probe that finds nothing runs seldom, and never stops, while a rare one keeps running", () => {
  const { asked, status } = probing(() => false);
  const [common = 0, rare = 0] = [0, 1].map((slot) => (asked.get(slot)?.run ?? 0) / (asked.get(slot)?.wanted ?? 1));
  assert.equal(status, "held");
  assert.ok(common > 1 / 20 && common < 1 / 8 && rare > 2 * common, `they ran in ${common} and ${rare} of their steps`);
});

test("a violation that a passed-over probe would have shown sooner is still confirmed, and shrunk to that step", () => {
  const { findings, doubts } = probing((slot, steps) => slot === 0 && steps >= 9);
  assert.deepEqual([story(findings[0]).length, doubts], [9, []]);
});

test("--profile gives the time of each handler, invariant and pack, and no run has it otherwise", async (t) => {
  const suite = labSuite(`authChecks(context, { contracts: [lab], admins: [admin], actors: users });
    handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
    invariant("counted", () => lab.total() >= 0n);`)
    .replace(
      "({ world, handler, invariant, watch, configure }) => {",
      "(context) => { const { world, handler, invariant } = context;",
    )
    .replace("\n", '\nimport { authChecks } from "squall-fuzz/packs";\n');
  const { squall, report } = project(t, { "a.squall.ts": suite });
  const flags = ["--cases", "6", "--seed", "1", "--no-save", "--json", "run.json"];
  const { stdout } = await squall("run", "--profile", "--workers", "2", ...flags);
  assert.match(stdout, /time spent in +seconds +share +runs\n[^]*pack authChecks +[\d.]+ +[\d.]+%/);
  const { timing, steps_run } = report();
  const rowOf = (part: string) => timing.profile?.find((row) => row.part === part);
  assert.deepEqual([rowOf('handler "add"')?.runs, rowOf('handler "add"')?.pack], [steps_run, undefined]);
  assert.ok(rowOf('invariant "counted"'));
  assert.equal(rowOf('invariant "settings_need_an_admin"')?.pack, "authChecks");
  await squall("run", ...flags);
  assert.equal(report().timing.profile, undefined);
});

test("a step of the corpus is judged at the time that it meets there, once the refused steps before it are gone", () => {
  let unjudged = 0;
  const body = ({ world, handler, invariant, configure }: SuiteContext) => {
    configure({ advance: advance.fixed(1) });
    const { alice, lab } = laboratory(world);
    const first = world.now.ledger;
    const judged = new Set<string>();
    handler("keep", {
      actors: alice,
      args: () => fc.record({ slot: fc.nat(3) }),
      call: (_, { slot }) => lab.keep({ slot, value: 1 }),
    });
    handler("refuse", { actors: alice, expect: "refused", weight: 4, call: () => lab.refuse() });
    invariant("judged", ({ log, isKnown }) => {
      const taken = log.filter(({ outcome }) => outcome.kind === "success");
      const states = taken.map((_, at) =>
        spell(taken.slice(0, at + 1).map(({ args, ledger }) => [args, ledger - first])),
      );
      if (!isKnown("keep")) judged.add(states.at(-1) ?? "");
      unjudged += states.filter((state) => !judged.has(state)).length;
      return true;
    });
  };
  const { stepsSaved } = fuzz(body, { cases: 80, steps: 8 });
  assert.equal(unjudged, 0);
  assert.ok(stepsSaved > 10, `${stepsSaved} steps were saved`);
});
