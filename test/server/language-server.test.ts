import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { test, type TestContext } from "node:test";
import { formatRepro } from "../../engine/repro/format.js";
import { startServer } from "../support/language-server.js";
import { built, labSuite, project, ROOT } from "../support/project.js";

async function serve(t: TestContext, files: Record<string, string | Uint8Array>) {
  const folder = project(t, files);
  const server = await startServer(folder.folder);
  t.after(() => server.close());
  async function outline(name = "a.squall.ts") {
    await server.settle();
    const { suites = [], problem } = server.files.get(name) ?? {};
    return [
      ...suites.map((it) => `${it.name}: ${it.invariants.map(({ name }) => name).join(", ")}`),
      problem ?? [],
    ].flat();
  }
  return { ...server, ...folder, outline };
}

const SUITE =
  labSuite(`handler("add", { actors: users, args: () => fc.record({ amount: amount(1n, 9n) }), call: (_, args) => lab.add(args) });
  handler("reset", { actors: admin, call: () => lab.admin_add({ amount: 0n }) });
  invariant("small", () => lab.total() < 5n);`);
const HEAD = 'squall 1\nsuite "lab" from "./a.squall.ts"\n';

test("discovery follows renamed imports, namespaces and helper files, and runs nothing", async (t) => {
  const { outline, ask, folder } = await serve(t, {
    "a.squall.ts": `import { suite as describe } from "squall-fuzz";
import * as squall from "squall-fuzz";
import { writeFileSync } from "node:fs";
import { common } from "./shared/common.js";
writeFileSync(new URL("ran", import.meta.url), "");
describe("renamed", ({ invariant: always }) => { always("own", () => true); });
squall.suite("helped", (context) => common(context, "vault"));
const suite = (name: string) => name;
suite("not ours");`,
    "shared/common.ts":
      "export function common({ invariant }: any, what: string) {\n  invariant(`${what} is solvent`, () => true);\n}",
    "node_modules/dependency/b.squall.ts": SUITE,
  });
  assert.deepEqual(await outline(), ["renamed: own", "helped: vault is solvent"]);
  assert.deepEqual(await outline("node_modules/dependency/b.squall.ts"), []);
  const [lens] = await ask("codeLens", "shared/common.ts");
  assert.equal(lens.range.start.line, 1);
  assert.deepEqual(lens.command.arguments, [
    [{ file: join(folder, "a.squall.ts"), suite: "helped", invariant: "vault is solvent" }],
  ]);
  assert.equal(existsSync(join(folder, "ran")), false);
});

test("discovery follows typing, survives a syntax error and names it, and forgets a deleted file", async (t) => {
  const { outline, type, changedOnDisk, folder } = await serve(t, {
    "a.squall.ts": SUITE,
    "b.squall.ts": SUITE,
    "c.squall.ts": "",
  });
  await type("a.squall.ts", SUITE.replace("invariant(", 'invariant("new", () => lab.);\n  invariant('));
  assert.deepEqual(await outline(), ["lab: new, small", "a.squall.ts:7: Identifier expected."]);
  assert.match((await outline("c.squall.ts"))[0], /declares no suite/);
  rmSync(join(folder, "b.squall.ts"));
  await changedOnDisk("b.squall.ts");
  assert.deepEqual(await outline("b.squall.ts"), []);
});

test("a suite reads the same with a byte order mark and CRLF, and every prefix of it gets an answer", async (t) => {
  const { outline, ask, type } = await serve(t, {
    "a.squall.ts": SUITE,
    "b.squall.ts": `\uFEFF${SUITE.replaceAll("\n", "\r\n")}`,
  });
  const ranges = async (name: string) => (await ask("codeLens", name)).map((it: any) => it.range);
  assert.deepEqual(await outline("b.squall.ts"), ["lab: small"]);
  assert.deepEqual(await ranges("b.squall.ts"), await ranges("a.squall.ts"));
  for (let length = 0; length <= SUITE.length; length += 3) {
    await type("a.squall.ts", SUITE.slice(0, length));
    assert.equal((await ranges("a.squall.ts")).length >= 2, length > SUITE.indexOf('"lab"') + 1, `at ${length}`);
  }
});

