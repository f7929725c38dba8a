// What goes around the body of a suite that Squall writes.
import type { Given } from "../learn/blueprint.js";
import { quote } from "./source-text.js";
import { type ContractLayout, HELPERS } from "./spelling.js";

export function suiteFile(
  name: string,
  body: readonly string[],
  packs: readonly string[],
  contracts: readonly Given[],
  layouts: ReadonlyMap<string, ContractLayout>,
): string {
  const code = body.join("\n").replace(/"(?:[^"\\]|\\.)*"|\/\/.*/g, "");
  const helpers = HELPERS.filter((helper) => helper === "suite" || new RegExp(`(?<![.\\w])${helper}[.(]`).test(code));
  const types = contracts.flatMap((contract) => layouts.get(contract.name)?.types ?? []);
  return [
    `import { ${helpers.join(", ")} } from "squall-fuzz";`,
    `import { ${packs.toSorted().join(", ")} } from "squall-fuzz/packs";`,
    ...types.map((it) => `import type { ${it.methods}, ${it.constructorArgs} } from ${quote(it.module)};`),
    "",
    `suite(${quote(name)}, (context) => {`,
    ...body.map((line) => line && `  ${line}`),
    "});",
    "",
  ].join("\n");
}
