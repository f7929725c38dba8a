// `check`: fixed scenarios, which may wait, and which keep their evidence.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { Keypair } from "@stellar/stellar-sdk";
import { reportSchema } from "../../engine/protocol/report.js";
import { livingProcesses } from "../editor/support/processes.js";
import { until } from "../editor/support/until.js";
import { HOSTILE } from "../support/hostile.js";
import { project } from "../support/project.js";
import { pourOut, replyWith, serving, sparePort } from "../support/servers.js";

const suiteOf = (body: string) => `import { suite, fc, assert, attempt, Concern, Inconclusive } from "squall-fuzz";
const pause = (ms = 20) => new Promise((resolve) => setTimeout(resolve, ms));
suite("a", ({ world, handler, invariant, check }) => {
  ${body}
});`;

async function ran(t: TestContext, body: string, ...flags: string[]) {
  const folder = project(t, { "a.squall.ts": suiteOf(body) });
  const result = await folder.squall("run", "--workers", "1", "--seed", "1", "--json", "run.json", ...flags);
  assert.ok(existsSync(join(folder.folder, "run.json")), result.stderr);
  const report = reportSchema.parse(folder.report());
  const statuses = Object.fromEntries(report.invariants.map(({ name, status }) => [name, status]));
  const doubt = (name: string) => report.doubts.find(({ source }) => source === name)?.message ?? "";
  return { ...folder, ...result, report, statuses, doubt };
}

test("each check ends in its own way, and none stops the rest", async (t) => {
  const { status, statuses, report, doubt, folder, squall, read } = await ran(
    t,
    `check("throws", { source: "RFC 1", run: async () => { await pause(); throw new Error("no good"); } });
    check("true", { run: () => true });
    check("false", { run: async () => false });
    check("asserts", { run: async () => { await pause(); assert.equal(1, 1); } });
    check("silent", { run: async () => { [1].every((it) => it > 1); } });
    check("truthy", { run: () => 1 });
    check("unsure", { run: () => { assert(true); throw new Inconclusive("the moon is down"); } });
    check("skips", { run: ({ skip }) => skip("not here") });
    check("warns", { run: () => { throw new Concern("fees", "a little high", { warning: true }); } });
    check("slow", { timeout: "50ms", run: ({ part }) => void part("long", () => new Promise(() => {})) });
    check("parts", { run: ({ part }) => { part("one", () => true); part("two", async () => (await pause(), false)); return true; } });
    check("idle part", { run: async ({ part }) => { await part("one", () => {}); return true; } });`,
    "--junit",
    "junit.xml",
  );
  assert.deepEqual(statuses, {
    throws: "violated",
    true: "held",
    false: "violated",
    asserts: "held",
    silent: "inconclusive",
    truthy: "inconclusive",
    unsure: "inconclusive",
    skips: "skipped",
    warns: "held",
    slow: "inconclusive",
    parts: "violated",
    "idle part": "inconclusive",
  });
  assert.equal(status, 1);
  assert.deepEqual(
    report.findings.map(({ violation: it, rests_on, location }) => [
      it.source,
      it.subject,
      it.message,
      rests_on,
      location?.line,
    ]),
    [
      ["throws", undefined, "no good", "RFC 1", 4],
      ["false", undefined, "returned false", undefined, 6],
      ["parts", "two", "returned false", undefined, 14],
    ],
  );
  assert.equal(report.warnings[0].violation.message, "a little high");
  assert.match(doubt("silent"), /could not fail/);
  assert.match(doubt("slow"), /did not end within 50ms/);
  assert.match(read("junit.xml"), /name="check unsure"[^]*?the moon is down/);
  // With no steps, a repro would read as fixed.
  assert.deepEqual(
    readdirSync(folder).filter((it) => it.endsWith(".squall")),
    [],
  );
  for (const command of [
    ["replay", "run.json"],
    ["export", "--from", "run.json", "--out", "r.squall"],
  ]) {
    const refused = await squall(...command);
    assert.deepEqual([refused.status, /is a check, whose finding has no steps/.test(refused.stderr)], [2, true]);
  }
});

test("a run whose checks were all skipped does not hold", async (t) => {
  const { status, stdout } = await ran(t, `check("skips", { run: ({ skip }) => skip("not here") });`);
  assert.equal(status, 3);
  assert.match(stdout, /every check was skipped/);
});

