// A repro from when its violation is first seen until it is fixed or confirmed, through the command.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { exportFinding, replay, replayText } from "../../engine/index.js";
import { SLOW_TO_SHRINK } from "../support/slow-to-shrink.js";
import { built, labSuite, project } from "../support/project.js";

const reprosIn = (folder: string) => readdirSync(folder).filter((name) => name.endsWith(".squall"));
/** Other bytes that do the same: an empty custom section is added. */
const rebuilt = (wasm: Buffer) => Buffer.concat([wasm, Buffer.from([0, 2, 1, 120])]);
const BUGGY = built("examples/token/token.wasm");
const FIXED = built("examples/token/token_fixed.wasm");

const TOKEN = `import { fc, suite } from "squall-fuzz";
import { SLACK } from "./slack.js";
suite("token", ({ world, handler, invariant, configure }) => {
  configure({ cases: 4 });
  const [admin, alice] = world.actors("admin", "alice");
  const token = world.deploy("token", "./token.wasm", { admin });
  token.mint({ to: alice, amount: 5n });
  token.approve({ from: alice, spender: alice, amount: 500n });
  handler("pull", { actors: alice, call: (from) => token.transfer_from({ spender: from, from, to: from, amount: 5n }) });
  handler("mint", { actors: admin, call: () => token.mint({ to: alice, amount: 1n }) });
  invariant("sum", () => token.balance({ id: alice }) <= token.supply() + SLACK);
});
`;

async function found(t: TestContext) {
  const user = project(t, { "token.squall.ts": TOKEN, "token.wasm": BUGGY, "slack.ts": "export const SLACK = 0n;" });
  assert.equal((await user.squall("run", "--seed", "1", "--json", "run.json")).status, 1);
  const [file, ...more] = reprosIn(user.folder);
  assert.deepEqual(more, []);
  async function replayed(...args: string[]) {
    const { status, stdout, stderr } = await user.squall("replay", ...args);
    return `${status} ${stdout.split(" ")[0]} ${stderr}`.trim();
  }
  return { ...user, file, replayed };
}

test("new code fixes a repro, whatever else was edited that it does not rest on", async (t) => {
  const { write, replayed } = await found(t);
  write("token.wasm", FIXED);
  write("token.squall.ts", `// A comment.\n${TOKEN}`.replace("amount: 1n", "amount: 2n").replaceAll("\n", "\r\n"));
  assert.deepEqual([await replayed(), await replayed("run.json")], ["0 fixed", "0 fixed"]);
});

