// Gives the EVM's `world.deploy` an overload for each contract that a folder's suites name.
import { ContractAbi } from "../../engine/chains/evm/abi/contract-abi.js";
import type { Abi } from "../../engine/chains/evm/artifacts/artifact.js";
import { clientTypesOf } from "../../engine/chains/evm/artifacts/declarations.js";
import { quote } from "../../engine/core/values/spell.js";
import { EVM_PACKAGE, untypedModule } from "./folder-module.js";

/** @param abis By the way that a suite spells each path. */
export function evmModuleText(abis: ReadonlyMap<string, Abi>): string {
  if (abis.size === 0) return untypedModule(EVM_PACKAGE);
  const contracts = [...abis].map(([spelled, abi]) => ({
    path: quote(spelled),
    ...clientTypesOf(new ContractAbi(spelled, { name: spelled, abi, deployedCode: "0x", storageLayout: undefined })),
  }));
  // With any other arguments the call would fall to the untyped overload, and lose its methods.
  const deploys = contracts.map(
    ({ path, constructorArgs }, at) =>
      `  (name: string, path: ${path}, args?: ${constructorArgs} | object, options?: squall.CallOptions): squall.Contract<Methods${at}>;`,
  );
  const attaches = contracts.map(
    ({ path }, at) =>
      `  (address: squall.Address, path: ${path}, options?: { name?: string }): squall.Contract<Methods${at}>;`,
  );
  return `${untypedModule(EVM_PACKAGE)}import type * as squall from "${EVM_PACKAGE}";
${contracts.map(({ methods }, at) => `interface Methods${at} ${methods}`).join("\n")}
interface Deploy {
${deploys.join("\n")}
}
interface Attach {
${attaches.join("\n")}
}
export interface Blockchain extends squall.Blockchain {
  deploy: Deploy & squall.Blockchain["deploy"];
  contract: Attach & squall.Blockchain["contract"];
}
export interface World extends squall.World {
  deploy: Deploy & squall.World["deploy"];
  contract: Attach & squall.World["contract"];
  addChain(options: squall.AddChainOptions): Blockchain;
}
export interface SuiteContext extends squall.SuiteContext { readonly world: World }
/** Declares a suite. Its body runs once in each worker, and what it leaves is the start of every case. */
export function suite(name: string, body: (context: SuiteContext) => void): void;
`;
}
