// Reading a Solidity project's text. The first line says which kind of file the rest is.
import assert from "node:assert/strict";
import { parseFoundryConfig } from "../../engine/chains/evm/artifacts/foundry-config.js";
import { parseRemapping } from "../../engine/chains/evm/artifacts/remappings.js";
import { outlineOfSource } from "../../engine/chains/evm/artifacts/source-outline.js";
import { SuiteError } from "../../engine/core/errors.js";
import { type MakeTarget, type Outcome, texts } from "../target.js";

/** The compiler is given a source with its imports rewritten, and that must change nothing else. */
function readSource(text: string, isPlanted: boolean): Outcome {
  const outline = outlineOfSource(text);
  let rewritten = text;
  for (const { start, end } of outline.imports.toReversed())
    rewritten = `${rewritten.slice(0, start)}"unit"${rewritten.slice(isPlanted ? end - 1 : end)}`;
  const again = outlineOfSource(rewritten);
  assert.deepEqual(
    [again.imports.map(({ path }) => path), again.contracts, rewritten.split("\n").length],
    [outline.imports.map(() => "unit"), outline.contracts, text.split("\n").length],
    "rewriting its imports changed it",
  );
  return { digest: outline };
}

export const target: MakeTarget = (isPlanted) => ({
  seeds: texts(
    'sol\npragma solidity >=0.8.0 <0.9.0;\nimport "./A.sol"; import {B as C} from \'lib/B.sol\';\n/* import "x"; */ abstract contract D { string s = "import \\"y\\";"; }\nlibrary L {} // contract E\n',
    "remapping\nlib/a/:@scope/name/=lib/name/contracts/",
    'toml\n[profile.default]\nlibs = ["lib"]\nsolc = "0.8.24"\nvia-ir = true\noptimizer_runs = 200\nremappings = ["a/=b/"]\n',
  ),
  delimiters: texts('"', "'", "\\", "/*", "*/", "//", "\n", "{", "}", ";", "import ", "=", ":", "[", "]", "."),
  nested: (depth) => Buffer.from(`toml\na = ${"[".repeat(depth)}${"]".repeat(depth)}`),
  evaluate(input) {
    const [, kind, text = ""] = /^(\w*)\n?([^]*)$/.exec(input.toString()) ?? [];
    try {
      if (kind === "toml") return { digest: parseFoundryConfig(text, "foundry.toml") };
      if (kind === "remapping") return { digest: parseRemapping(text, "/a", { file: "remappings.txt", line: 1 }) };
      return readSource(text, isPlanted);
    } catch (error) {
      if (error instanceof SuiteError) return { refusals: [error.message] };
      throw error;
    }
  },
});
