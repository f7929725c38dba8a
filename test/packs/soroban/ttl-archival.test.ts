import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, fc, type SuiteContext, type SuiteOptions } from "../../../engine/index.js";
import { ttlArchival, type TtlArchivalOptions } from "../../../engine/packs/index.js";
import { build, fuzz, laboratory, story } from "../../support/in-process.js";

type Lab = ReturnType<typeof laboratory>;
const TTL = { minPersistent: 100, minTemporary: 16, max: 5000 };

/** A suite whose one handler is `act`. */
const suiteOf =
  (
    act: (lab: Lab["lab"]) => unknown,
    options: (cast: Lab) => TtlArchivalOptions = () => ({}),
    settings: SuiteOptions = {},
  ) =>
  (context: SuiteContext) => {
    context.configure({ ttl: TTL, ...settings });
    const cast = laboratory(context.world);
    context.handler("act", { actors: cast.alice, call: () => act(cast.lab) });
    ttlArchival(context, options(cast));
  };

const keep = (lab: Lab["lab"]) => lab.keep({ slot: 0, value: 1 });
const keepAndExtend = (ledgers: number) => (lab: Lab["lab"]) => [keep(lab), lab.extend({ slot: 0, ledgers })];
const messages = (run: ReturnType<typeof fuzz>) =>
  run.findings.map(({ violation }) => `${violation.source}: ${violation.message}`).sort();

test("with nothing said, every persistent entry and instance is watched, to the ledger", () => {
  const run = fuzz(suiteOf(keep));
  assert.deepEqual(messages(run), [
    "instance_alive: lab instance was archived after ledger 1,099, and must stay alive. 1 more expired too soon as well.",
    'no_mid_lifecycle_expiry: lab ["Kept", 0] was archived after ledger 1,099, and must stay alive',
  ]);
  const finding = run.findings.find(({ violation }) => violation.source === "no_mid_lifecycle_expiry");
  assert.deepEqual(story(finding), ["alice act()", "+100 alice act()"]);
  assert.deepEqual(
    finding?.log.steps.map(({ watches }) => watches["least TTL of an entry"]),
    [99, -1],
  );
});

test("an entry may expire once it is no longer needed, by ledger or by time", () => {
  const lastSecond = 1_767_225_600n + 500n * 5n;
  const status = (until: number | bigint) =>
    fuzz(
      suiteOf(
        (lab) => lab.add({ amount: 1n }),
        ({ lab }) => {
          keepAndExtend(500)(lab);
          return { keepAlive: ({ kind }) => kind === "persistent" && until, invariants: ["no_mid_lifecycle_expiry"] };
        },
      ),
      { cases: 10 },
    ).status;
  assert.deepEqual([1500, 1501, lastSecond, lastSecond + 5n].map(status), ["held", "violated", "held", "violated"]);
});

test("a run that is too short for anything to expire is inconclusive", () => {
  const { status, doubts } = fuzz(suiteOf(keep, undefined, { advance: advance.fixed(1) }));
  assert.equal(status, "inconclusive");
  assert.match(doubts[0].message, /"no_mid_lifecycle_expiry" was never put to the test: no case lasted long enough/);
});

test("a keepAlive that is over before the run starts is inconclusive", () => {
  assert.equal(
    fuzz(
      suiteOf(keep, () => ({ keepAlive: () => 60, invariants: ["no_mid_lifecycle_expiry"] })),
      { cases: 10 },
    ).status,
    "inconclusive",
  );
});

test("a temporary entry that must stay alive is seen to lapse", () => {
  const run = fuzz(
    suiteOf(
      (lab) => lab.lend({ slot: 0, value: 1 }),
      () => ({ keepAlive: ({ kind }) => kind === "temporary", invariants: ["no_mid_lifecycle_expiry"] }),
    ),
  );
  assert.match(messages(run).join(), /lab temporary \["Lent", 0\] lapsed for good after ledger 1,015/);
});

test("a contract may not extend an entry past its grace, though anyone outside may", () => {
  const run = (ledgers: number) =>
    fuzz(
      suiteOf(
        keepAndExtend(ledgers),
        () => ({ keepAlive: () => 1200, grace: 50, invariants: ["no_unbounded_ttl_extension"] }),
        { advance: advance.still },
      ),
    );
  const within = run(250);
  assert.deepEqual(
    [within.status, within.handlers[1].name, within.handlers[1].outcomes.success > 0],
    ["held", "extend_ttl", true],
  );
  assert.match(messages(run(251)).join(), /extend, which nobody had to sign, extended lab .* to 51 ledgers past/);
});