test("a duplicate name and a missing Wasm are errors, and names in two branches are not", async (t) => {
  const { problems, type, write, changedOnDisk } = await serve(t, { "a.squall.ts": SUITE });
  assert.deepEqual(await problems("a.squall.ts"), []);
  await type("a.squall.ts", SUITE.replace('"reset"', '"add"').replace("./lab.wasm", "./later.wasm"));
  const [duplicate, missing] = await problems("a.squall.ts");
  assert.equal(duplicate, '6: The handler "add" is already declared.');
  assert.match(missing, /^4: There is no \.\/later\.wasm/);
  write("later.wasm", built("test/contracts/lab.wasm"));
  await changedOnDisk("later.wasm");
  assert.deepEqual(await problems("a.squall.ts"), [duplicate]);
  await type(
    "a.squall.ts",
    labSuite('if (process.env.X) invariant("a", () => true); else invariant("a", () => false);'),
  );
  assert.deepEqual(await problems("a.squall.ts"), []);
});

test("the examples have no diagnostics, nor do their repros", async (t) => {
  const server = await startServer(join(ROOT, "examples"));
  t.after(() => server.close());
  await server.settle();
  assert.equal(server.files.get("lending/lending.squall.ts")?.suites.length, 1);
  const repro = "token/token.balances-sum-to-the-supply.aae9aa92.squall";
  await server.type(repro);
  for (const name of [repro, ...server.files.keys()]) assert.deepEqual(await server.problems(name), [], name);
});

test("symbols list a file's suites with their parts, and are found across the workspace", async (t) => {
  const { ask, send } = await serve(t, { "a.squall.ts": SUITE });
  const [suite] = await ask("documentSymbol", "a.squall.ts");
  assert.deepEqual([suite.name, ...suite.children.map((it: any) => it.name)], ["lab", "add", "reset", "small"]);
  assert.deepEqual(
    (await send("workspace/symbol", { query: "smal" })).map((it: any) => it.name),
    ["small"],
  );
});

test("a repro's mistakes are shown as it is typed", async (t) => {
  const { problems, type } = await serve(t, { "a.squall.ts": SUITE, "r.squall": "" });
  const wanted = {
    "alice add(amount: 1n)": undefined,
    "alice add(amount: 1n": /^3: .*\)/,
    "alice ad(amount: 1n)": /^3: the suite has no handler "ad"\. Did you mean "add"/,
    "alice add(amont: 1n)": /^3: handler "add" has no argument "amont"/,
    "alice add()": /^3: handler "add" also takes "amount"/,
    "alice reset()": /^3: handler "reset" has no actor "alice"/,
    "found violation smal": /^3: the suite has no invariant or handler "smal"/,
  };
  for (const [line, pattern] of Object.entries(wanted)) {
    await type("r.squall", HEAD + line);
    assert.match((await problems("r.squall")).join("\n"), pattern ?? /^$/, line);
  }
});

test("a repro completes actors, handlers and arguments, and its words lead to the suite", async (t) => {
  const { ask, type } = await serve(t, { "a.squall.ts": SUITE, "r.squall": "" });
  async function at(method: string, marked: string) {
    await type("r.squall", HEAD + marked.replace("|", ""));
    return ask(method, "r.squall", { position: { line: 2, character: marked.indexOf("|") } });
  }
  const offered = async (marked: string) => (await at("completion", marked)).map((it: any) => it.textEdit.newText);
  assert.deepEqual((await offered("a|")).slice(0, 3), ["admin", "alice", "bob"]);
  assert.deepEqual(await offered("alice |"), ["add(amount: $1)"]);
  assert.deepEqual(await offered("admin |"), ["reset()"]);
  assert.deepEqual(await offered("accept cap |"), ["because", "up to"]);
  assert.deepEqual(await offered("accept cap up to 5n |"), ["because"]);
  assert.deepEqual(await offered("alice add(|)"), ["amount: "]);
  assert.deepEqual(await offered("# alice |"), []);
  assert.equal((await at("hover", "alice a|dd(amount: 1n)")).contents.value, "handler add(amount)\nActors: alice, bob");
  assert.equal((await at("definition", "alice a|dd(amount: 1n)")).range.start.line, 4);
  assert.equal((await at("definition", "found violation sm|all")).range.start.line, 6);
  assert.equal((await ask("codeLens", "r.squall"))[0].command.command, "squall.replay");
});