test("concurrent checks overlap and keep their own assertions, others take turns, and all share what is started once", async (t) => {
  const { statuses, stderr } = await ran(
    t,
    `const seen = [];
    let open;
    const gate = new Promise((resolve) => (open = resolve));
    const start = ({ defer }) => { defer(() => console.log("ended after", seen.join())); return seen.push("start"); };
    check("waits", { concurrent: true, run: async ({ shared }) => { await shared(start); await gate; seen.push("waits"); } });
    check("opens", { concurrent: true, run: async ({ shared }) => { await shared(start); assert(true); seen.push("opens"); open(); } });
    check("first", { run: async () => { await pause(); seen.push("first"); return true; } });
    check("second", { run: async ({ shared }) => { seen.push("second"); return (await shared(start)) === 1; } });`,
  );
  assert.deepEqual(statuses, { waits: "inconclusive", opens: "held", first: "held", second: "held" });
  assert.match(stderr, /ended after start,opens,waits,first,second/);
});

test("checks stand beside a search, call contracts from set-up's state, and can be chosen", async (t) => {
  const body = `const [admin] = world.actors("admin");
    const lab = world.deploy("lab", "./lab.wasm", { admin });
    handler("add", { actors: admin, call: () => lab.add({ amount: 1n }) });
    invariant("positive", () => lab.total() >= 0n);
    check("twice", { run: async () => {
      await pause();
      assert.equal(world.probe({ signers: [admin] }, () => (lab.add({ amount: 2n }), lab.add({ amount: 2n }))), 4n);
      return lab.total() === 0n;
    } });`;
  const whole = await ran(t, body, "--cases", "4");
  assert.deepEqual([whole.status, whole.statuses, whole.report.cases_run], [0, { positive: "held", twice: "held" }, 4]);
  assert.deepEqual(
    whole.report.invariants[1].evidence?.map((it) => it.kind === "note" && `${it.title} = ${String(it.value)}`),
    ["lab.add(amount: 2n) = 2n", "lab.add(amount: 2n) = 4n", "lab.total() = 0n"],
  );
  const one = await ran(t, body, "--only", "twice");
  assert.deepEqual([one.status, one.statuses, one.report.cases_run], [0, { positive: "skipped", twice: "held" }, 0]);
  whole.write("a.squall.ts", suiteOf(body.replace('"twice"', '"positive"')));
  assert.match((await whole.squall("run")).stderr, /duplicate name: invariant "positive"/);
});

