// Tests as a few files of JavaScript. Through a loader, each would take seconds to read the engine's modules one by one.
import { readFileSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { build, transform } from "esbuild";
import { root } from "./tools.mjs";

/** These have hundreds of modules. Any other package is left where it is, as some need to know that. */
const BUNDLED = /^(@stellar\/stellar-sdk|zod|sucrase|ox)(\/|$)/;

/** Each file goes on as if it were where its source is. */
const inPlace = {
  name: "in place",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\/dist\/lib\// }, ({ path, resolveDir }) => ({
      path: pathToFileURL(resolve(resolveDir, path)).href,
      external: true,
    }));
    onResolve({ filter: /^[@\w]/ }, ({ path, importer, kind }) => {
      const isBundled = kind === "entry-point" || BUNDLED.test(path) || importer.includes(`${sep}node_modules${sep}`);
      return isBundled ? undefined : { path, external: true };
    });
    onLoad({ filter: /\.(ts|mjs)$/ }, async ({ path }) => {
      if (path.includes(`${sep}node_modules${sep}`)) return undefined;
      const source = readFileSync(path, "utf8");
      if (!source.includes("import.meta.url")) return undefined;
      const define = { "import.meta.url": JSON.stringify(pathToFileURL(path).href) };
      const { code } = await transform(source, {
        loader: "ts",
        define,
        sourcemap: "inline",
        sourcefile: path,
        target: "node20",
      });
      return { contents: code, loader: "js" };
    });
  },
};

/** Gives the path of each test's bundle. They need `--enable-source-maps`, since the engine reads its callers' places. */
export async function bundleTests(files, outdir) {
  // Node's runner takes files in the order of their names.
  const entryPoints = files.map((file, at) => ({
    in: file,
    out: `${String(at).padStart(3, "0")}-${basename(file, ".ts")}`,
  }));
  await build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    keepNames: true,
    sourcemap: true,
    sourcesContent: false,
    plugins: [inPlace],
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  });
  return entryPoints.map(({ out }) => join(outdir, `${out}.js`));
}