test("a repro of a generated suite is checked and completed from its Wasm, and a sound one is left alone", async (t) => {
  const { squall, problems, type, ask, read } = await serve(t, {
    "lender.wasm": built("test/contracts/lender.wasm"),
    "token.wasm": built("examples/token/token.wasm"),
    "r.squall": "",
  });
  await squall("init", "token.wasm");
  await squall("init", "lender.wasm");
  const head = (name: string) => `squall 1\nsuite "${name}" from "./${name}.squall.ts"\n`;
  const wanted = {
    "admin mint(to: alice, amount: 1n)": undefined,
    "admin mint(to: token, amount: 1n)": undefined,
    "admin mnt(to: alice)": /^3: the suite has no handler "mnt"\. Did you mean "mint"/,
    "admin mint(to: alice, amont: 1n)": /^3: handler "mint" has no argument "amont"/,
    "admin mint()": /^3: handler "mint" also takes "to", "amount"/,
    "bob mint(to: alice, amount: 1n)": /^3: handler "mint" has no actor "bob"/,
    "admin mint(to: alcie, amount: 1n)": /^3: the suite has no actor or contract "alcie"\. Did you mean "alice"/,
    "found violation books_add_up": undefined,
  };
  for (const [line, pattern] of Object.entries(wanted)) {
    await type("r.squall", head("token") + line);
    assert.match((await problems("r.squall")).join("\n"), pattern ?? /^$/, line);
  }
  await type("r.squall", `${head("token")}admin `);
  const offered = await ask("completion", "r.squall", { position: { line: 2, character: 6 } });
  assert.ok(offered.some((it: any) => it.textEdit.newText === "mint(to: $1, amount: $2)"));

  const [, mock] = /world\.mock\w+\("(\w+)"/.exec(read("lender.squall.ts")) ?? [];
  await type("r.squall", `${head("lender")}alice ${mock}.anything()\nalice nothing()`);
  assert.match((await problems("r.squall")).join("\n"), /^4: the suite has no handler "nothing"[^\n]*$/);
});

test("what only a run showed goes when its call does, and stays through other edits", async (t) => {
  const text = `import { authChecks } from "squall-fuzz/packs";\n${labSuite(`authChecks(context, { contracts: lab });
  invariant(
    "long",
    () => false,
  );
  invariant(
    "next",
    () => true,
  );
  invariant("short", () => lab.total() < 0n);
  for (const name of names) invariant(name, () => lab.total() >= 0n);`)}`;
  const { send, type, outline, problems, folder } = await serve(t, { "a.squall.ts": text });
  const file = join(folder, "a.squall.ts");
  const anchorAt = (line: number) => ({ file, line, text: text.split("\n")[line - 1].trim() });
  const lines = { packed: 6, long: 7, next: 11, short: 15, looped: 16 };
  await send("squall/suiteRan", {
    ...{ file, suite: "lab", names: [], actors: [], wasm: [], handlers: [] },
    invariants: Object.entries(lines).map(([name, line]) => ({ name, anchor: anchorAt(line) })),
    violations: ["long", "packed"].map((source) => ({ kind: "invariant", source, message: "no", steps: [] })),
  });
  const after = async (from: string | RegExp, to: string) => {
    await type("a.squall.ts", text.replace(from, to));
    return [(await outline())[0], ...(await problems("a.squall.ts")).map((it) => it.replace(/: no.*/, ""))].join("; ");
  };
  const long = '8: invariant "long"';
  const packed = '6: invariant "packed"';
  assert.equal(await after("lab }", "lab, accept: [] }"), `lab: long, next, short, packed, looped; ${long}; ${packed}`);
  assert.equal(await after('"long"', '"other"'), `lab: other, next, short, packed, looped; ${packed}`);
  assert.equal(await after(/invariant\(\s+"long"[^;]+;/, ""), `lab: next, short, packed, looped; ${packed}`);
  assert.equal(
    await after('invariant("short', '// invariant("short'),
    `lab: long, next, packed, looped; ${long}; ${packed}`,
  );
  assert.equal(await after(/authChecks\(.*/, ""), `lab: long, next, short, looped; ${long}`);
});

test("a repro with no suite has its names checked, completed and found in its own `setup` lines", async (t) => {
  const { ask, type, problems } = await serve(t, { "r.squall": "" });
  const head = 'squall 2\nsuite "lab" from "./lab.wasm"\nsetup admin boss\n';
  async function at(method: string, marked: string) {
    await type("r.squall", head + marked.replace("|", ""));
    return ask(method, "r.squall", { position: { line: 3, character: marked.indexOf("|") } });
  }
  const offered = async (marked: string) => (await at("completion", marked)).map((it: any) => it.textEdit.newText);
  assert.ok((await offered("setup |")).includes("deploy"));
  assert.deepEqual(await offered("setup deploy lab(admin: |)"), ["boss"]);
  assert.deepEqual(await offered("setup deploy lab() |"), ["from", "stuck"]);
  assert.equal((await at("definition", "bo|ss add(amount: 1n)")).range.start.line, 2);
  await type("r.squall", `${head}setup deploy lab(admin: bos)`);
  assert.match((await problems("r.squall")).join("\n"), /^4: set-up has no actor or contract "bos"/);
});

test("formatting spaces a repro, keeps its comments, and leaves a saved or a broken one alone", () => {
  const formatted = formatRepro(`${HEAD}\n\n\n  alice   add ( amount :1n,to:[ 1,2 ] )->success # why\nwait  1d`);
  assert.equal(formatted, `${HEAD}\nalice add(amount: 1n, to: [1, 2]) -> success   # why\nwait 1d\n`);
  const saved = readFileSync(join(ROOT, "examples/token/token.balances-sum-to-the-supply.aae9aa92.squall"), "utf8");
  for (const text of [formatted, saved, `${HEAD}alice   add(`]) assert.equal(formatRepro(text), text);
});

test("a call leads to its contract's own function, and a Wasm older than that source is stale", async (t) => {
  const exported =
    "#[contractimpl]\nimpl Lab {\n    // fn add(amount: i128) {\n    pub fn add(env: Env, amount: i128) {}\n}\n";
  const { send, folder } = await serve(t, {
    "lab/Cargo.toml": '[package]\nname = "lab"\n',
    "lab/src/lib.rs": exported,
    "lab/src/math.rs": "pub fn add(amount: i128) {}\n",
    "other/Cargo.toml": '[package]\nname = "other"\n',
    "other/src/lib.rs": exported,
    "target/wasm32v1-none/release/lab.wasm": "",
  });
  const root = folder;
  const wasm = join(folder, "lab.wasm");
  const find = async (name: string) =>
    (await send("squall/contractFunction", { root, code: wasm, name, parameters: ["amount"] })).map(
      ({ file, range }: any) => `${basename(join(file, "../.."))}/${basename(file)}:${range.start.line + 1}`,
    );
  assert.deepEqual([await find("add"), await find("subtract")], [["lab/lib.rs:4"], []]);
  const made = join(folder, "target/wasm32v1-none/release/lab.wasm");
  const warnings = () => send("squall/staleWasm", { root, wasm: [made, wasm] });
  for (const file of [made, wasm]) utimesSync(file, 1000, 1000);
  assert.match((await warnings()).join("\n"), /^lab\.wasm is older than lab\/src\/.*$/);
  utimesSync(made, 2 ** 32 - 1, 2 ** 32 - 1);
  assert.deepEqual(await warnings(), []);
});
