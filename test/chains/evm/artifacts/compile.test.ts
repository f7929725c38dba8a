import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { evmSuite, sol } from "../../../support/solidity.js";
import { carriedCompiler } from "../../../../engine/chains/evm/artifacts/choose-compiler.js";
import { CACHE_HOME, solidityProject } from "./support.js";

const FILES = {
  "src/Lab.sol": sol(`import {Steps} from "../steps/Steps.sol";
contract Lab { uint public total; function add() external { total = Steps.next(total); } }`),
  "steps/Steps.sol": sol("library Steps { function next(uint n) external pure returns (uint) { return n + 1; } }"),
};
const BODY = `handler("add", { actors: users, call: () => lab.add() });
  invariant("small", () => lab.total() < 3n);`;
const entries = () => readdirSync(join(CACHE_HOME, "squall/solc"));

/** A project's own compiler, which notes each time that it is loaded and is otherwise the carried one. */
const ownCompiler = (before: string) => ({
  "package.json": "{}",
  "foundry.toml": '[profile.default]\nsolc = "0.8.30"',
  "node_modules/solc/package.json": JSON.stringify({ name: "solc", version: "0.8.30" }),
  "node_modules/solc/soljson.js": `${before}\nmodule.exports = require(${JSON.stringify(carriedCompiler().path)});`,
});

test("a compile is kept by content: not by place, line ends or a byte-order mark, but by every import", (t) => {
  const first = solidityProject(t, FILES).artifact("src/Lab.sol");
  assert.deepEqual([first.storageLayout?.storage[0].label, first.links[0].library.name], ["total", "Steps"]);
  assert.equal(entries().length, 1);

  const saved = Object.entries(FILES).map(([name, text]) => [
    `deep/er/${name}`,
    `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  ]);
  const { artifact, write } = solidityProject(t, Object.fromEntries(saved));
  assert.equal(artifact("deep/er/src/Lab.sol").hash, first.hash);
  assert.equal(entries().length, 1);

  const entry = join(CACHE_HOME, "squall/solc", entries()[0]);
  writeFileSync(entry, readFileSync(entry, "latin1").replaceAll('"total"', '"wrong"'), "latin1");
  assert.equal(artifact("deep/er/src/Lab.sol").storageLayout?.storage[0].label, "total");

  write("deep/er/steps/Steps.sol", `// A remark\n${FILES["steps/Steps.sol"]}`);
  assert.equal(artifact("deep/er/src/Lab.sol").hash, first.hash);
  write("deep/er/steps/Steps.sol", FILES["steps/Steps.sol"].replace("n + 1", "n + 2"));
  assert.notEqual(artifact("deep/er/src/Lab.sol").hash, first.hash);
});

test("a compiler's errors have their files and lines, and are a usage error", async (t) => {
  const { squall } = solidityProject(t, {
    "a.squall.ts": evmSuite(BODY),
    "Lab.sol": sol('import {Base} from "./parts/Base.sol";\ncontract Lab is Base { bool b = 1; }'),
    "parts/Base.sol": sol(`// ${"é".repeat(60)}\ncontract Base { uint n = true;\n\n\n}`),
  });
  const { status, stderr } = await squall("run");
  assert.equal(status, 2);
  assert.match(
    stderr,
    /^error: parts\/Base.sol:3: TypeError: Type bool is not[^\n]*\n +Lab.sol:3: TypeError: Type int_const/,
  );
});

test("several workers compile once, with the project's compiler, and a slow one is no stuck suite", async (t) => {
  const slowly = `require("node:fs").appendFileSync(__dirname + "/loads", "x");
Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000);`;
  const files = { ...FILES, ...ownCompiler(slowly), "a.squall.ts": evmSuite(BODY, "./src/Lab.sol") };
  const { squall, read } = solidityProject(t, files);
  const { status, stdout, stderr } = await squall(
    "run",
    "--workers",
    "3",
    "--timeout",
    "1s",
    "--cases",
    "9",
    "--seed",
    "1",
  );
  assert.equal(status, 1, stdout + stderr);
  assert.match(stdout, /shrunk to 3/);
  assert.equal(read("node_modules/solc/loads"), "x");
});

test("a compiler that crashes is named, and its failure is not kept", (t) => {
  const { artifact } = solidityProject(t, { ...FILES, ...ownCompiler('throw new RangeError("out of room");') });
  const before = entries();
  assert.throws(() => artifact("src/Lab.sol"), /solc 0.8.30 failed on src\/Lab.sol: RangeError: out of room/);
  assert.deepEqual(entries(), before);
});

test("a stack that is too deep is compiled through IR, unless foundry.toml says how to compile", (t) => {
  const names = Array.from({ length: 18 }, (_, at) => `a${at}`);
  const source = sol(`contract Deep { function sum(uint x) external view returns (uint) {
${names.map((name) => `uint ${name} = x ^ gasleft();`).join("")} return ${names.join(" ^ ")}; } }`);
  const { artifact, write } = solidityProject(t, { "Deep.sol": source });
  assert.equal(artifact("Deep.sol").name, "Deep");
  write("foundry.toml", "[profile.default]");
  assert.throws(() => artifact("Deep.sol"), /Stack too deep/);
});
