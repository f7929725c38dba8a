// Real Cargo says what is stale: Squall doubts a Wasm if the next build compiles it, and never after that build.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { merge, replay, run } from "../../../engine/index.js";
import { parseDepInfo } from "../../../engine/chains/soroban/cargo/dep-info.js";
import { whyStale } from "../../../engine/chains/soroban/cargo/why-stale.js";
import { BUILT, cargoBuild, cargoProject } from "../../support/cargo.js";
import { built, labSuite, project } from "../../support/project.js";

const why = (root: string, wasm = BUILT, companions: string[] = []) =>
  whyStale(join(root, wasm), { roots: [root], companions, mayWrite: true }) ?? "";

/** File times move in ticks of a few milliseconds. */
const nextTick = () => sleep(20);

async function builtProject(t: TestContext) {
  const user = cargoProject(t);
  cargoBuild(user.root);
  await nextTick();
  return user;
}

/** Without that, a build that compiles nothing leaves no trace. */
function recordsReads(folder: string) {
  const file = join(folder, "lab.wasm");
  utimesSync(file, 0, 1);
  readFileSync(file);
  return statSync(file).atimeMs > 0;
}

// prettier-ignore
const EDITS: [file: string, text: string, doubt?: RegExp][] = [
  ["token/src/fee.rs", "// why\n", /^my_token\.wasm is older than token\/src\/fee\.rs\. Build it again/],
  ["../shared math/src/lib.rs", "// why\n", /older than \.\.\/shared math\/src\/lib\.rs/],
  ["token/name.txt", "s", /older than token\/name\.txt/],
  ["token/src/checks.rs", "// why\n"],
  ["token/tests/whole.rs", "// why\n"],
  ["other/src/lib.rs", "// why\n"],
  ["other/Cargo.toml", "[features]\nextra = []\n"],
  ["Cargo.toml", "overflow-checks = true\n", /older than Cargo\.toml/],
  ["Cargo.toml", "# why\n"],
  ["Cargo.lock", "\n"],
  ["../shared math/Cargo.toml", '[features]\ndefault = ["fast"]\nfast = []\n', /older than \.\.\/shared math\/Cargo\.toml/],
  ["token/Cargo.toml", 'other = { path = "../other" }\n', /older than token\/Cargo\.toml/],
  ["other/src/lib.rs", "// now a dependency\n", /older than other\/src\/lib\.rs/],
  ["token/Cargo.toml", '[dev-dependencies]\nmath = { path = "../../shared math" }\n'],
];

test("each edit is doubted if Cargo then compiles, and a build clears the doubt", async (t) => {
  const { root, append } = await builtProject(t);
  assert.equal(why(root), "");
  for (const [file, text, doubt] of EDITS) {
    await nextTick();
    append(file, text);
    assert.match(why(root), doubt ?? /^$/, `${file}: ${text}`);
    assert.equal(cargoBuild(root), doubt !== undefined, `${file}: ${text}`);
    assert.equal(why(root), "", `${file}: ${text}`);
  }
});

test("a manifest that Squall has not seen before is doubted until Cargo has looked at it", async (t) => {
  const { root, folder, append } = await builtProject(t);
  if (!recordsReads(folder)) return t.skip("this file system does not record reads");
  cargoBuild(root);
  await nextTick();
  append("Cargo.toml", "# why\n");
  assert.match(why(root), /older than Cargo\.toml/);
  assert.match(why(root), /older than Cargo\.toml/);
  assert.equal(cargoBuild(root), false);
  assert.equal(why(root), "");
});

test("a deleted source and a failed build are doubted, and an edit during a build is too", async (t) => {
  const { root, write, append } = await builtProject(t);
  const edited = statSync(join(root, BUILT)).mtimeMs - 1;
  utimesSync(join(root, "token/src/fee.rs"), 0, edited / 1000);
  assert.match(why(root), /older than token\/src\/fee\.rs/);
  assert.equal(cargoBuild(root), true);
  rmSync(join(root, "token/src/fee.rs"));
  assert.match(why(root), /was built from token\/src\/fee\.rs, which is gone/);
  write("ws/token/src/fee.rs", "pub const FEE: usize = 2;\n");
  cargoBuild(root);
  append("Cargo.toml", 'opt-level = "s"\n');
  cargoBuild(root, { RUSTFLAGS: "--deny missing_docs" }, 101);
  assert.match(why(root), /before a build that failed/);
  cargoBuild(root);
  assert.equal(why(root), "");
});

test("what a build script reads is a source, whether it says so or not", async (t) => {
  const { root, write, append } = cargoProject(t, { "ws/token/limits.txt": "", "ws/token/tables/deep/a.txt": "" });
  for (const [script, input] of [
    ['std::fs::read("limits.txt").unwrap();', "token/limits.txt"],
    ['println!("cargo:rerun-if-changed=tables");', "token/tables/deep/a.txt"],
  ]) {
    write("ws/token/build.rs", `fn main() { ${script} }`);
    cargoBuild(root);
    await nextTick();
    assert.equal(why(root), "");
    append(input, "1");
    assert.ok(why(root).includes(`older than ${input}`), why(root));
    assert.deepEqual([cargoBuild(root), why(root)], [true, ""]);
  }
});

