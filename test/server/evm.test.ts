import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test, type TestContext } from "node:test";
import ts from "typescript";
import { EVM_PACKAGE, folderModule } from "../../server/types/folder-module.js";
import { eventually } from "../editor/support/until.js";
import { startServer } from "../support/language-server.js";
import { project, ROOT } from "../support/project.js";
import { evmSuite, sol } from "../support/solidity.js";

const FILES = {
  "Lab.sol": sol(`import {Base} from "base/Base.sol";
contract Lab is Base {
  // function add(uint256 amount) {
  function add(uint256 amount) external override { total += amount; }
}`),
  "remappings.txt": "base/=parts/",
  "parts/Base.sol": sol(`abstract contract Base {
  uint256 public total;
  function add(uint256 amount) external virtual {}
  function reset() external { total = 0; }
}`),
  "a.squall.ts": evmSuite(`handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
  invariant("small", () => lab.total() < 5n);`),
};

async function serve(t: TestContext, files: Record<string, string> = {}, hasTypes = false) {
  // The server writes into the folder, so it must end before that is removed.
  t.after(() => server.close());
  const made = project(t, { ...FILES, ...files });
  const typesFolder = join(made.folder, "types");
  const server = await startServer(made.folder, hasTypes ? { typesFolder } : {});
  await server.type("a.squall.ts");
  return { ...server, ...made, typesFolder };
}

test("an EVM suite is discovered with lenses and no complaint, and a change to an import outdates it", async (t) => {
  const { files, problems, ask, folder, write, changedOnDisk, settle, outdated } = await serve(t);
  assert.deepEqual(await problems("a.squall.ts"), []);
  const { suites, inputs } = files.get("a.squall.ts") ?? assert.fail();
  assert.deepEqual([suites[0].name, suites[0].invariants[0].name], ["lab", "small"]);
  assert.deepEqual(
    inputs.map((it) => relative(folder, it)),
    ["a.squall.ts", "Lab.sol", "parts/Base.sol", "remappings.txt"],
  );
  assert.equal((await ask("codeLens", "a.squall.ts")).length, 4);

  await changedOnDisk("Unrelated.sol");
  await settle();
  assert.deepEqual(outdated, []);
  write("parts/Base.sol", `${FILES["parts/Base.sol"]}\n`);
  await changedOnDisk("parts/Base.sol");
  await settle();
  assert.deepEqual(outdated, ["a.squall.ts"]);
});

test("what a run would refuse is shown on the path, until it is mended", async (t) => {
  const { type, problems, write, changedOnDisk } = await serve(t, { "Old.sol": sol("contract Old {}", "^0.7.0") });
  const problemWith = async (source: string) => {
    await type("a.squall.ts", evmSuite("", source));
    return (await problems("a.squall.ts")).join("\n");
  };
  assert.match(await problemWith("./Lib.sol"), /^4: There is no .\/Lib.sol. Correct the path/);
  assert.match(await problemWith("./Lab.sol:Lba"), /^4: .*has no contract "Lba". Did you mean "Lab"/);
  assert.equal(await problemWith("./Lab.sol:Lab"), "");
  assert.match(await problemWith("./Old.sol"), /^4: .*npm install .*solc@0.7.6$/);
  write("node_modules/solc/package.json", '{ "name": "solc", "version": "0.7.6" }');
  await changedOnDisk("package.json");
  assert.deepEqual(await problems("a.squall.ts"), []);
});

test("a repro of an EVM suite completes its handlers", async (t) => {
  const { type, ask } = await serve(t, { "r.squall": "" });
  await type("r.squall", 'squall 1\nsuite "lab" from "./a.squall.ts"\nalice ');
  const items = await ask("completion", "r.squall", { position: { line: 2, character: 6 } });
  assert.deepEqual(
    items.map(({ label }: any) => label),
    ["add"],
  );
});

test("a call leads to its override, to what it inherits, or to a public variable", async (t) => {
  const { send, folder } = await serve(t);
  const find = async (name: string, ...parameters: string[]) =>
    (await send("squall/contractFunction", { root: folder, code: join(folder, "Lab.sol"), name, parameters })).map(
      ({ file, range }: any) => `${relative(folder, file)}:${range.start.line + 1}`,
    );
  assert.deepEqual(
    [await find("add", "amount"), await find("reset"), await find("total"), await find("none")],
    [["Lab.sol:5"], ["parts/Base.sol:5"], ["parts/Base.sol:3"], []],
  );
});

test("clients get their ABIs' types, and the project's own compiler is never run for that", async (t) => {
  const source = evmSuite(`const total: bigint = lab.total();
  lab.add({ amount: total }, { from: users[0] });
  lab.add({ amount: "one" });
  lab.ad({ amount: 1n });
  world.addChain({ chainId: 2 }).contract(lab, "./Lab.sol").total().length;`);
  const { folder, typesFolder } = await serve(
    t,
    {
      "a.squall.ts": source,
      "Lab.sol": FILES["Lab.sol"].replace("^0.8.20", "0.8.24"),
      "node_modules/solc/package.json": '{ "name": "solc", "version": "0.8.24" }',
      "node_modules/solc/soljson.js": 'require("node:fs").writeFileSync(__dirname + "/ran", "");',
    },
    true,
  );
  const module = folderModule(typesFolder, folder, EVM_PACKAGE);
  await eventually(() => assert.match(readFileSync(module, "utf8"), /"reset"/));
  assert.ok(!existsSync(join(folder, "node_modules/solc/ran")));

  // As the plugin resolves them.
  const options = {
    strict: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.Preserve,
    typeRoots: [join(ROOT, "node_modules/@types")],
    types: ["node"],
  };
  const host = ts.createCompilerHost(options);
  host.resolveModuleNameLiterals = (literals, importer) =>
    literals.map(({ text }) => {
      if (text !== EVM_PACKAGE) return ts.resolveModuleName(text, importer, options, host);
      const resolvedFileName = importer === module ? join(ROOT, "dist/types/engine/chains/evm/index.d.ts") : module;
      return { resolvedModule: { resolvedFileName, extension: ts.Extension.Dts } };
    });
  const program = ts.createProgram([join(folder, "a.squall.ts")], options, host);
  const errorLines = (path: string) =>
    program
      .getSemanticDiagnostics(program.getSourceFile(path))
      .map(({ file, start = 0 }) => (file?.getLineAndCharacterOfPosition(start).line ?? 0) + 1);
  assert.deepEqual([errorLines(module), errorLines(join(folder, "a.squall.ts"))], [[], [7, 8, 9]]);
});
