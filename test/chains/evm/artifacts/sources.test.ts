// Which files a source stands for, and which compiler it gets. None of this compiles.
import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { test, type TestContext } from "node:test";
import { carriedCompiler, chooseCompiler } from "../../../../engine/chains/evm/artifacts/choose-compiler.js";
import { compilerSettings } from "../../../../engine/chains/evm/artifacts/compiler-settings.js";
import { splitContractPath } from "../../../../engine/chains/evm/artifacts/contract-path.js";
import { inspectArtifact } from "../../../../engine/chains/evm/artifacts/inspect-artifact.js";
import { projectOf } from "../../../../engine/chains/evm/artifacts/project.js";
import { outlineOfSource } from "../../../../engine/chains/evm/artifacts/source-outline.js";
import { collectSources } from "../../../../engine/chains/evm/artifacts/sources.js";
import { sol } from "../../../support/solidity.js";
import { solidityProject } from "./support.js";

const importing = (...paths: string[]) => paths.map((path) => `import "${path}";`).join("\n");

function open(t: TestContext, files: Record<string, string | Uint8Array>) {
  const made = solidityProject(t, files);
  const sourcesOf = (name: string) => collectSources(projectOf(join(made.folder, name)), [join(made.folder, name)]);
  return {
    ...made,
    imports: (name = "src/A.sol") =>
      sourcesOf(name)
        .map(({ path }) => relative(made.folder, path))
        .slice(1),
    compiler: (name = "A.sol") => chooseCompiler(projectOf(join(made.folder, name)), sourcesOf(name)),
    problem: (spelled: string, forCalls = false) => {
      const { path, contractName } = splitContractPath(spelled);
      return inspectArtifact(join(made.folder, path), { contractName, forCalls }).problem;
    },
  };
}

test("an outline has every form of import, and nothing from comments, strings or a contract's body", () => {
  const { imports, pragmas, contracts } = outlineOfSource(`pragma solidity /* new */ >=0.8.0 <0.9.0;
import "a"; import 'b' as B; import * as C from "c";
import {D, /* "no" */ E as F}
  from "d";
// import "no";
/* import "no"; contract No {} */
string constant S = "import \\"no\\"; }";
abstract contract G { function f() public { string memory s = "{"; } }
interface H {} library I {} contract J is G {}`);
  assert.deepEqual(
    imports.map(({ path }) => path),
    ["a", "b", "c", "d"],
  );
  assert.deepEqual(pragmas, [{ range: ">=0.8.0 <0.9.0", start: 15 }]);
  assert.deepEqual(Object.fromEntries(contracts), {
    G: "abstract contract",
    H: "interface",
    I: "library",
    J: "contract",
  });
});

test("the longest context and then the longest prefix wins, and remappings.txt comes before foundry.toml", (t) => {
  const { imports } = open(t, {
    "remappings.txt": "\uFEFF# libraries\r\nx/=one/\r\n\r\n  x/deep=two  \r\ntwo/:x/=three/\r\n",
    "foundry.toml": '[profile.default]\nremappings = ["x/=wrong/", "y/=four/", "one/P.sol=patched/P.sol"]',
    "src/A.sol": importing("x/B.sol", "x/deep/C.sol", "y/D.sol", "src/E.sol"),
    "one/B.sol": importing("./P.sol"),
    "two/C.sol": importing("x/B.sol"),
    ...Object.fromEntries(
      ["three/B", "four/D", "src/E", "wrong/B", "one/deep/C", "one/P", "patched/P"].map((it) => [`${it}.sol`, ""]),
    ),
  });
  assert.deepEqual(imports(), ["one/B.sol", "two/C.sol", "four/D.sol", "src/E.sol", "patched/P.sol", "three/B.sol"]);
});

test("a stated remapping that leads nowhere is an error, though a package has the file", (t) => {
  const { imports } = open(t, {
    "remappings.txt": "x/=lib/x/",
    "src/A.sol": `\n${importing("x/B.sol")}`,
    "node_modules/x/B.sol": "",
  });
  assert.throws(imports, {
    message: 'src/A.sol imports "x/B.sol", but there is no file lib/x/B.sol',
    location: { file: "src/A.sol", line: 2 },
  });
});

test("a package's imports are found from its real folder, and a file that is reached twice is one source", (t) => {
  const { folder, imports } = open(t, {
    "package.json": "{}",
    "src/A.sol": importing("p/P.sol", "q/Q.sol", "../node_modules/.store/node_modules/p/P.sol", "./A.sol"),
    "node_modules/.store/node_modules/p/P.sol": importing("q/Q.sol"),
    "node_modules/.store/node_modules/q/Q.sol": "",
    "node_modules/q/Q.sol": "",
  });
  symlinkSync(join(folder, "node_modules/.store/node_modules/p"), join(folder, "node_modules/p"), "junction");
  assert.deepEqual(imports(), [
    "node_modules/p/P.sol",
    "node_modules/q/Q.sol",
    "node_modules/.store/node_modules/q/Q.sol",
  ]);
});

test("a library's file has the settings of the project that installed it", (t) => {
  const { folder } = open(t, { "foundry.toml": "", "lib/x/foundry.toml": "", "nested/foundry.toml": "" });
  assert.equal(projectOf(join(folder, "lib/x/src/X.sol")).root, folder);
  assert.equal(projectOf(join(folder, "nested/src/X.sol")).root, join(folder, "nested"));
});

