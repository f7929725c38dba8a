// Repros of the first release that were found with no suite, and so name no set-up.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { test, type TestContext } from "node:test";
import { BUGS } from "../../bench/bugs/catalogue.js";
import { contractsOf, type PlanAction, referenceTo, type SetupPlan } from "../../engine/contract/set-up-plan.js";
import { mapFields } from "../../engine/core/values/plain-data.js";
import { replay, replayText } from "../../engine/index.js";
import { namesIn, renamed, withActor } from "../../engine/infer/set-up/index.js";
import type { TaskName } from "../../engine/protocol/messages.js";
import { Pool } from "../../engine/run/pool.js";
import { Replayer } from "../../engine/run/repro/replayer.js";
import { readRepro, reproFrom } from "../../engine/run/repro/repro-file.js";
import { planlessSamples } from "../support/planless-samples.js";

const corrected = (wasm: string) =>
  BUGS.some(({ name }) => `${name}.wasm` === wasm) ? wasm.replace(".wasm", "_fixed.wasm") : wasm;

test("each sample shows the violation that it was saved for", async (t) => {
  const { folder, files, read } = planlessSamples(t);
  assert.equal(files.length, 27);
  const replays = await replay(files.map((file) => join(folder, file)));
  assert.deepEqual(
    replays.map(({ status, findings, problems }, at) => [files[at], status, findings[0]?.violation.source, problems]),
    files.map((file) => [file, "violated", /^found violation (.+)/m.exec(read(file))?.[1], []]),
  );
});

test("on corrected code a sample is neither violated nor, until it is confirmed, fixed", async (t) => {
  const { folder, files } = planlessSamples(t, corrected);
  const chosen = files.filter((file) => /^(cbs7|custody|crowdfund|share_vault|swap_pair)/.test(basename(file)));
  const paths = chosen.map((file) => join(folder, file));
  assert.deepEqual(
    (await replay(paths)).map(({ status, unconfirmed }) => [status, unconfirmed !== undefined]),
    chosen.map(() => ["stale", true]),
  );
  const [confirmed] = await replay(paths[1], { confirm: true });
  assert.deepEqual([confirmed.status, confirmed.confirmed], ["passed", true]);
});

/** First deposits, after which the samples for these contracts show nothing. */
const FIRST_CALLS: Record<string, [name: string, args: Record<string, unknown>]> = {
  share_vault: ["deposit", { from: referenceTo("admin"), amount: 10n ** 11n }],
  stability_pool: ["join", { member: referenceTo("bob"), amount: 10n ** 11n }],
  swap_pair: ["add_liquidity", { provider: referenceTo("bob"), max_a: 10n ** 11n, max_b: 10n ** 11n }],
};

/** Stands for a later learner: it makes more calls, with other numbers, under other names. */
function perturbed(plan: SetupPlan): SetupPlan {
  const withOtherNumbers = (action: PlanAction): PlanAction => {
    if (action.kind === "fund") return { ...action, amount: 10n ** 12n };
    if (!("args" in action)) return action;
    const other = (value: unknown) => (typeof value === "bigint" ? 1n : typeof value === "number" ? value + 1 : value);
    return { ...action, args: mapFields(action.args, other) };
  };
  const calls = contractsOf(plan).flatMap(({ name }): PlanAction[] =>
    name in FIRST_CALLS
      ? [{ kind: "call", contract: name, function: FIRST_CALLS[name][0], args: FIRST_CALLS[name][1] }]
      : [],
  );
  const wait = { kind: "wait", gap: { ledgers: 2000, seconds: 10_000 } } as const;
  const [{ name: lender }] = contractsOf(plan);
  const busy: SetupPlan = {
    ...plan,
    mocks: [...plan.mocks, { kind: "borrower", name: "taker", lender, callback: "on_loan", arity: 1, tokens: [] }],
    actions: [...plan.actions.map(withOtherNumbers), ...calls, wait],
    starts: [
      { name: "s", steps: [{ contract: "taker", function: "set_mode", actor: "alice", args: { mode: "Keep" } }] },
    ],
  };
  return renamed(busy, new Map(namesIn(plan).map((name, at) => [name, `name_${at}`])));
}

