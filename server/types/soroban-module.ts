// Gives `world.deploy` and `world.adopt` an overload for each Wasm that a folder's suites name, so that clients are typed.
import { quote } from "../../engine/core/values/spell.js";
import { type DeclarationFile, IMPORTS, writeDeclarations } from "../../engine/chains/soroban/scaffold/declarations.js";
import { contractNameOf } from "../../engine/protocol/file-names.js";
import { PACKAGE, untypedModule } from "./folder-module.js";
import { readSpec } from "./read-spec.js";

function declarationsOf(path: string): DeclarationFile | [] {
  const spec = readSpec(path);
  return spec ? writeDeclarations(contractNameOf(path), spec) : [];
}

/** @param wasm Each absolute path, by the way that a suite spells it. */
export function sorobanModuleText(wasm: ReadonlyMap<string, string>): string {
  const contracts = [...wasm].flatMap(([spelled, path]) =>
    [declarationsOf(path)].flat().map((it) => ({ ...it, spelled })),
  );
  if (contracts.length === 0) return untypedModule(PACKAGE);
  // With any other arguments the call would fall to the untyped overload, and lose its methods.
  const overloads = contracts.map(
    ({ spelled, methods, constructorArgs }, at) =>
      `  (name: string, wasm: ${quote(spelled)}, args?: Wasm${at}.${constructorArgs} | object): squall.Contract<Wasm${at}.${methods}>;`,
  );
  return `${untypedModule(PACKAGE)}import type * as squall from "${PACKAGE}";
import type { ${IMPORTS.join(", ")} } from "${PACKAGE}";
${contracts.map(({ body }, at) => `declare namespace Wasm${at} {\n${body}}`).join("\n")}
interface Deploy {
${overloads.join("\n")}
}
export interface World extends squall.World { deploy: Deploy & squall.World["deploy"]; adopt: Deploy & squall.World["adopt"] }
export interface SuiteContext extends squall.SuiteContext { readonly world: World }
/** Declares a suite. Its body runs once in each worker, and what it leaves is the start of every case. */
export function suite(name: string, body: (context: SuiteContext) => void): void;
`;
}
