// Repros that carry their set-up.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { exportFinding, replay, replayText, run } from "../../engine/index.js";
import { formatRepro } from "../../engine/repro/format.js";
import { printBasis } from "../../engine/repro/print.js";
import { Pool } from "../../engine/run/pool.js";
import { Replayer } from "../../engine/run/repro/replayer.js";
import { reproFrom } from "../../engine/run/repro/repro-file.js";
import type { WorkerProcess } from "../../engine/run/worker-process.js";
import { built, project, ROOT } from "../support/project.js";

const HEAD = 'squall 2\nsuite "vault" from "./vault.wasm"\nsetup user alice\nsetup token USDC\n';
const problemsOf = (source: string) =>
  reproFrom("a.squall", source).problems.map(({ start, message }) => `${start.line}:${start.column} ${message}`);

const MISTAKES: Record<string, RegExp> = {
  "setup deplyo vault()": /^5:7 set-up cannot "deplyo"\. Did you mean "deploy"/,
  "setup deploy vault": /^5:19 expected "\(" after vault/,
  "setup deploy vault(admin: alcie)": /^5:27 set-up has no actor or contract "alcie"\. Did you mean "alice"/,
  "setup deploy vault(hash: child@blank)": /^5:26 set-up has no blank "child"/,
  "setup deploy vault(hash: pool@cod)": /^5:26 in set-up, nothing is written @cod\. Did you mean "code"/,
  "setup deploy vault(key: USDC@public_key)": /^5:25 only an actor has a public key/,
  "setup deploy vault() by [alice]": /^5:22 expected the end of the line/,
  "setup admin alice": /^5:13 set-up already has an actor or contract "alice"/,
  "setup fund USDC(to: [alice], amount: 5)": /^5:38 amount: expected a bigint/,
  "setup fund USDC(to: alice, amount: 5n)": /^5:21 to: expected a list of names/,
  "setup call vault open()\nsetup deploy vault()": /^5:12 "vault" is not there until line 6/,
  "setup adopt pool": /^5:1 adopt needs the code that a call created it from/,
};

test("a mistake in a `setup` line is told with its place", () => {
  for (const [line, pattern] of Object.entries(MISTAKES))
    assert.match(problemsOf(HEAD + line).join("\n"), pattern, line);
  assert.deepEqual(problemsOf(`${HEAD}setup deploy first(next: second)\nsetup deploy second() from first`), []);
  assert.match(
    problemsOf(HEAD.replace("2", "1")).join(),
    /^3:1 a file with `setup` lines starts with the line: squall 2/,
  );
  assert.match(problemsOf(HEAD.replace(".wasm", ".squall.ts")).join(), /^3:1 a suite has a set-up of its own/);
});

test("an actor may still be called setup", () => {
  const { problems, repro } = reproFrom("a.squall", 'squall 1\nsuite a from "a.ts"\nsetup deploy(amount: 1n)');
  assert.deepEqual([problems, repro.setUp, repro.lines.map(({ kind }) => kind)], [[], [], ["call"]]);
});

test("formatting spaces `setup` lines as they are saved", () => {
  const line = "setup call USDC mint(to: alice, key: alice@public_key) by [alice]\n";
  assert.equal(
    formatRepro(`${HEAD}setup  call USDC  mint ( to:alice,key : alice @ public_key )by[ alice ]`),
    HEAD + line,
  );
});