test("a call that cannot restore all that it needs is found, and one that time alone stops is not", () => {
  const run = (count: number) =>
    fuzz(
      suiteOf(
        (lab) => lab.keep_many({ count }),
        ({ lab, admin }) => ({
          calls: {
            rewrite: () => lab.keep_many({ count }),
            signed: { signers: [admin], call: () => lab.admin_add({ amount: 1n }) },
            early: () => lab.add_capped({ amount: lab.now(), cap: 1_767_225_700n }),
          },
          invariants: ["restore_restores_function"],
        }),
        { limits: { diskReadEntries: 5 }, advance: advance.fixed(1) },
      ),
      { cases: 5 },
    );
  assert.equal(run(3).status, "held");
  assert.match(
    messages(run(4)).join(),
    /"rewrite" fails once the entries have expired: .* 6 entries read from disk, where the limit is 5/,
  );
});

test("a call that needs a temporary entry does not survive archival", () => {
  const run = fuzz(
    suiteOf(
      (lab) => lab.lend({ slot: 0, value: 1 }),
      ({ lab }) => ({
        calls: { share: () => lab.divide({ dividend: 1, divisor: lab.lent({ slot: 0 }) ?? 0 }) },
        invariants: ["restore_restores_function"],
      }),
    ),
  );
  assert.deepEqual(story(run.findings[0]), ["alice act()"]);
});

test("a restore is held to its budget in entries, bytes and fee", () => {
  const status = (restoreBudget: TtlArchivalOptions["restoreBudget"]) =>
    fuzz(
      suiteOf(keep, () => ({ restoreBudget, invariants: ["restore_cost_within_budget"] })),
      { cases: 8 },
    ).status;
  assert.equal(status({ entries: 3, bytes: 100_000, fee: 10_000_000 }), "held");
  for (const budget of [{ entries: 2 }, { bytes: 1000 }, { fee: 1000 }]) assert.equal(status(budget), "violated");
});

test("an answer that rests on a temporary entry is found, and one that rests on the clock is not", () => {
  const run = (read: (lab: Lab["lab"]) => unknown) =>
    fuzz(
      suiteOf(
        (lab) => lab.lend({ slot: 0, value: 7 }),
        ({ lab }) => ({ fixedAnswers: { answer: () => read(lab) }, invariants: ["temporary_entries_decide_nothing"] }),
      ),
      { cases: 8 },
    );
  assert.equal(run((lab) => lab.now()).status, "held");
  assert.equal(run((lab) => void lab.lent({ slot: 0 })).status, "inconclusive");
  assert.deepEqual(messages(run((lab) => lab.lent({ slot: 0 }))), [
    'temporary_entries_decide_nothing: "answer" is none once lab temporary ["Lent", 0] lapses, and 7 if anyone extends it',
  ]);
});

test("aimed gaps land on a ledger in storage, a time in an argument, and either side of a TTL", () => {
  const run = fuzz(({ world, handler, invariant, configure }) => {
    configure({ advance: advance.aimed() });
    const { lab, alice } = laboratory(world);
    const deadline = world.now.timestamp + 1_234_567n;
    const ttl = world.entries()[0].liveUntil;
    lab.keep({ slot: 0, value: 777_777 });
    handler("act", {
      actors: alice,
      args: () => fc.constant({ cap: deadline }),
      call: (_, { cap }) => lab.add_capped({ amount: 0n, cap }),
    });
    for (const ledger of [777_777, ttl - 1, ttl, ttl + 1])
      invariant(`not at ${ledger}`, () => world.now.ledger !== ledger);
    invariant("not at the deadline", () => world.now.timestamp !== deadline);
  });
  assert.equal(run.findings.length, 5);
});

test("the pack says what it expected", () => {
  const refuses = (options: (cast: Lab) => any, message: RegExp) =>
    assert.throws(() => fuzz(suiteOf(keep, options)), message);
  refuses(({ alice }) => ({ contracts: alice }), /expected a deployed contract, and alice is not one/);
  refuses(() => ({ invariants: ["restore_restores_function"] }), /needs the option `calls`/);
  refuses(() => ({ keepalive: () => 1 }), /no option "keepalive". Did you mean "keepAlive"/);
  refuses(() => ({ keepAlive: () => 2000n }), /returned 2000n for lab instance, and must return a ledger as a number/);
  refuses(() => ({ keepAlive: (entry: any) => entry.key.length }), /`keepAlive` of ttlArchival failed on lab instance/);
  assert.throws(() => build((context) => ttlArchival(context)), /expected a Wasm contract to watch/);
  assert.throws(
    () => build(({ world }) => ttlArchival({ world } as any)),
    /expected all that the suite's body is given/,
  );
});