function replayerWith(t: TestContext, change: (plan: SetupPlan) => SetupPlan) {
  const pool = new Pool(1, () => undefined);
  t.after(() => pool.close());
  async function ask(task: TaskName, input: any) {
    const answer: any = await pool.first.ask(task, input);
    return task === "learn" ? { plan: change(answer.plan) } : answer;
  }
  return new Replayer({ ask } as never);
}

const PERTURBED =
  /^(airdrop|cbs7|crowdfund|game_token|htlc|share_vault|stability_pool\.pay|swap_pair|vesting|with-others.reward)/;

test("the samples still reproduce when the learner makes other calls, with other numbers and names", async (t) => {
  const { folder, files } = planlessSamples(t);
  const replayer = replayerWith(t, perturbed);
  for (const name of files.filter((file) => PERTURBED.test(file))) {
    const file = readRepro(join(folder, name));
    const { replay } = await replayer.replay(file, {});
    assert.deepEqual(
      [replay.status, replay.findings[0]?.violation.source, replay.differences?.length],
      ["violated", file.repro.found[0].text, 1],
      `${name}: ${JSON.stringify(replay.problems)}`,
    );
  }
});

test("a name that the learner no longer gives is matched, or else supplied", async (t) => {
  const { folder, files, read } = planlessSamples(t);
  const sample = files.find((file) => file.startsWith("airdrop")) ?? "";
  const replayer = replayerWith(t, (plan) => {
    const withTwo = withActor(plan, { name: "first", isAdmin: true });
    return { ...withTwo, actors: withTwo.actors.toReversed() };
  });
  const source = read(sample)
    .replace(/^admin /m, "distributor ")
    .replace("bob", "carol");
  const { replay } = await replayer.replay(reproFrom(join(folder, sample), source), {});
  assert.deepEqual([replay.status, replay.findings[0]?.violation.source], ["violated", "no_free_payout"]);
});

test("with another learner, corrected code is still neither accused nor called fixed", async (t) => {
  const { folder, files } = planlessSamples(t, corrected);
  const file = readRepro(join(folder, files.find((name) => name.startsWith("share_vault")) ?? ""));
  const { replay } = await replayerWith(t, perturbed).replay(file, {});
  assert.deepEqual([replay.status, replay.unconfirmed?.sources], ["stale", ["payments_are_credited"]]);
});

/** The campaign must stay open, which takes a goal above the likeliest. */
const SHORT_OF_ITS_GOAL = `squall 1
suite "crowdfund" from "./crowdfund.wasm"
alice pledge(backer: alice, amount: 50_000_000n)
founder finalize()`;

test("settings are varied until the file's steps end as recorded and its violation shows", async (t) => {
  const { folder } = planlessSamples(t);
  const rest = `   # contract_error GoalNotMet
alice USDC.transfer(amount: 50_000_000n)
alice refund(backer: alice)
found violation no_free_payout`;
  const { status, log, report } = await replayText(SHORT_OF_ITS_GOAL + rest, join(folder, "a.squall"));
  assert.deepEqual([status, log.steps[1].outcome.error?.name], ["violated", "GoalNotMet"]);
  assert.ok(BigInt(/goal: (\d+)n/.exec(report?.plan?.join() ?? "")?.[1] ?? 0) > 50_000_000n);
});

test("settings are never varied to make a file pass", async (t) => {
  const { folder } = planlessSamples(t);
  const { status } = await replayText(`${SHORT_OF_ITS_GOAL} -> contract_error GoalNotMet`, join(folder, "a.squall"));
  assert.equal(status, "violated");
});
