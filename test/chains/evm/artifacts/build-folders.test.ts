// Artifacts as forge and Hardhat leave them.
import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { linkedCode } from "../../../../engine/chains/evm/artifacts/artifact.js";
import { installOpenZeppelin, sol } from "../../../support/solidity.js";
import { forge, solidityProject } from "./support.js";

const constant = (name: string, value: number) => sol(`uint constant ${name} = ${value};`);

test("a Foundry project compiles to forge's own code, and forge's artifact is good until a source changes", (t) => {
  const LAB = sol(`import "plain/A.sol"; import "@scope/B.sol"; import "nested/C.sol"; import "mapped/D.sol";
import "./Steps.sol";
contract Lab { uint public total; function add() external { total = Steps.next(total) + A * 1000 + B * 100 + C * 10 + D; } }`);
  const { folder, artifact, write, read } = solidityProject(t, {
    "foundry.toml": `[profile.default]
optimizer_runs = 999
via_ir = true
evm_version = "paris"
bytecode_hash = "none"
remappings = ["mapped/=lib/plain/other/"]`,
    "remappings.txt": "mapped/=vendor/",
    "src/Lab.sol": LAB.replaceAll("\n", "\r\n"),
    "src/Steps.sol": sol("library Steps { function next(uint n) external pure returns (uint) { return n + 1; } }"),
    "lib/plain/src/A.sol": constant("A", 1),
    "lib/scoped/remappings.txt": "@scope/=contracts/",
    "lib/scoped/foundry.toml": '[profile.default]\nsrc = "contracts"',
    "lib/scoped/contracts/B.sol": constant("B", 2),
    "lib/scoped/lib/nested/src/C.sol": constant("C", 3),
    "vendor/D.sol": constant("D", 4),
    "lib/plain/other/D.sol": constant("D", 5),
    "lib/scoped/lib/plain/src/A.sol": constant("A", 6),
  });
  forge(folder, "build");
  const built = artifact("out/Lab.sol/Lab.json");
  const compiled = artifact("src/Lab.sol");
  assert.deepEqual([built.hash, built.deployedCode], [compiled.hash, compiled.deployedCode]);
  assert.ok(
    linkedCode(built, ({ name }) => (name === "Steps" ? `0x${"ab".repeat(20)}` : "0x")).includes(
      `73${"ab".repeat(20)}`,
    ),
  );

  write("kept/Lab.json", read("out/Lab.sol/Lab.json"));
  assert.throws(() => artifact("kept/Lab.json"), /kept\/Lab.json needs the library Steps of Steps.sol/);
  write("kept/Steps.json", read("out/Steps.sol/Steps.json"));
  assert.equal(artifact("kept/Lab.json").hash, built.hash);

  write("vendor/D.sol", constant("D", 7));
  assert.throws(() => artifact("out/Lab.sol/Lab.json"), /out of date: vendor\/D.sol has changed [^]*forge build/);
  assert.throws(() => artifact("kept/Lab.json"), /vendor\/D.sol has changed [^]*remove its "metadata"/);
  write("kept/Lab.json", JSON.stringify({ ...JSON.parse(read("kept/Lab.json")), metadata: undefined }));
  assert.equal(artifact("kept/Lab.json").hash, built.hash);

  write("vendor/D.sol", constant("D", 4));
  write("remappings.txt", "");
  assert.throws(() => artifact("out/Lab.sol/Lab.json"), /the remapping of mapped\/ has changed/);
  rmSync(join(folder, "lib/plain/src/A.sol"));
  assert.throws(() => artifact("out/Lab.sol/Lab.json"), /out of date: its source lib\/plain\/src\/A.sol is gone/);
});

const HARDHAT_SOURCES = {
  "contracts/Lab.sol": "lab\n",
  "node_modules/@scope/name/Base.sol": "base\n",
  "contracts/Other.sol": "other\n",
};
const LAYOUT = { storage: [{ label: "total", slot: "0", offset: 0, type: "t_uint256" }], types: null };

function buildInfo(own: string, base: string, other: string) {
  const importing = (...units: string[]) => ({
    ast: { nodes: [{}, ...units.map((absolutePath) => ({ absolutePath }))] },
  });
  const trees = { [own]: importing(base), [base]: importing(), [other]: importing(own) };
  const sources = { [own]: { content: "lab\n" }, [base]: { content: "base\n" }, [other]: { content: "other\n" } };
  return { input: { sources }, output: { contracts: { [own]: { Lab: { storageLayout: LAYOUT } } }, sources: trees } };
}

