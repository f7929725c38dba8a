// The engine as one script, whose bytecode can be cached. engine/package/load-bundle.ts is the other end.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./tools.mjs";

const OUTPUT = join(root, "dist", "lib");

/** They share the bundle, and so their state. A module runs only once an entry point or an `import()` reaches it. */
const LIBRARIES = {
  index: "engine/index.ts",
  core: "engine/core/index.ts",
  packs: "engine/packs/index.ts",
  evm: "engine/chains/evm/index.ts",
  "evm-export": "engine/chains/evm/export/foundry-test.ts",
  "report-schema": "engine/protocol/report-schema.ts",
};
const PROGRAMS = {
  cli: "engine/cli/main.ts",
  engine: "engine/services/engine-process.ts",
  worker: "engine/run/worker.ts",
};

/** Each is small, and a file of its own. */
const APART = {
  "load-bundle": "engine/package/load-bundle.ts",
  "watchdog-thread": "engine/run/watchdog-thread.ts",
  "type-checker": "engine/run/type-check/checker-main.ts",
  solc: "engine/chains/evm/artifacts/solc-main.ts",
  guardian: "engine/run/checks/guardian.ts",
};

/** Large, and seldom needed. In the bundle they would double what every process reads. */
const VENDORED = {
  stellar: ["@stellar/stellar-sdk/base", "@stellar/stellar-sdk/rpc"],
  algorand: ["algosdk", "algorand-msgpack"],
  actions: ["@actions/core"],
  "raw-body": ["raw-body"],
};

const COMMON = {
  absWorkingDir: root,
  bundle: true,
  // Names stay, for stack traces.
  minifyWhitespace: true,
  lineLimit: 500,
  platform: "node",
  target: "node20",
  // A suite shares fast-check with the libraries that it imports, and the others need to know where their files are.
  external: ["fast-check", "jiti", "write-file-atomic"],
  metafile: true,
};

/** A module with the exports of a package, which it takes from the object that an expression gives. */
async function reexporting(path, expression) {
  const names = Object.keys(await import(path)).filter((name) => /^\w+$/.test(name) && name !== "default");
  return `const all = ${expression}; export const { ${names.join(", ")} } = all; export default all.default;`;
}

/** `require` would give fast-check's CommonJS copy, whose classes are not those that a suite's libraries import. */
const sharedFastCheck = {
  name: "shared fast-check",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^fast-check$/ }, ({ path }) => ({ path, namespace: "shared" }));
    onLoad({ filter: /^/, namespace: "shared" }, async ({ path }) => ({
      contents: await reexporting(path, "sharedFastCheck"),
    }));
  },
};

const vendorFileOf = (name) => `./vendor-${name}.cjs`;

/** Points each import of such a package at its file. */
const fromVendorFiles = {
  name: "vendor files",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\.\/vendor-/ }, ({ path }) => ({ path, external: true }));
    for (const [name, packages] of Object.entries(VENDORED)) {
      onResolve({ filter: new RegExp(`^(${packages.join("|")})$`) }, ({ path }) => ({ path, namespace: name }));
      onLoad({ filter: /^/, namespace: name }, async ({ path }) => ({
        contents: await reexporting(path, `require("${vendorFileOf(name)}")["${path}"]`),
      }));
    }
  },
};

async function writeVendorFile([name, packages]) {
  const contents = packages.map((path) => `export * as "${path}" from "${path}";`).join("\n");
  const outfile = join(OUTPUT, vendorFileOf(name));
  return (await build({ ...COMMON, stdin: { contents, resolveDir: root }, format: "cjs", outfile })).metafile;
}

/** One other character would make V8 keep two bytes for each. esbuild leaves them in patterns and comments. */
const inAscii = (text) => text.replace(/[^\0-~]/g, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`);

async function writeBundle() {
  const loaders = Object.entries({ ...LIBRARIES, ...PROGRAMS }).map(
    ([name, file]) => `"${name}": () => require("./${file}")`,
  );
  const { metafile, outputFiles } = await build({
    ...COMMON,
    stdin: { contents: `module.exports = { ${loaders.join(", ")} };`, resolveDir: root },
    format: "cjs",
    plugins: [sharedFastCheck, fromVendorFiles],
    define: { "import.meta.url": "bundleUrl" },
    // A script has no loader to ask.
    supported: { "dynamic-import": false },
    banner: { js: '(function (require, bundleUrl, sharedFastCheck) { "use strict"; const module = {};' },
    footer: { js: "return module.exports; })" },
    write: false,
  });
  const contents = inAscii(outputFiles[0].text);
  writeFileSync(join(OUTPUT, "bundle.js"), contents);
  // Cached bytecode and plans hold only for the build that made them.
  writeFileSync(join(OUTPUT, "build.txt"), createHash("sha256").update(contents).digest("hex").slice(0, 32));
  return metafile;
}

async function writeStubs() {
  for (const name of Object.keys(PROGRAMS)) {
    const stub = `#!/usr/bin/env node\nimport { start } from "./load-bundle.js";\nstart("${name}");\n`;
    writeFileSync(join(OUTPUT, `${name}.js`), stub, { mode: 0o755 });
  }
  // This build only lists what each exports.
  const options = { entryPoints: LIBRARIES, format: "esm", packages: "external", outdir: OUTPUT, write: false };
  const { outputs } = (await build({ ...COMMON, ...options })).metafile;
  for (const name of Object.keys(LIBRARIES)) {
    const names = outputs[`dist/lib/${name}.js`].exports.join(", ");
    const stub = `import { load } from "./load-bundle.js";\nexport const { ${names} } = load("${name}");\n`;
    writeFileSync(join(OUTPUT, `${name}.js`), stub);
  }
}

/** Gives the metafiles, for their licences. */
export async function bundleEngine() {
  mkdirSync(OUTPUT, { recursive: true });
  const apart = await build({ ...COMMON, entryPoints: APART, format: "esm", outdir: OUTPUT });
  await writeStubs();
  return [await writeBundle(), apart.metafile, ...(await Promise.all(Object.entries(VENDORED).map(writeVendorFile)))];
}
