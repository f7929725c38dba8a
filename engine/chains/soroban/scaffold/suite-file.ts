// What goes around the body of a suite that Squall writes.
import { bracketed, quote } from "./source-text.js";
import { HELPERS, type Spelling } from "./spelling.js";

export function suiteFile(name: string, body: readonly string[], packs: readonly string[], spelling: Spelling): string {
  const code = body.join("\n").replace(/"(?:[^"\\]|\\.)*"|\/\/.*/g, "");
  const helpers = HELPERS.filter((helper) => helper === "suite" || new RegExp(`(?<![.\\w])${helper}[.(]`).test(code));
  const isUsed = (type: string): boolean => new RegExp(`(<|, )${type}[,>]`).test(code);
  const imports = [...spelling.types.values()].map(
    ({ methods, constructorArgs, module }) =>
      `import type { ${[methods, ...[constructorArgs].filter(isUsed)].join(", ")} } from ${quote(module)};`,
  );
  return [
    `import { ${helpers.join(", ")} } from "squall-fuzz";`,
    ...bracketed("import {", packs.toSorted(), '} from "squall-fuzz/packs";'),
    ...imports,
    "",
    `suite(${quote(name)}, (context) => {`,
    ...body.map((line) => line && `  ${line}`),
    "});",
    "",
  ].join("\n");
}