const HARDHAT_ARTIFACT = {
  contractName: "Lab",
  sourceName: "contracts/Lab.sol",
  abi: [],
  bytecode: "0x6000",
  linkReferences: {},
};
const ARTIFACT_PATH = "artifacts/contracts/Lab.sol/Lab.json";
const third = buildInfo("project/contracts/Lab.sol", "npm/@scope/name@1.2.3/Base.sol", "project/contracts/Other.sol");
const HARDHAT_BUILDS = {
  2: {
    [ARTIFACT_PATH]: HARDHAT_ARTIFACT,
    "artifacts/contracts/Lab.sol/Lab.dbg.json": { buildInfo: "..\\..\\build-info\\id.json" },
    "artifacts/build-info/id.json": buildInfo("contracts/Lab.sol", "@scope/name/Base.sol", "contracts/Other.sol"),
  },
  3: {
    [ARTIFACT_PATH]: { ...HARDHAT_ARTIFACT, inputSourceName: "project/contracts/Lab.sol", buildInfoId: "id" },
    "artifacts/build-info/id.json": { input: third.input },
    "artifacts/build-info/id.output.json": { output: third.output },
  },
};

for (const [version, build] of Object.entries(HARDHAT_BUILDS)) {
  test(`an artifact of Hardhat ${version} is good until one of its own sources changes`, (t) => {
    const json = Object.fromEntries(Object.entries(build).map(([name, value]) => [name, JSON.stringify(value)]));
    const { folder, artifact, write } = solidityProject(t, { "hardhat.config.ts": "", ...HARDHAT_SOURCES, ...json });
    write("contracts/Other.sol", "changed");
    write("contracts/Lab.sol", "lab\r\n");
    assert.deepEqual(artifact(ARTIFACT_PATH).storageLayout, LAYOUT);
    write("node_modules/@scope/name/Base.sol", "changed");
    assert.throws(
      () => artifact(ARTIFACT_PATH),
      /name\/Base.sol has changed since it was built. Run `npx hardhat compile`/,
    );
    symlinkSync(folder, join(folder, "node_modules/own"), "junction");
    assert.throws(() => artifact(`node_modules/own/${ARTIFACT_PATH}`), /Base.sol has changed/);
    rmSync(join(folder, "artifacts/build-info"), { recursive: true });
    assert.throws(() => artifact(ARTIFACT_PATH), /may be older than contracts\/Lab.sol, as it has no build-info/);
    rmSync(join(folder, "contracts/Lab.sol"));
    assert.throws(() => artifact(ARTIFACT_PATH), /its source .*contracts\/Lab.sol is gone/);
  });
}

test("an artifact from a package, or of a source that is elsewhere, is taken as it is", (t) => {
  const { folder, artifact } = solidityProject(t, { "theirs/Lab.json": `\uFEFF${JSON.stringify(HARDHAT_ARTIFACT)}` });
  installOpenZeppelin(folder);
  assert.equal(artifact("theirs/Lab.json").creationCode, "0x6000");
  assert.equal(artifact("node_modules/@openzeppelin/contracts/build/contracts/ERC1967Proxy.json").name, "ERC1967Proxy");
});

test("a file that is no usable artifact is refused with its cause", (t) => {
  const wanted: [unknown, RegExp][] = [
    ["{", /a.json is not JSON/],
    [{}, /no ABI, and no Foundry or Hardhat artifact/],
    [[], /has no code: a is only an ABI/],
    [{ abi: [{ type: "function", name: "f" }], bytecode: "0x00" }, /a.json: abi.0.inputs: expected array/],
    [{ abi: [], bytecode: "0x0g" }, /a.json: bytecode is not hex/],
    [{ abi: [], bytecode: "0x" }, /has no code: a is only an ABI, an interface or an abstract contract/],
    [{ abi: [], bytecode: `0x73__$${"0".repeat(34)}$__` }, /needs libraries, and its linkReferences do not say/],
  ];
  const { artifact, write } = solidityProject(t, {});
  for (const [content, pattern] of wanted) {
    write("a.json", typeof content === "string" ? content : JSON.stringify(content));
    assert.throws(() => artifact("a.json"), pattern);
  }
  assert.throws(() => artifact("lab.wasm"), /lab.wasm is neither a .sol file nor the .json/);
});
