// Each of these exits with 2 and one message that has the cause and the place.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { built, labSuite, project } from "../support/project.js";

const EMPTY_MODULE = Buffer.from("0061736d01000000", "hex");

function withProtocol(protocol: number) {
  const wasm = Buffer.from(built("test/contracts/relay.wasm"));
  const section = "contractenvmetav0";
  wasm.writeUInt32BE(protocol, wasm.indexOf(section) + section.length + 4);
  return wasm;
}

async function refused(t: TestContext, files: Record<string, string | Uint8Array>, args: string[], message: RegExp) {
  const { status, stderr, stdout } = await project(t, files).squall(...args);
  assert.match(stderr, message);
  assert.doesNotMatch(stderr + stdout, /\n\s+at |node:internal|dist\/|Squall itself/);
  assert.equal(status, 2);
}

const suite = (body: string) => ({ "a.squall.ts": labSuite(body) });
const RUN = ["run", "--workers", "1"];

const BAD_WASM: Record<string, [Uint8Array | string | undefined, RegExp]> = {
  "is missing": [undefined, /bad\.wasm (cannot be read: no such file|does not exist)/],
  "is empty": ["", /bad\.wasm is not a Wasm file/],
  "is text": ["fn main() {}", /bad\.wasm is not a Wasm file/],
  "is cut short": [built("test/contracts/relay.wasm").subarray(0, 500), /bad\.wasm is damaged Wasm/],
  "is not a contract": [EMPTY_MODULE, /bad\.wasm is Wasm but not a Soroban contract/],
  "is for a newer protocol": [
    withProtocol(99),
    /bad\.wasm is built for protocol 99, and this Squall runs up to protocol 30/,
  ],
  "is huge": [Buffer.alloc(17 << 20), /bad\.wasm has 17825792 bytes/],
};

for (const [what, [content, message]] of Object.entries(BAD_WASM)) {
  test(`a Wasm file that ${what}, in a suite, on its own and to init`, async (t) => {
    const files = content === undefined ? {} : { "bad.wasm": content };
    const inSuite = new RegExp(`^error: a\\.squall\\.ts:5: ${message.source}`);
    await Promise.all([
      refused(t, { ...files, ...suite('world.deploy("bad", "./bad.wasm");') }, RUN, inSuite),
      refused(t, files, [...RUN, "bad.wasm"], message),
      refused(t, files, ["init", "bad.wasm"], message),
    ]);
  });
}

