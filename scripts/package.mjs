// Packs what has been built as an npm tarball and a VSIX, with every sandbox that is in dist/native.
import { existsSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { STAGE } from "./compile-extension.mjs";
import { fail, outputOf, root } from "./tools.mjs";

const MOST_BYTES = 15e6;
const [tarball, vsix] = ["squall-fuzz.tgz", "squall.vsix"].map((name) => join(root, "build", name));

if (!existsSync(join(root, "dist", "native", "sandbox.wasm"))) fail("the portable sandbox is not built.");
const [{ filename }] = JSON.parse(outputOf("npm", ["pack", "--json", "--pack-destination", "build"]));
renameSync(join(root, "build", filename), tarball);
await createVSIX({
  cwd: STAGE,
  packagePath: vsix,
  useYarn: false,
  allowMissingRepository: true,
  allowUnusedFilesPattern: true,
});

for (const file of [tarball, vsix]) {
  const { size } = statSync(file);
  console.error(`${file}: ${(size / 1e6).toFixed(1)} MB`);
  if (size >= MOST_BYTES) fail(`a package must be under ${MOST_BYTES / 1e6} MB.`);
}
