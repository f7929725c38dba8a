// What a suite prints is kept with its finding's steps.
import assert from "node:assert/strict";
import { test } from "node:test";
import { labSuite, project } from "../../support/project.js";

const SECRET = `SB${"A".repeat(54)}`;

const SUITE = labSuite(`
  console.log("setting up");
  handler("add", { actors: users, call(user) {
    console.log("adding for %s", user.name);
    lab.add({ amount: 1n });
    console.error("<b>two\\nlines</b> ${SECRET}");
  } });
  handler("force", { actors: users, call() {
    for (let line = 0; line < 150; line++) console.log("x".repeat(2000));
    lab.admin_add({ amount: 0n });
  } });
  invariant("empty", () => {
    console.log("total", lab.total());
    return lab.total() === 0n;
  });`);

test("a finding keeps each print once, in its place, and every view shows it as text", async (t) => {
  const user = project(t, { "lab.squall.ts": SUITE });
  const outputs = ["--json=run.json", "--html=run.html"];
  const { stdout } = await user.squall("run", "-v", "--seed=1", "--cases=1", "--no-save", ...outputs);
  const tree = `
    print total 0n
    > 0  alice  add()  success  lab.squall.ts:8
        ├─ print adding for alice
        ├─ lab.add(amount: 1) → 1
        ├─ print <b>two
        ├─ print lines</b> [removed]
        └─ print total 1n
`;
  assert.ok(stdout.includes(tree), stdout);
  assert.ok(!user.read("run.json").includes(SECRET));
  assert.match(user.read("run.html"), /adding for alice.*&lt;b>two/s);
  assert.ok((await user.squall("report", "-v", "run.json")).stdout.includes(tree));
  assert.doesNotMatch((await user.squall("report", "run.json")).stdout, /print|├/);
});

test("a replay with -v shows a step's prints only in its tree, and bounds them", async (t) => {
  const repro = 'squall 1\nsuite "lab" from "./lab.squall.ts"\nbob force()\n';
  const user = project(t, { "lab.squall.ts": SUITE, "force.squall": repro });
  const { stdout, stderr } = await user.squall("replay", "-v", "force.squall", "--json=run.json");
  assert.equal(stderr, "setting up\n");
  assert.match(stdout, /└─ needs the signature of admin\n/);
  const { replays, addresses } = user.report();
  const { prints = [], outcome } = replays[0]?.log.steps[0] ?? assert.fail();
  assert.equal(addresses[outcome.missing_signer ?? ""], "admin");
  assert.deepEqual([prints.length, prints[0]?.text.length], [101, 1001]);
  assert.equal(prints.at(-1)?.text, "(only the first 100 lines are kept)");
});
