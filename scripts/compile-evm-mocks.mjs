// The mocks of mocks/evm, as one file that engine/chains/evm/install/mocks.ts reads.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fail, root } from "./tools.mjs";

export const EVM_MOCK_SOURCES = join("mocks", "evm");

/** Gives the file's text. */
export function compileEvmMocks() {
  const folder = join(root, EVM_MOCK_SOURCES);
  const sources = readdirSync(folder).map((name) => [name, { content: readFileSync(join(folder, name), "utf8") }]);
  const settings = {
    optimizer: { enabled: true },
    viaIR: true,
    // An exported test places this code, in a project that may be set to an older EVM.
    evmVersion: "paris",
    metadata: { bytecodeHash: "none" },
    outputSelection: { "*": { "*": ["abi", "storageLayout", "evm.bytecode.object", "evm.deployedBytecode.object"] } },
  };
  const input = JSON.stringify({ language: "Solidity", sources: Object.fromEntries(sources), settings });
  const { errors = [], contracts } = JSON.parse(createRequire(import.meta.url)("solc").compile(input));
  const faults = errors.filter(({ severity }) => severity === "error");
  if (faults.length > 0) fail(faults.map(({ formattedMessage }) => formattedMessage).join("\n"));
  const mocks = Object.values(contracts)
    .flatMap(Object.entries)
    .map(([name, { abi, storageLayout, evm }]) => [
      name,
      {
        name,
        abi,
        storageLayout,
        creationCode: `0x${evm.bytecode.object}`,
        deployedCode: `0x${evm.deployedBytecode.object}`,
      },
    ]);
  return JSON.stringify(Object.fromEntries(mocks));
}