test("an edit that hides the violation makes a run inconclusive, with new code or without", async (t) => {
  const { write, squall, report, read, file, replayed } = await found(t);
  write("slack.ts", "export const SLACK = 10n ** 30n;");
  const { status, stdout } = await squall("run", "--seed", "1", "--json", "later.json", "--junit", "run.xml");
  const { doubts, invariants } = report("later.json");
  assert.deepEqual(
    [status, doubts.map(({ kind, location }) => [kind, location]), invariants[0].status],
    [3, [["unconfirmed_repro", { file, line: 6 }]], "inconclusive"],
  );
  assert.ok(stdout.includes(`squall replay --confirm ${file}`));
  assert.match(read("run.xml"), /name="replay token[^>]*>\s*<error [^>]*the invariant was edited/);
  assert.match(await replayed("run.json"), /^3 unconfirmed .*the invariant was edited\.$/);
  assert.match(await replayed("run.json", "--confirm"), /^2 +error: run.json is a report/);

  write("slack.ts", "export const SLACK = 0n;");
  write("token.squall.ts", TOKEN.replace("to: alice, amount: 5n", "to: alice, amount: 4n"));
  write("token.wasm", rebuilt(BUGGY));
  assert.match(await replayed(), /^3 unconfirmed .*besides the change to the code, the set-up was edited/);
});

test("a confirmation keeps the file as it was, outlasts edits, and silences no violation", async (t) => {
  const { write, read, file, replayed } = await found(t);
  const edited = `\ufeff# Seen in the audit.\n${read(file).replace("pull()", " pull( )   # the bug")}`.replaceAll(
    "\n",
    "\r\n",
  );
  write(file, edited);
  assert.deepEqual([await replayed("--confirm"), read(file)], ["1 violated", edited]);

  write("token.wasm", FIXED);
  write("slack.ts", "export const SLACK = 1n;");
  assert.equal(await replayed("--confirm"), `0 fixed Confirmed ${file}`);
  assert.equal(read(file).replace(/confirmed on .*\r\n$/, ""), edited);
  write("slack.ts", "export const SLACK = 2n;");
  assert.equal(await replayed(), "0 fixed");
  write("token.wasm", BUGGY);
  assert.equal(await replayed(), "1 violated");
  write("slack.ts", "export const SLACK = 10n ** 30n;");
  assert.match(await replayed(), /^3 unconfirmed/);
});

test("a step that new code refuses is named", async (t) => {
  const suite = labSuite(`configure({ cases: 2 });
    const token = world.deploy("token", "./token.wasm", { admin });
    handler("call", { actors: admin, optional: true, call: () => (token.supply(), lab.refuse()) });
    invariant("any", () => lab.total() >= 0n);`);
  const head = 'squall 1\nsuite "lab" from "./lab.squall.ts"\nadmin call()\nfound violation any\n';
  const { squall, write, read } = project(t, { "lab.squall.ts": suite, "token.wasm": BUGGY, "a.squall": head });
  await squall("replay", "--confirm");
  write("a.squall", read("a.squall").replace("confirmed on", "found on"));
  write("token.wasm", FIXED);
  assert.match((await squall("replay")).stdout, /^fixed +a\.squall +if step 0 is meant to be refused$/m);
  assert.match((await squall("run")).stdout, /fixed .*\n +step 0 is refused: lab.refuse/);
});

test("a warning is replayed and exported, and is no plain pass while it is there", async (t) => {
  const suite = (limit: number) =>
    `import { Concern } from "squall-fuzz";\n${labSuite(`configure({ cases: 4, steps: 4 });
    handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
    invariant("odd", () => { if (lab.total() >= ${limit}n) throw new Concern("add", "much", { warning: true }); return true; });`)}`;
  const { squall, write, read, report, folder } = project(t, { "lab.squall.ts": suite(2) });
  await squall("run", "--seed", "1", "--json", "run.json");
  assert.deepEqual(reprosIn(folder), []);
  const { stdout } = await squall("replay", "run.json", "--json", "again.json");
  assert.match(stdout, /^warned +run\.json +with 1 warning\n\n! warning from "odd" in add/);
  assert.equal(report("again.json").warnings.length, 1);

  for (const out of ["odd.squall", "odd.rs", "odd.sh", "odd.test.ts"])
    assert.match((await squall("export", "run.json", "--out", out)).stdout, /^Wrote .*: warning from "odd"/);
  assert.match(read("odd.squall"), /add\(\)\n[^]*add\(\)\nfound warning odd\nfound on /);
  assert.match(read("odd.test.ts"), /\.\.\.warnings\]/);
  const [{ report: own, warnings = [] }] = await replay(join(folder, "odd.squall"));
  const out = join(folder, "other.squall");
  assert.equal((await replayText(exportFinding(own ?? assert.fail(), warnings[0], out).text, out)).status, "warned");

  write("lab.squall.ts", suite(1000));
  assert.match((await squall("replay", "odd.squall")).stdout, /^unconfirmed/);
});

async function shrinking(t: TestContext) {
  const user = project(t, { "lab.squall.ts": SLOW_TO_SHRINK });
  const running = user.start("run", "--seed", "1", "--workers", "1", "--json", "run.json");
  while (!existsSync(join(user.folder, "shrinking"))) await sleep(20);
  const [draft, ...more] = reprosIn(user.folder);
  assert.deepEqual(more, []);
  return { ...user, ...running, draft };
}

test("a violation is on disk before it is shrunk, so that killing the run loses nothing", async (t) => {
  const { pid, finished, squall, draft } = await shrinking(t);
  process.kill(-pid, "SIGKILL");
  await finished;
  assert.match((await squall("replay", draft)).stdout, /^violated/);
});

test("a stop that shrinking does not heed reports the violation as it was first seen", async (t) => {
  const { pid, finished, folder, report, draft } = await shrinking(t);
  process.kill(pid, "SIGINT");
  assert.equal((await finished).status, 1);
  assert.deepEqual([report().findings[0].shrinking.complete, reprosIn(folder)], [false, [draft]]);
});

test("the shrunk repro takes the place of the first, unless that has been edited", async (t) => {
  for (const comment of ["", "# Mine.\n"]) {
    const { finished, folder, read, write, draft } = await shrinking(t);
    write(draft, read(draft) + comment);
    write("go on", "");
    const shrunk = /Saved (\S+)/.exec((await finished).stderr)?.[1] ?? "";
    assert.match(read(shrunk), /\n\nalice add\(\)\nalice add\(\)\nalice add\(\)\nfound/);
    assert.deepEqual(reprosIn(folder).sort(), comment ? [draft, shrunk].sort() : [shrunk]);
  }
});
