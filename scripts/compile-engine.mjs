// All of dist but the sandboxes: the engine's bundle and types, the type checker and the Solidity compiler.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { bundleEngine } from "./bundle-engine.mjs";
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
  // `npm run lint` checks the types, so this only writes their declarations.
  run(process.execPath, [join("node_modules", "typescript", "bin", "tsc"), "--noCheck"]);
  const metafiles = await bundleEngine();
  writeFileSync(join(root, "dist/THIRD-PARTY-LICENSES.txt"), licensesOf(...metafiles, await compileTypeCheck()));
  carrySolc();
  copyFileSync(join(root, "engine/services/facilitator/default-suite.js"), join(root, "dist/facilitator-suite.js"));
  const { reportJsonSchema } = await import("../dist/lib/report-schema.js");
  writeFileSync(join(root, "dist/report.schema.json"), `${JSON.stringify(reportJsonSchema(), null, 2)}\n`);
}