test("a finding with no suite is saved with its set-up, and is fixed only by a change to the code alone", async (t) => {
  const { folder, write } = project(t, { "custody.wasm": built("bench/bugs/wasm/custody.wasm") });
  const path = join(folder, "bug.squall");
  const [report] = await run(join(folder, "custody.wasm"), { seed: 1, cases: 8, workers: 1 });
  const { text } = exportFinding(report, report.findings[0], path);
  assert.ok(report.plan?.includes("initialize custody initialize(owner: admin, token: USDC)"));
  assert.match(text, /^squall 2\n/);
  assert.deepEqual(
    text.match(/(?<=^setup ).*/gm),
    report.plan?.filter((line) => !line.startsWith("law ")),
  );
  assert.equal(formatRepro(text), text);

  const pool = new Pool(1, () => undefined);
  t.after(() => pool.close());
  const tasks = new Set<string>();
  const ask: WorkerProcess["ask"] = (task, input) => {
    tasks.add(task);
    return pool.first.ask(task, input);
  };
  const replayed = async (source: string) => {
    const { replay } = await new Replayer({ ask } as never).replay(reproFrom(path, source), {});
    return `${replay.status} ${replay.unconfirmed?.message ?? replay.problems.at(0)?.message ?? ""}`;
  };
  assert.equal(await replayed(text), "violated ");
  assert.equal(await replayed(`\ufeff${text.replaceAll("\n", "\r\n")}`), "violated ");
  // An admin may do what the steps do.
  const promoted = text.replace("setup user alice", "setup admin alice");
  assert.match(await replayed(promoted), /^stale .*the code has not changed, and the contracts are set up differently/);

  write("custody.wasm", built("bench/bugs/wasm/custody_fixed.wasm"));
  assert.equal(await replayed(text), "fixed ");
  assert.match(
    await replayed(promoted),
    /^stale .*besides the change to the code, the contracts are set up differently/,
  );
  const twice = text.replace(/^setup initialize.*\n/m, "$&$&");
  assert.match(await replayed(twice), /^stale .*custody\.initialize (refused|trapped).*Mend the file's `setup` lines/);
  write("custody.wasm", built("bench/bugs/wasm/price_feed.wasm"));
  assert.match(await replayed(text), /^stale .*there is no argument "owner".*Mend the file's `setup` lines/);
  assert.deepEqual([...tasks], ["open", "replay"]);
});

test("the samples of version 2 show their violations, and can be confirmed once those are gone", async (t) => {
  const { folder, write, read } = project(t, {
    "crowdfund.wasm": built("bench/bugs/wasm/crowdfund.wasm"),
    "htlc_early_refund.wasm": built("examples/intents/wasm/htlc_early_refund.wasm"),
    "crowdfund.squall": built("test/formats/with-set-up/crowdfund.squall"),
    "htlc.squall": built("test/formats/with-set-up/htlc.squall"),
  });
  assert.deepEqual(
    (await replay(folder)).map(({ status, findings }) => [status, findings[0]?.violation.source]),
    [
      ["violated", "no_free_payout"],
      ["violated", "refund.early_refund"],
    ],
  );
  // With no funds nobody can pledge.
  const edited = read("crowdfund.squall").replace(/amount: 10+n/, "amount: 0n");
  const path = join(folder, "crowdfund.squall");
  assert.ok((await replayText(edited, path)).unconfirmed);
  write("crowdfund.squall", edited);
  const [{ status }] = await replay(path, { confirm: true });
  assert.deepEqual([status, read("crowdfund.squall").startsWith(`${edited}confirmed on `)], ["passed", true]);
});

test("new code is not called fixed where it may only need more set-up", async (t) => {
  const { folder } = project(t, { "vault.wasm": built("test/contracts/lab.wasm") });
  const pool = new Pool(1, () => undefined);
  t.after(() => pool.close());
  const replayer = new Replayer(pool.first);
  const head = `${HEAD}setup admin boss\nsetup deploy vault(admin: boss)\n`;
  async function verdictOn(steps: string) {
    const play = (text: string) => replayer.replay(reproFrom(join(folder, "a.squall"), text), {});
    const source = `${head}${steps.replaceAll("; ", "\n")}\nfound violation no_free_payout\n`;
    const { toConfirm } = await play(source);
    assert.ok(toConfirm, steps);
    const { replay } = await play(`${source}found on ${printBasis({ ...toConfirm, code: "earlier" })}`);
    return replay.unconfirmed?.message ?? replay.status;
  }
  const add = "alice add(amount: 1n)";
  const adminAdd = "alice admin_add(amount: 1n)";
  const pay = "alice pay(asset: USDC, from: alice, amount: 1n)";
  assert.equal(await verdictOn(`${add}; ${adminAdd}`), "fixed");
  assert.match(
    await verdictOn(`${adminAdd}; ${add}`),
    /may no longer fit the code: vault\.admin_add now lacks a signature/,
  );
  assert.match(await verdictOn(pay), /may no longer fit the code: USDC\./);
  assert.equal(await verdictOn(`${pay}   # contract_error`), "fixed");
});

test("the example in the docs replays", async () => {
  const [, source = ""] = /```squall\n(squall 2[^]*?)```/.exec(built("docs/reference/repros.md").toString()) ?? [];
  const { status, log } = await replayText(source, join(ROOT, "bench/bugs/wasm/a.squall"));
  assert.deepEqual([status, log.steps.map(({ outcome }) => outcome.kind)], ["passed", ["success"]]);
});
