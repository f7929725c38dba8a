// What goes around the body of a suite that Squall writes.
import { quote } from "./source-text.js";
import { HELPERS, type Spelling } from "./spelling.js";

export function suiteFile(name: string, body: readonly string[], packs: readonly string[], spelling: Spelling): string {
  const code = body.join("\n").replace(/"(?:[^"\\]|\\.)*"|\/\/.*/g, "");
  const helpers = HELPERS.filter((helper) => helper === "suite" || new RegExp(`(?<![.\\w])${helper}[.(]`).test(code));
  const types = [...spelling.types.values()];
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