test("a file that cannot be used is refused with its cause", (t) => {
  const { folder, problem } = open(t, {
    "Missing.sol": importing("@scope/none/X.sol"),
    "Two.sol": "contract One {} contract Other {}",
    "Named.sol": "contract Helper {} contract Named {}",
    "Base.sol": "abstract contract Base {} contract Helper {}",
    "Kinds.sol": "interface I {} library L {}",
    "Empty.sol": "",
    "Wide.sol": Buffer.from("\uFEFFcontract Wide {}", "utf16le"),
    "Huge.sol": " ".repeat(5 << 20),
  });
  mkdirSync(join(folder, "Folder.sol"));
  const wanted = {
    "Missing.sol": /^Missing.sol imports "@scope\/none\/X.sol", but it is not in the project, its lib or node_modules/,
    "Two.sol": /^Two.sol has several contracts: One, Other. Name one, as in "Two.sol:One"/,
    "Two.sol:Othre": /has no contract "Othre". Did you mean "Other"/,
    "Two.sol:Other": undefined,
    "Named.sol": undefined,
    "Base.sol": /has several contracts/,
    "Base.sol:Base": /Base in Base.sol is an abstract contract, which cannot be deployed/,
    "Kinds.sol": /has no contract to deploy: I is an interface, L is a library$/,
    "Kinds.sol:L": undefined,
    "Empty.sol": /has no contract to deploy$/,
    "Wide.sol": /it is not UTF-8 text/,
    "Huge.sol": /Squall reads up to 4194304/,
    "Folder.sol": /it is not a file/,
    "None.sol": /^None.sol cannot be read: no such file/,
  };
  for (const [spelled, pattern] of Object.entries(wanted))
    assert.match(problem(spelled) ?? "", pattern ?? /^$/, spelled);
  assert.deepEqual([problem("Base.sol", true), problem("Kinds.sol:I", true)], [undefined, undefined]);
});

test("a mistake in the settings is shown with its place", (t) => {
  const { write, imports } = open(t, { "src/A.sol": "", "remappings.txt": "a/=b/\nforge-std" });
  assert.throws(imports, {
    message: /has "forge-std" where a remapping/,
    location: { file: "remappings.txt", line: 2 },
  });
  write("foundry.toml", "[profile.default]\nvia_ir = ");
  assert.throws(imports, { message: /^foundry.toml cannot be read/, location: { file: "foundry.toml", line: 2 } });
  write("foundry.toml", '[profile.default]\nvia_ir = "yes"');
  assert.throws(imports, /foundry.toml: via_ir: expected boolean/);
});

test("the carried compiler is used if it fits, then the project's, and otherwise one is named to install", (t) => {
  const { folder, write, compiler } = open(t, { "package.json": "{}", "A.sol": sol("", ">=0.6.0<0.9.0") });
  const install = (name: string, version: string) =>
    write(`node_modules/${name}/package.json`, JSON.stringify({ name: "solc", version }));
  assert.deepEqual(compiler(), carriedCompiler());

  write("A.sol", sol(importing("./B.sol"), ">=0.6.0"));
  write("B.sol", sol("", "^0.7.1"));
  assert.throws(compiler, /B.sol:1 asks for solc \^0.7.1, and Squall carries [^]*--save-exact solc@0.7.6$/);
  install("solc", "0.8.26");
  assert.throws(compiler, /--save-exact solc-0.7.6@npm:solc@0.7.6$/);
  install("solc-0.7.6", "0.7.6");
  assert.equal(compiler().path, join(folder, "node_modules/solc-0.7.6/soljson.js"));

  write("foundry.toml", '[profile.default]\nsolc_version = "0.8.26"');
  assert.throws(compiler, /no compiler [^]* foundry.toml asks for solc 0.8.26, and B.sol:1 asks for solc \^0.7.1$/);
  write("B.sol", "");
  assert.equal(compiler().version, "0.8.26");
  write("foundry.toml", "");
  write("B.sol", sol("", "^0.99.2"));
  assert.throws(compiler, /solc@0.99.2$/);
});

test("the settings follow foundry.toml, its profile and what it extends, as far as the compiler can", (t) => {
  const { folder, write } = open(t, { "base.toml": "[profile.default]\nvia-ir = true\noptimizer_runs = 7" });
  const settings = (version: string) => {
    const { optimizer, viaIR, evmVersion } = compilerSettings(version, projectOf(join(folder, "A.sol")).foundry) as any;
    return [optimizer.enabled, optimizer.runs, viaIR, evmVersion];
  };
  assert.deepEqual(settings("0.8.39"), [true, 200, undefined, "osaka"]);
  write("foundry.toml", "");
  assert.deepEqual(settings("0.8.24"), [false, 200, undefined, "cancun"]);
  write(
    "foundry.toml",
    '[profile.default]\nextends = "base.toml"\nevm_version = "Paris"\n[profile.quick]\nvia_ir = false',
  );
  assert.deepEqual(settings("0.8.39"), [true, 7, true, "paris"]);
  process.env.FOUNDRY_PROFILE = "quick";
  t.after(() => delete process.env.FOUNDRY_PROFILE);
  assert.deepEqual(settings("0.7.6"), [true, 7, undefined, "istanbul"]);
});
