// Reading a Foundry or Hardhat artifact. Whatever its ABI says, the types that are written from it must be only types.
import assert from "node:assert/strict";
import ts from "typescript";
import { ContractAbi } from "../../engine/chains/evm/abi/contract-abi.js";
import { parseArtifactFile } from "../../engine/chains/evm/artifacts/artifact-file.js";
import { withoutPlaceholders } from "../../engine/chains/evm/artifacts/bytecode.js";
import { clientTypesOf, resultTypesOf } from "../../engine/chains/evm/artifacts/declarations.js";
import { SuiteError } from "../../engine/core/errors.js";
import { JSON_DELIMITERS, type MakeTarget, texts } from "../target.js";

const PAIR = { type: "tuple[]", name: "pairs", components: [{ type: "address", name: "to" }, { type: "uint8" }] };
const ABI = [
  { type: "constructor", inputs: [PAIR] },
  { type: "function", name: "pay", inputs: [PAIR], outputs: [{ type: "bool" }, { type: "bytes32[2]" }] },
  { type: "function", name: "pay", inputs: [], outputs: [] },
  { type: "event", name: "Paid", inputs: [{ type: "string", name: "memo", indexed: true }] },
];
const CODE = `0x6001__$${"a".repeat(34)}$__00`;
const REFERENCES = { "src/L.sol": { L: [{ start: 2, length: 20 }] } };
const METADATA = {
  sources: { "src/A.sol": { keccak256: "0x00" } },
  settings: { compilationTarget: { "src/A.sol": "A" } },
};

function assertTypesOnly(source: string, statements: number): void {
  const file = ts.createSourceFile("a.d.ts", source, ts.ScriptTarget.Latest);
  assert.deepEqual((file as { parseDiagnostics?: unknown[] }).parseDiagnostics?.length, 0, "its types do not parse");
  assert.equal(file.statements.length, statements, "its text became code");
}

export const target: MakeTarget = (isPlanted) => ({
  seeds: texts(
    JSON.stringify({ abi: ABI, bytecode: { object: CODE, linkReferences: REFERENCES }, metadata: METADATA }),
    JSON.stringify({ abi: ABI, bytecode: CODE, linkReferences: REFERENCES, contractName: "A", sourceName: "A.sol" }),
  ),
  delimiters: [...JSON_DELIMITERS, ...texts("__", "[]", '\\"', "*/", "${")],
  nested(depth) {
    const inputs = `${'[{"type":"tuple","components":'.repeat(depth)}[]${"}]".repeat(depth)}`;
    return Buffer.from(`{"bytecode":"0x00","abi":[{"type":"constructor","inputs":${inputs}}]}`);
  },
  evaluate(input) {
    try {
      const file = parseArtifactFile(input.toString(), "A.json");
      const code = withoutPlaceholders(file.creationCode);
      assert.match(isPlanted ? file.creationCode : code, /^0x([\da-f]{2})*$/, "its code is not hex");
      const abi = new ContractAbi("A", { ...file, deployedCode: "0x" });
      const { methods, constructorArgs } = clientTypesOf(abi);
      assertTypesOnly(`${resultTypesOf(abi)}\ntype A = ${methods};\ntype B = ${constructorArgs};`, 4);
      return { digest: file };
    } catch (error) {
      if (error instanceof SuiteError) return { refusals: [error.message] };
      throw error;
    }
  },
});
