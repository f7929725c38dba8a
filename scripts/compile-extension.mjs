// Bundles the extension, and lays it out in build/extension as it will be installed.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { licensesOf } from "./licenses.mjs";
import { root } from "./tools.mjs";

export const STAGE = join(root, "build", "extension");
const PLUGIN = "squall-typescript-plugin";
/** Only @babel/parser's declarations use it. */
const UNUSED = "@babel/types";

const manifestIn = (...path) => JSON.parse(readFileSync(join(root, ...path, "package.json"), "utf8"));
const writeManifest = (folder, manifest) =>
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));

// TypeScript's compiler is CommonJS, and the engine's modules use import.meta.
const COMMONJS_GLOBALS = `import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;

const BUNDLES = [
  {
    entryPoints: ["client/extension.ts"],
    outfile: "dist/editor/client.cjs",
    format: "cjs",
    external: ["vscode"],
    // The extension host logs an error when a library so much as looks at this.
    define: { navigator: "undefined" },
  },
  {
    entryPoints: ["server/main.ts"],
    outfile: "dist/editor/server.js",
    format: "esm",
    banner: { js: COMMONJS_GLOBALS },
  },
  {
    entryPoints: ["webview/panel/main.tsx"],
    outfile: "dist/editor/panel.js",
    format: "iife",
    platform: "browser",
    target: "es2022",
  },
  {
    entryPoints: ["server/types/plugin.ts"],
    outfile: `node_modules/${PLUGIN}/index.js`,
    format: "cjs",
    footer: { js: "module.exports = module.exports.createPlugin;" },
  },
];

function copy(path, isWanted = () => true) {
  cpSync(join(root, path), join(STAGE, path), { recursive: true, filter: isWanted });
}

/** With those that it depends on. vsce refuses a tree that npm finds incomplete. */
function copyPackage(name) {
  const manifest = manifestIn("node_modules", name);
  copy(
    join("node_modules", name),
    (path) => !path.endsWith(".map") && (name !== "zod" || !/zod.src$|\.c?js$/.test(path)),
  );
  delete manifest.dependencies?.[UNUSED];
  writeManifest(join(STAGE, "node_modules", name), manifest);
  Object.keys(manifest.dependencies ?? {}).forEach(copyPackage);
}

export async function compileExtension() {
  rmSync(STAGE, { recursive: true, force: true });
  mkdirSync(STAGE, { recursive: true });
  for (const path of ["dist", "syntaxes", "client/walkthrough", "LICENSE"]) copy(path);
  // Without its saved repro, so that the walkthrough's bug is found by search.
  copy("examples/token", (path) => !path.endsWith(".squall") && basename(path) !== "README.md");
  const manifest = manifestIn();
  // These are only what the engine's bundles leave out, and what its declarations import.
  Object.keys(manifest.dependencies).forEach(copyPackage);

  const common = {
    absWorkingDir: root,
    bundle: true,
    platform: "node",
    target: "node20",
    metafile: true,
    minifyWhitespace: true,
  };
  const built = await Promise.all(BUNDLES.map((it) => build({ ...common, ...it, outfile: join(STAGE, it.outfile) })));
  writeFileSync(join(STAGE, "dist/editor/THIRD-PARTY-LICENSES.txt"), licensesOf(...built.map((it) => it.metafile)));

  writeManifest(join(STAGE, "node_modules", PLUGIN), { name: PLUGIN, version: manifest.version });
  for (const field of ["scripts", "devDependencies", "bundleDependencies", "bin", "prettier", "files"])
    delete manifest[field];
  writeManifest(STAGE, { ...manifest, dependencies: { ...manifest.dependencies, [PLUGIN]: manifest.version } });
  writeFileSync(join(STAGE, ".vscodeignore"), "node_modules/**/*.md\n");
  // An extension's page cannot follow a link into the repository.
  const manual = readFileSync(join(root, "docs", "guides", "editor.md"), "utf8");
  writeFileSync(
    join(STAGE, "README.md"),
    manual.replace(/^!\[.*\n/gm, "").replace(/\[([^\]]+)\]\((?!https:)[^)]+\)/g, "$1"),
  );
}