test("requests and replies are evidence, with secrets removed and text kept as text", async (t) => {
  const seed = Keypair.random().secret();
  const secrets = ["header-s3cret", "query-s3cret", "body-s3cret", "own/s3cret", "cookie-s3cret"];
  const url = await serving(t, ({ headers, url }, response) => {
    response.setHeader("set-cookie", "id=cookie-s3cret");
    replyWith(response, {
      echo: [headers.authorization, url, seed, "own/s3cret"],
      text: HOSTILE,
      long: "y".repeat(20_000),
    });
  });
  const { report, read, stdout } = await ran(
    t,
    `check("leaky", { run: async ({ request, secret, note }) => {
      const { json } = await request("${url}/pay?api_key=query-s3cret&page=2", {
        headers: { Authorization: "Bearer header-s3cret" },
        body: { amount: 5n, client_secret: "body-s3cret", token: "USDC" },
      });
      note(json.text, json.echo);
      secret("own/s3cret");
      assert.fail("it said " + json.echo.join(" "));
    } });`,
    ...["--html", "run.html", "--junit", "junit.xml"],
  );
  for (const text of [stdout, read("run.json"), read("run.html"), read("junit.xml")])
    for (const secret of [seed, ...secrets]) assert.ok(!text.includes(secret), secret);
  assert.ok(!read("run.html").includes("<script>") && !stdout.includes("\u001b"));
  const [exchange] = report.findings[0].evidence ?? [];
  assert.ok(exchange.kind === "exchange");
  assert.deepEqual(exchange.request, {
    method: "POST",
    url: `${url}/pay?api_key=removed&page=2`,
    headers: { "content-type": "application/json", Authorization: "[removed]" },
    body: '{"amount":"5","client_secret":"[removed]","token":"USDC"}',
  });
  assert.deepEqual([exchange.reply?.status, exchange.reply?.body?.length], [200, 16_384]);
  assert.match(stdout, /POST \/pay\S+ +200 \{"echo":\["Bearer \[removed\]"/);
});

test("a server that hangs, is down or never stops leaves that check inconclusive, and a redirect is not followed", async (t) => {
  const asked: unknown[] = [];
  const url = await serving(t, (incoming, response) => {
    asked.push(incoming.url);
    if (incoming.url === "/endless") pourOut(response);
    if (incoming.url === "/drips") response.write("{");
    if (incoming.url === "/moved") response.writeHead(302, { location: "/elsewhere" }).end();
  });
  const { statuses, doubt } = await ran(
    t,
    `const places = { hangs: "${url}/hangs", drips: "${url}/drips", endless: "${url}/endless", down: "http://127.0.0.1:${await sparePort()}", moved: "${url}/moved" };
    for (const [name, url] of Object.entries(places))
      check(name, { concurrent: true, run: async ({ request }) => (await request(url, { timeout: /hangs|drips/.test(name) ? "2s" : "60s" })).status === 302 });`,
  );
  assert.deepEqual(Object.values(statuses), ["inconclusive", "inconclusive", "inconclusive", "inconclusive", "held"]);
  assert.match(doubt("hangs"), /GET http:\/\/127\.0\.0\.1:\d+ got no reply within 2s$/);
  assert.match(doubt("drips"), /within 2s$/);
  assert.match(doubt("endless"), /a body of over 1 MiB/);
  assert.match(doubt("down"), /got no reply: connection refused$/);
  assert.ok(!asked.includes("/elsewhere"));
});

test("forAll shrinks a failure without sliding into another, and repeats from its seed", async (t) => {
  const body = `check("small", { run: async ({ forAll }) => void (await forAll(fc.array(fc.nat(1000), { minLength: 1 }), async (list) => {
      if (list.join() === "0") throw new Concern("zero", "another bug");
      if (list.some((it) => it >= 900)) throw new Concern("large", list.join());
      return true;
    })) });
    check("sound", { run: async ({ forAll }) => void (await forAll(fc.nat(), (it) => it >= 0)) });`;
  const first = await ran(t, body, "--cases", "30");
  const second = await ran(t, body, "--cases", "30");
  assert.deepEqual(
    first.report.findings.map(({ violation }) => violation.message),
    ["900"],
  );
  assert.deepEqual(first.report.findings, second.report.findings);
  assert.deepEqual([first.statuses.sound, first.report.invariants[1].checks], ["held", 30]);
});

for (const signal of ["SIGINT", "SIGKILL"] as const) {
  test(`a launched command does not outlive a run that gets ${signal}`, async (t) => {
    const { start, read, report, folder } = project(t, {
      "stubborn.cjs": `process.on("SIGTERM", () => {}); require("fs").writeFileSync("pid", process.env.MARK + process.pid); setTimeout(() => {}, 120_000);`,
      "a.squall.ts": suiteOf(`check("first", { run: () => false });
        check("waits", { run: ({ launch }) => { launch('"$NODE" stubborn.cjs & wait', { env: { NODE: process.execPath, MARK: "=" } }); return new Promise(() => {}); } });
        check("last", { run: () => true });`),
    });
    const run = start("run", "--workers", "1", "--json", "run.json");
    const pid = Number(await until(() => existsSync(join(folder, "pid")) && read("pid").slice(1)));
    process.kill(-run.pid, signal);
    await run.finished;
    await until(() => !livingProcesses().some((it) => it.pid === pid));
    if (signal === "SIGINT")
      assert.deepEqual(
        report().invariants.map(({ status }) => status),
        ["violated", "inconclusive", "inconclusive"],
      );
  });
}

test("a check that never gives up the thread is named", async (t) => {
  const { squall } = project(t, {
    "a.squall.ts": suiteOf(`check("spins", { run: async () => { await pause(); for (;;); } });`),
  });
  const { status, stderr } = await squall("run", "--workers", "1", "--timeout", "2s");
  assert.equal(status, 2);
  assert.match(stderr, /a\.squall\.ts:4: check "spins" of suite "a" in a\.squall\.ts did not return/);
});