const BAD_SUITES: Record<string, [string, RegExp]> = {
  "a syntax error": ["const = 1;", /a\.squall\.ts:5: syntax error: Unexpected token/],
  "a name declared twice": [
    "let twice; let twice;",
    /a\.squall\.ts:5: syntax error: Identifier 'twice' has already been declared/,
  ],
  "a throw in set-up": ['throw new Error("no luck");', /a\.squall\.ts:5: the set-up of suite "lab" threw: no luck/],
  "a refusal in set-up": ["lab.refuse();", /a\.squall\.ts:5: .* threw: lab\.refuse refused with Refused \(#1\)/],
  "a wrong constructor argument": [
    'world.deploy("b", "./lab.wasm", { admin: 1 });',
    /:5: .*constructor of b: argument admin: expected Address/,
  ],
  "a duplicate handler": [
    'handler("h", { actors: users, call() {} });\nhandler("h", { actors: users, call() {} });',
    /a\.squall\.ts:6: duplicate name: handler "h" is already declared at a\.squall\.ts:5/,
  ],
  "a duplicate invariant": ['for (const _ of [1, 2]) invariant("i", () => true);', /:5: duplicate name: invariant "i"/],
  "a misspelt method in an invariant": [
    'invariant("i", () => lab.totals() > 0n);',
    /:5: invariant "i" cannot be checked: TypeError: lab\.totals is not a function\. Did you mean "total"\?/,
  ],
  "a function to assert": ['invariant("i", () => assert(() => false));', /:5: assert was given a function/],
  "two values to assert": ['invariant("i", () => assert(1n, lab.total()));', /:5: .* use assert\.equal/],
  "a misspelt option": [
    'handler("h", { actor: users, call() {} });',
    /:5: .* no option "actor"\. Did you mean "actors"/,
  ],
  "a misspelt Wasm": ['world.deploy("b", "./lap.wasm");', /:5: lap\.wasm cannot be read: .* Did you mean "lab\.wasm"/],
  "an import of what its body is given": [
    '});\nimport { watch } from "squall-fuzz";\nwatch("w", () => {',
    /:7: squall-fuzz has no export "watch"\. A suite's body is given it/,
  ],
  "a duplicate actor": [
    'world.actors("bob");',
    /:5: duplicate name: an actor or contract "bob" is already declared at a\.squall\.ts:3/,
  ],
  "a duplicate suite": ['});\nsuite("lab", () => {', /:6: duplicate name: suite "lab"/],
  "an async handler": [
    'handler("h", { actors: users, call: async () => lab.total() });',
    /:5: `call` of handler "h" is async/,
  ],
  "an invariant that returns a promise": [
    'invariant("i", () => Promise.resolve(true));',
    /:5: invariant "i" returned a promise/,
  ],
  "a dropped promise that fails": [
    'invariant("i", () => { [1].forEach(async () => assert.fail("lost")); });\nhandler("h", { actors: users, call: () => lab.total() });',
    /:5: the suite left behind a promise or a timer, which failed: lost/,
  ],
  "a call after the step": [
    'handler("h", { actors: users, call() { Promise.resolve().then(() => lab.total()); } });',
    /:5: lab\.total was called after/,
  ],
  "a call of process.exit": [
    'handler("h", { actors: users, call: () => process.exit(0) });',
    /:5: handler "h" of suite "lab" .* called process\.exit/,
  ],
  "a crash": [
    'handler("h", { actors: users, call: () => process.kill(process.pid, "SIGKILL") });',
    /a worker died \(SIGKILL\) while running suite "lab"/,
  ],
};

for (const [what, [body, message]] of Object.entries(BAD_SUITES)) {
  test(`a suite with ${what}`, (t) => refused(t, suite(body), RUN, message));
}

const ENDLESS: Record<string, [string, RegExp]> = {
  handler: [
    'handler("h", { actors: users, call() { for (;;) lab.total(); } });',
    /:5: handler "h" of suite "lab" .* did not return within 2 s/,
  ],
  invariant: ['invariant("i", () => { for (;;); });', /:5: invariant "i" of suite "lab" .* did not return within 2 s/],
  "set-up": ["for (;;);", /the set-up of suite "lab" in a\.squall\.ts did not return within 6 s/],
};

for (const [what, [body, message]] of Object.entries(ENDLESS)) {
  test(`a ${what} that never returns is stopped and named`, (t) =>
    refused(t, suite(body), [...RUN, "--timeout", "2s"], message));
}

test("a contract that loops for ever ends as over_limit", async (t) => {
  const { status, stdout } = await project(t, suite('handler("h", { actors: users, call: () => lab.spin() });')).squall(
    "run",
    "--cases",
    "2",
  );
  assert.equal(status, 1);
  assert.match(
    stdout,
    /lab\.spin went over a limit: more than 400000000 instructions[^]*> 0 {2}alice {2}h\(\) {2}over_limit/,
  );
});

test("a set-up that differs between workers", (t) =>
  refused(
    t,
    suite("lab.add({ amount: process.pid });"),
    ["run", "--workers", "2"],
    /suite "lab" in a\.squall\.ts is nondeterministic/,
  ));

test("files that are missing, or hold no suite", async (t) => {
  await refused(t, {}, ["run", "nope.squall.ts"], /nope\.squall\.ts does not exist/);
  await refused(t, {}, ["run"], /there is no \*\.squall\.ts file in this folder/);
  await refused(t, { "a.squall.ts": "" }, RUN, /a\.squall\.ts declares no suite/);
  await refused(
    t,
    { "a.squall.ts": '\nimport "./gone.ts";' },
    RUN,
    /a\.squall\.ts:2: .*Cannot find module '\.\/gone\.ts'/,
  );
  await refused(t, { "a.squall.ts": 'import "./b.ts";', "b.ts": "\n\nlet 1;" }, RUN, /b\.ts:3: syntax error/);
});

test("bad flag values", async (t) => {
  const flags = {
    "--seed": ["abc", "-1", "1.5", "", "9007199254740992"],
    "--steps": ["5..=1", "0", "1..30", "1..=2..=3", "1..=100001"],
    "--cases": ["0", "1e3"],
    "--time": ["30", "0s", "soon"],
    "--auth": ["none"],
    "--workers": ["0", "1000"],
  };
  for (const [flag, values] of Object.entries(flags)) {
    await Promise.all(
      values.map((value) => refused(t, {}, ["run", flag, value], new RegExp(`option '${flag} .*is invalid\\. \\w`))),
    );
  }
  await refused(t, {}, ["run", "--sead", "1"], /unknown option '--sead'[^]*--seed/);
  await refused(t, suite(""), [...RUN, "--suite", "lob"], /there is no suite "lob"\. Did you mean "lab"\?/);
  await refused(
    t,
    suite('invariant("solvent", () => true);'),
    [...RUN, "--only", "solvnt"],
    /Did you mean "solvent"\?/,
  );
  await refused(t, suite(""), [...RUN, "--json", "a.squall.ts"], /--json will not write a report to a\.squall\.ts/);
  await refused(t, suite(""), [...RUN, "--json", "lab.wasm/run.json"], /lab\.wasm\/run\.json cannot be written/);
});

test("a report that is missing, damaged, foreign or newer", async (t) => {
  const reports = {
    '{"format": "squall-run-v1", ': /run\.json is not valid JSON/,
    '{"format": "squall-run-v1"}': /run\.json is a damaged report: at version/,
    '{"name": "left-pad"}': /run\.json is JSON but not a Squall report/,
    "[]": /not a Squall report/,
    '{"format": "squall-run-v2"}': /run\.json has the newer format squall-run-v2/,
  };
  await refused(t, {}, ["report", "run.json"], /run\.json cannot be read: no such file/);
  for (const [text, message] of Object.entries(reports))
    await refused(t, { "run.json": text }, ["report", "run.json"], message);
});
