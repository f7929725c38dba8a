import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import type { TransformOptions, TransformResult } from "jiti";
import tokensOf from "js-tokens";
import { transform } from "sucrase";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import { parseSource } from "./suite-code/source-file.js";

/** A suite runs as CommonJS, which has no `import.meta`. */
function inlineImportMeta(code: string, filename: string): string {
  if (!code.includes("import.meta")) return code;
  const meta = JSON.stringify({ url: pathToFileURL(filename).href, filename, dirname: dirname(filename) });
  const tokens = Array.from(tokensOf(code), ({ value }) => value);
  for (let at = 0; at < tokens.length; at++) {
    if (tokens.slice(at, at + 3).join(" ") === "import . meta") tokens.splice(at, 3, meta);
  }
  return tokens.join("");
}

type ParseError = Error & { readonly loc?: { readonly line: number } };

/** For an error inside an arrow function, as all of a suite is, sucrase blames the line on which the function starts. */
function firstSyntaxError(source: string): unknown {
  try {
    parseSource(source);
    return undefined;
  } catch (error) {
    return error;
  }
}

/** Sucrase declares only the first name of `export const a = 1, b = 2`, so each gets a statement of its own. */
function splitExports(source: string): string {
  if (!/\bexport\s+(const|let|var)\b/.test(source)) return source;
  let result = source;
  for (const statement of parseSource(source).program.body.toReversed()) {
    if (statement.type !== "ExportNamedDeclaration" || statement.declaration?.type !== "VariableDeclaration") continue;
    const { kind, declarations } = statement.declaration;
    for (let at = declarations.length - 1; at > 0; at--) {
      const from = declarations[at - 1]?.end ?? 0;
      const to = declarations[at]?.start ?? 0;
      result = `${result.slice(0, from)}; export ${kind} ${source.slice(from, to).replace(/[^\n]/g, "")}${result.slice(to)}`;
    }
  }
  return result;
}

let wantsSourceMaps = false;

/** A debugger takes code that differs from its file for another file, unless a map says that they are one. */
export function mapSources(): void {
  wantsSourceMaps = true;
}

function sourceMapComment(map: object | undefined, filename: string): string {
  const json = JSON.stringify({ ...map, sources: [pathToFileURL(filename).href] });
  return map ? `\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(json).toString("base64")}` : "";
}

/** For a file that Node runs as it is. The probes come first in it, so its "use strict" must be said again before them. */
export function withProbes(
  filename: string,
  source: string,
  instrument: (filename: string, source: string) => string,
): string {
  if (wantsSourceMaps) return source;
  const plain = source.replace(/^\uFEFF?#!/, "//");
  const isStrict = parseSource(plain, true).program.directives.some(({ value }) => value.value === "use strict");
  return (isStrict ? '"use strict";' : "") + instrument(filename, plain);
}

/**
 * Strips types and keeps every line where it was. jiti's own compiler takes a third of a second to load.
 * @param instrument Adds probes. A debugger gets none, as they would move its columns.
 */
export function transpile(
  { source, filename = "", async }: TransformOptions,
  instrument?: (filename: string, source: string) => string,
): TransformResult {
  try {
    const plain = splitExports(source.replace(/^\uFEFF?#!/, "//"));
    const stripped = transform(instrument && !wantsSourceMaps ? instrument(filename, plain) : plain, {
      transforms: ["typescript", "imports"],
      disableESTransforms: true,
      ...(wantsSourceMaps && { filePath: filename, sourceMapOptions: { compiledFilename: filename } }),
    });
    const code = inlineImportMeta(stripped.code, filename);
    // Some errors, such as a name declared twice, are left to V8, and only compiling here says where they are.
    new Script(`(${async ? "async " : ""}function () {${code}\n})`, { filename: "suite" });
    return { code: code + sourceMapComment(stripped.sourceMap, filename) };
  } catch (thrown) {
    // Either parser may be the one that runs out of stack.
    const fault = thrown instanceof RangeError ? thrown : (firstSyntaxError(source) ?? thrown);
    if (fault instanceof RangeError)
      throw new SuiteError("the code is nested too deeply to read", { file: displayPath(filename), line: 1 });
    const { message, stack = "", loc } = fault as ParseError;
    const location = { file: displayPath(filename), line: loc?.line ?? Number(/^suite:(\d+)/.exec(stack)?.[1] ?? 1) };
    const cause = source.includes("\0") ? "the file is not UTF-8 text" : message.replace(/ \(\d+:\d+\)$/, "");
    throw new SuiteError(`syntax error: ${cause}`, location);
  }
}
