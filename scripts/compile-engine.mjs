// The engine as a few files. Each of two hundred modules would be read by the command and again by every worker.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { compileTypeCheck } from "./compile-type-check.mjs";
import { licensesOf } from "./licenses.mjs";
import { root, run } from "./tools.mjs";

/** Only the compiler itself, unchanged. The rest of its package is a command and a downloader, with their libraries. */
function carrySolc() {
  const require = createRequire(import.meta.url);
  const { version } = require("solc/package.json");
  const folder = join(root, "dist", "solc");
  mkdirSync(folder, { recursive: true });
  copyFileSync(require.resolve("solc/soljson.js"), join(folder, "soljson.js"));
  const manifest = { name: "solc", version, type: "commonjs", license: "GPL-3.0" };
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  // The npm package's MIT licence is that of its wrapper. The compiler holds the text of its own.
  const solc = require("solc");
  const preface = [
    `soljson.js is the Solidity compiler ${solc.version()}, unchanged from the npm package solc ${version}.`,
    "It is a separate program, which Squall runs in a process of its own.",
    `Its source is at https://github.com/argotorg/solidity/tree/v${version}`,
  ];
  writeFileSync(join(folder, "LICENSE.txt"), `${preface.join("\n")}\n\n${solc.license()}`);
}

export async function compileEngine() {
  run(process.execPath, [join("node_modules", "typescript", "bin", "tsc")]);
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: {
      index: "engine/index.ts",
      core: "engine/core/index.ts",
      packs: "engine/packs/index.ts",
      evm: "engine/chains/evm/index.ts",
      cli: "engine/cli/main.ts",
      engine: "engine/services/engine-process.ts",
      worker: "engine/run/worker.ts",
      "watchdog-thread": "engine/run/watchdog-thread.ts",
      "type-checker": "engine/run/type-check/checker-main.ts",
      solc: "engine/chains/evm/artifacts/solc-main.ts",
      guardian: "engine/run/checks/guardian.ts",
      // This gives it a chunk of its own. Vitest would take its label `int` for the import of that name from zod.
      toml: "smol-toml",
      "report-schema": "engine/protocol/report-schema.ts",
    },
    outdir: "dist/lib",
    bundle: true,
    splitting: true,
    // Every process parses it afresh. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 500,
    format: "esm",
    platform: "node",
    target: "node20",
    // A suite shares fast-check with the libraries that it imports, and the others need to know where their files are.
    external: ["fast-check", "jiti", "write-file-atomic"],
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    metafile: true,
  });
  writeFileSync(join(root, "dist/THIRD-PARTY-LICENSES.txt"), licensesOf(metafile, await compileTypeCheck()));
  carrySolc();
  copyFileSync(join(root, "engine/services/facilitator/default-suite.js"), join(root, "dist/facilitator-suite.js"));
  const { reportJsonSchema } = await import("../dist/lib/report-schema.js");
  writeFileSync(join(root, "dist/report.schema.json"), `${JSON.stringify(reportJsonSchema(), null, 2)}\n`);
}
