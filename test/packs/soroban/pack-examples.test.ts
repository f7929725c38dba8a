import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "../../../engine/index.js";
import { EXAMPLE_SEEDS, story } from "../../support/in-process.js";
import { ROOT, withoutTiming } from "../../support/project.js";

async function findingsOf(folder: string, suite: string) {
  const all = [];
  for (const seed of EXAMPLE_SEEDS)
    all.push((await run(`${ROOT}examples/${folder}`, { suite, seed, workers: 1, replay: false }))[0].findings);
  return all;
}

test("short-window shrinks to three transfers, one stroop over the cap and one installed window apart", async () => {
  for (const [finding, ...others] of await findingsOf("policy-bypass", "short-window")) {
    const { steps } = finding.log;
    assert.deepEqual([finding.violation.source, others], ["rolling_cap", []]);
    assert.deepEqual(
      steps.map(({ handler, args }) => [handler, args.amount]),
      [
        ["transfer", 1],
        ["transfer", 50_0000000],
        ["transfer", 50_0000000],
      ],
    );
    assert.equal(steps[2].ledger_sequence - steps[0].ledger_sequence, 1728);
    assert.ok(steps.every(({ calls }) => calls[0].xdr.auth?.length === 1));
  }
});

test("rotation shrinks to a spend, the rule's rotation and another spend", async () => {
  const minimum = [
    "wallet.agent transfer(to: outsider, amount: 1n)",
    'wallet.owner rotate_rule(rule: "session")',
    "wallet.agent transfer(to: outsider, amount: 500000000n)",
  ];
  for (const findings of await findingsOf("policy-bypass", "rotation"))
    assert.deepEqual(findings.map(story), [minimum]);
});

const create = (days: number) => `alice create_stream(to: bob, amount: 1n, days: ${days})`;

test("stream shrinks to a stream of 30 days and any step 30 days later", async () => {
  for (const findings of await findingsOf("ttl-archival", "stream")) {
    assert.deepEqual(findings.map(({ violation }) => violation.source).sort(), [
      "instance_alive",
      "no_mid_lifecycle_expiry",
    ]);
    for (const steps of findings.map(story))
      assert.deepEqual([steps.length, steps[0], steps[1].split(" ")[0]], [2, create(30), "+518400"]);
  }
});

test("keep-alive shrinks to a stranger's bump of a one-day stream", async () => {
  for (const findings of await findingsOf("ttl-archival", "keep-alive"))
    assert.deepEqual(findings.map(story), [[create(1), "stranger bump_ttl(id: 0)"]]);
});

test("restore-cost shrinks to one withdrawal from three archived streams", async () => {
  const minimum = [create(1), create(1), create(1), "+518400 bob withdraw_many(ids: [0, 1, 2])"];
  for (const findings of await findingsOf("ttl-archival", "restore-cost"))
    assert.deepEqual(findings.map(story), [minimum]);
});

test("the controls hold, with the same report on one worker and two", async () => {
  for (const [folder, suite] of [
    ["policy-bypass", "correct-window"],
    ["ttl-archival", "stream-fixed"],
  ]) {
    const on = async (workers: number) =>
      (await run(`${ROOT}examples/${folder}`, { suite, seed: 1, cases: 64, workers }))[0];
    const one = await on(1);
    const two = await on(2);
    assert.equal(one.outcome.status, "held");
    assert.deepEqual(withoutTiming(one), withoutTiming(two));
  }
});
