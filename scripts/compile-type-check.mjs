// The process that checks a suite's types: the TypeScript compiler in one file, and the declarations that it needs.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { build } from "esbuild";
import ts from "typescript";
import { root } from "./tools.mjs";

const OUTPUT = join(root, "dist", "type-check");
const ENTRIES = [
  "engine/index.d.ts",
  "engine/core/index.d.ts",
  "engine/packs/index.d.ts",
  "engine/chains/evm/index.d.ts",
];
/** What programs use and a suite's steps do not. Left out, their names have the type `any`. */
const NOT_FOR_SUITES = /^engine\/(run|services|protocol)\//;

/** Without comments and indentation, which are most of what each check would otherwise read. */
function stripped(text) {
  const file = ts.createSourceFile("a.d.ts", text, ts.ScriptTarget.ESNext);
  const printed = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed }).printFile(file);
  return printed.replace(/^( +|\/\/\/.*\n)/gm, "");
}

const editionOf = (name) => Number(/\/es(\d+)/.exec(name)?.[1] ?? Number.MAX_SAFE_INTEGER);

/** The newest JavaScript, since a suite may run on the newest Node. */
function javaScriptDeclarations() {
  const files = {};
  const names = new Set(["esnext"]);
  for (const name of names) {
    const text = readFileSync(join(root, "node_modules", "typescript", "lib", `lib.${name}.d.ts`), "utf8");
    files[`javascript/${name}.d.ts`] = stripped(text);
    for (const { fileName } of ts.preProcessFile(text).libReferenceDirectives) names.add(fileName);
  }
  // Later editions add overloads to earlier ones, and so must come after them.
  return Object.fromEntries(Object.entries(files).sort(([left], [right]) => editionOf(left) - editionOf(right)));
}

function squallDeclarations() {
  const files = {};
  const paths = new Set(ENTRIES);
  for (const path of paths) {
    const text = readFileSync(join(root, "dist", "types", path), "utf8");
    files[path] = stripped(text);
    for (const { fileName } of ts.preProcessFile(text).importedFiles) {
      const imported = posix.join(path, "..", fileName.replace(/\.js$/, ".d.ts"));
      if (!NOT_FOR_SUITES.test(imported) && existsSync(join(root, "dist", "types", imported))) paths.add(imported);
    }
  }
  return files;
}

/** Needs dist/types. Gives the bundle's metafile, for its licences. */
export async function compileTypeCheck() {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["engine/run/type-check/checker/index.ts"],
    outfile: join(OUTPUT, "checker.cjs"),
    bundle: true,
    minify: true,
    lineLimit: 500,
    format: "cjs",
    platform: "node",
    target: "node20",
    // The compiler asks for it only to debug itself.
    external: ["source-map-support"],
    metafile: true,
  });
  const declarations = JSON.stringify({
    ...javaScriptDeclarations(),
    "fast-check.d.ts": stripped(readFileSync(join(root, "node_modules/fast-check/lib/fast-check.d.ts"), "utf8")),
    ...squallDeclarations(),
  });
  writeFileSync(join(OUTPUT, "declarations.json"), declarations);
  // A cached result holds only for the checker that gave it.
  const hash = createHash("sha256")
    .update(readFileSync(join(OUTPUT, "checker.cjs")))
    .update(declarations);
  writeFileSync(join(OUTPUT, "build.txt"), hash.digest("hex"));
  return metafile;
}