test("a workspace that was moved or copied is judged by its own sources", async (t) => {
  const { root, folder, append } = await builtProject(t);
  const copy = join(folder, "the copy");
  cpSync(root, copy, { recursive: true, preserveTimestamps: true });
  await nextTick();
  append("token/src/fee.rs", "// why\n");
  assert.equal(why(copy), "");
  const moved = join(folder, "moved");
  renameSync(root, moved);
  assert.match(why(moved), /older than token\/src\/fee\.rs/);
  writeFileSync(join(folder, "shared math/src/lib.rs"), "");
  assert.match(why(copy), /older than \.\.\/shared math\/src\/lib\.rs/);
});

test("a build folder is found wherever Cargo was told to put it", async (t) => {
  const { root, folder, write, append } = cargoProject(t);
  const wasm = "../out/wasm32v1-none/release/my_token.wasm";
  cargoBuild(root, { CARGO_TARGET_DIR: join(folder, "out") });
  copyFileSync(join(root, wasm), join(root, "copy.wasm"));
  assert.equal(why(root, wasm), "");
  await nextTick();
  append("token/src/fee.rs", "// why\n");
  assert.match(why(root, wasm), /older than token\/src\/fee\.rs/);
  assert.equal(why(root, "copy.wasm"), "");

  const { env } = process;
  t.after(() => (process.env = env));
  process.env = { ...env, CARGO_TARGET_DIR: "../out" };
  assert.match(why(root, "copy.wasm"), /is a copy of \.\.\/out\//);
  process.env = env;
  write("ws/.cargo/config.toml", '\ufeff[build]\r\ntarget-dir = "../out"\r\n');
  assert.match(why(root, "copy.wasm"), /is a copy of \.\.\/out\//);
});

test("a copy and an optimized Wasm are stale until they are made again", async (t) => {
  const { root, write } = await builtProject(t);
  const optimized = BUILT.replace(".wasm", ".optimized.wasm");
  const make = () => {
    for (const name of ["my_token.wasm", "v1.wasm"]) write(`ws/wasm/${name}`, readFileSync(join(root, BUILT)));
    write(`ws/${optimized}`, "smaller");
  };
  const reasons = () => ["wasm/my_token.wasm", "wasm/v1.wasm", optimized].map((wasm) => why(root, wasm));
  make();
  assert.deepEqual(reasons(), ["", "", ""]);
  await nextTick();
  write("ws/token/src/fee.rs", "pub const FEE: usize = 2;\n");
  for (const reason of reasons()) assert.match(reason, /is older than token\/src\/fee\.rs/);
  cargoBuild(root);
  const [copy, renamed, smaller] = reasons();
  assert.match(copy, /copy it again/);
  assert.match(smaller, /Optimize it again/);
  // Under another name, or beside the present build, it is an earlier version on purpose.
  assert.deepEqual([renamed, why(root, "wasm/my_token.wasm", [join(root, BUILT)])], ["", ""]);
  make();
  assert.deepEqual(reasons(), ["", "", ""]);
});

test("a committed Wasm is not doubted in a fresh clone, after a build there, or after a pull", async (t) => {
  const { root, write, append } = cargoProject(t, { "ws/token/my_token.wasm": "built elsewhere" });
  const committed = "token/my_token.wasm";
  utimesSync(join(root, committed), 1000, 1000);
  assert.equal(why(root, committed), "");
  cargoBuild(root);
  assert.equal(why(root, committed), "");

  write(`ws/${committed}`, "built elsewhere again");
  append("token/src/fee.rs", "// why\n");
  const pulled = statSync(join(root, committed)).mtimeMs / 1000;
  utimesSync(join(root, "token/src/fee.rs"), 0, pulled + 0.01);
  await nextTick();
  cargoBuild(root);
  assert.equal(why(root, committed), "");
  utimesSync(join(root, "token/src/fee.rs"), 0, pulled + 60);
  assert.match(why(root, committed), /older than token\/src\/fee\.rs/);
});

test("with no dep-info, the manifests lead to the path dependencies", async (t) => {
  const { root, append } = cargoProject(t, { [`ws/${BUILT}`]: "only this was kept" });
  await nextTick();
  for (const file of ["other/src/lib.rs", "token/tests/whole.rs"]) append(file, "// why\n");
  assert.equal(why(root), "");
  append("../shared math/src/lib.rs", "// why\n");
  assert.match(why(root), /older than \.\.\/shared math\/src\/lib\.rs/);
});

test("dep-info is read with Windows's paths and line ends", () => {
  assert.deepEqual(parseDepInfo("C:\\my\\ work\\a.wasm: C:\\my\\ work\\lib.rs D:\\b.rs\r\n"), {
    target: "C:\\my work\\a.wasm",
    sources: ["C:\\my work\\lib.rs", "D:\\b.rs"],
  });
  assert.deepEqual(["", "a.wasm:", "a b"].map(parseDepInfo), [undefined, undefined, undefined]);
});

test("a stale Wasm makes a run, a merge and a replay inconclusive, in every output", async (t) => {
  const wasm = "target/wasm32v1-none/release/lab.wasm";
  const suite = labSuite(`handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
    invariant("small", () => lab.total() < 1000n);`).replace("./lab.wasm", `./${wasm}`);
  const { folder, squall, read, write } = project(t, {
    "a.squall.ts": suite,
    "a.squall": 'squall 1\nsuite "lab" from "./a.squall.ts"\nalice add()\n',
    "src/lib.rs": "",
    [wasm]: built("test/contracts/lab.wasm"),
  });
  write(wasm.replace(".wasm", ".d"), "lab.wasm: src/lib.rs\n");
  const options = { cases: 2, workers: 1 };
  assert.equal((await run(folder, options))[0].outcome.status, "held");

  await nextTick();
  write("src/lib.rs", "// the fix\n");
  const [merged] = merge(await run(folder, { ...options, replay: false, shard: "1/1" }));
  assert.deepEqual(
    [merged.outcome.status, merged.invariants[0].status, merged.doubts.map(({ kind }) => kind)],
    ["inconclusive", "inconclusive", ["stale_wasm"]],
  );
  const [{ status, report }] = await replay(folder);
  assert.deepEqual([status, report?.doubts[0].kind], ["stale", "stale_wasm"]);
  for (const command of [["run", "--cases", "2"], ["replay"]]) {
    const ran = await squall(...command, "--json", "run.json", "--junit", "run.xml", "--html", "run.html");
    const github = await squall("report", "run.json", "--github");
    assert.deepEqual([ran.status, github.status], [3, 3]);
    for (const text of [ran.stdout + ran.stderr, github.stdout, read("run.xml"), read("run.html")])
      assert.match(text, /lab\.wasm is older than src\/lib\.rs/);
  }
});

function git(cwd: string, ...args: string[]) {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  execFileSync("git", [...author, ...args], { cwd, stdio: "ignore" });
}

test("a committed Wasm is stale if what it is built from has changed since its commit", async (t) => {
  const wasm = "wasm/my_token.wasm";
  const { root, folder, write, append } = cargoProject(t, { [`ws/${wasm}`]: "built", ".gitignore": "target\n" });
  const commit = () => {
    git(folder, "add", ".");
    git(folder, "commit", "-m", "more");
  };
  git(folder, "init");
  commit();
  for (const file of ["other/src/lib.rs", "token/tests/whole.rs"]) append(file, "// why\n");
  append("Cargo.toml", "# why\n");
  assert.equal(why(root, wasm), "");
  for (const [file, text] of [
    ["token/src/fee.rs", "// why\n"],
    ["../shared math/src/lib.rs", "// why\n"],
    ["Cargo.toml", "overflow-checks = true\n"],
  ]) {
    append(file, text);
    const doubt = `was committed before a change to ${file}`;
    assert.ok(why(root, wasm).includes(doubt), why(root, wasm));
    commit();
    assert.ok(why(root, wasm).includes(doubt), why(root, wasm));
    append(wasm, " again");
    assert.equal(why(root, wasm), "");
    commit();
    assert.equal(why(root, wasm), "");
  }

  // After an edit that changes no byte of it, there is nothing to commit.
  append("token/src/fee.rs", "// why\n");
  commit();
  await nextTick();
  cargoBuild(root);
  assert.match(why(root, wasm), /was committed before/);
  assert.equal(why(root, wasm, [join(root, BUILT)]), "", "an earlier version, beside the present one");
  await nextTick();
  write(`ws/${wasm}`, readFileSync(join(root, wasm)));
  assert.equal(why(root, wasm), "");
});

test("Cargo.lock is no doubt when it changes only for tests, or in how it spells a dependency", async (t) => {
  const { root, write, append } = cargoProject(t, {
    "math 2/Cargo.toml": '[package]\nname = "math"\nversion = "0.2.0"\nedition = "2021"\n',
    "math 2/src/lib.rs": "#![no_std]\n",
  });
  cargoBuild(root);
  await nextTick();
  assert.equal(why(root), "");
  append("token/Cargo.toml", '[dev-dependencies]\nother = { path = "../other" }\n');
  append("other/Cargo.toml", '[dependencies]\nmath = { path = "../../math 2" }\n');
  execFileSync("cargo", ["generate-lockfile", "--offline"], { cwd: root, stdio: "ignore" });
  assert.equal(why(root), "");
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  write("ws/Cargo.lock", lock.replace('"math 0.1.0"', '"math 0.2.0"'));
  assert.match(why(root), /older than Cargo\.lock/);
  write("ws/Cargo.lock", lock);
  assert.equal(cargoBuild(root), false);
});
