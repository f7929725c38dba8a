// A wrong answer from the read cache would hide a bug, so every value read is compared with a run that has no cache.
import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, amount, attempt, fc, spell, type SuiteContext } from "../../../engine/chains/evm/index.js";
import { searchInProcess } from "../../support/search.js";
import { build, laboratory } from "./support.js";

const OBSERVABLE = 11n;

function readEverything(shortcuts: boolean, search = { cases: 12, steps: 12, guide: false }) {
  const seen: string[] = [];
  const judged: string[] = [];
  let lastCheck = 0;
  const body = ({ world, handler, invariant, measure, configure }: SuiteContext) => {
    configure({ advance: advance.random(0, 2) });
    const { alice, bob, lab } = laboratory(world);
    const actors = [alice, bob];
    const far = world.addChain({ chainId: 2 }).deploy("far", "./Lab.sol", { start: 0n });
    const unborn = world.probe({}, () => lab.makeSalted({ salt: 1n }) as string);
    const args = () => fc.record({ on: fc.constantFrom(lab, far), value: amount(0n, 3n) });
    handler("deposit", { actors, args, call: (_, { on, value }) => on.deposit({}, { value }) });
    handler("withdraw", { actors, args, call: (_, { on, value }) => on.withdraw({ amount: value }) });
    handler("mark", { actors, args, call: (_, { on, value }) => (value > 1n ? on.mark({ value }) : on.unmark()) });
    handler("create", {
      actors,
      call: () => lab.makeSalted({ salt: 1n }),
      when: () => world.code(unborn).length === 0,
    });
    // A measure is read only after a step that is judged, and so never after a known one.
    measure("views", ({ log }) => {
      judged.push([log.map(({ handler }) => handler).join(), ...seen.slice(lastCheck)].join());
      return log.length;
    });
    invariant("reads", ({ before }) => {
      lastCheck = seen.length;
      const readAll = () => {
        for (const on of [lab, far]) {
          for (let what = 0n; what < OBSERVABLE; what++)
            for (const who of [alice, unborn]) seen.push(spell(on.observe({ what, who }, { from: alice })));
          seen.push(spell(attempt(() => on.marks({ arg0: 0n })).value));
        }
        // A read that would write: its result depends on the factory's nonce.
        seen.push(spell(lab.make({ most: 1n })));
      };
      readAll();
      before(readAll);
      return true;
    });
  };
  const { suite, opened } = build(body, { ...search, shortcuts });
  const { status, stepsSaved } = searchInProcess(suite, 1, shortcuts);
  assert.equal(status, "held");
  return { seen, judged, stepsSaved, counts: opened.usage().readCache };
}

test("the EVM reads the same with and without the read cache", () => {
  const cached = readEverything(true);
  const plain = readEverything(false);
  assert.deepEqual(cached.seen, plain.seen);
  assert.ok(cached.counts.hits > cached.counts.misses, "most reads should have come from the cache");
  assert.deepEqual(plain.counts, { hits: 0, misses: 0 });
});

test("on the EVM, a case that begins from a kept state sees what one that is played from the start sees", () => {
  const [fast, plain] = [true, false].map((on) => readEverything(on, { cases: 70, steps: 5, guide: true }));
  assert.deepEqual(fast.judged, plain.judged);
  assert.ok(fast.stepsSaved > 10, `${fast.stepsSaved} steps were saved`);
  assert.equal(plain.stepsSaved, 0);
});
