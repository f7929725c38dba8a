// Packs what has been built as an npm tarball and a VSIX, with every sandbox that is in dist/native.
import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { STAGE } from "./compile-extension.mjs";
import { fail, outputOf, root, run } from "./tools.mjs";

/** The Solidity compiler is 8 MB of it. */
const MOST_BYTES = 25e6;
const [tarball, vsix] = ["squall-fuzz.tgz", "squall.vsix"].map((name) => join(root, "build", name));

function pack(folder) {
  const [{ filename }] = JSON.parse(outputOf("npm", ["pack", folder, "--json", "--pack-destination", "build"]));
  renameSync(join(root, "build", filename), tarball);
}

if (!existsSync(join(root, "dist", "native", "sandbox.wasm"))) fail("the portable sandbox is not built.");
if (!existsSync(join(root, "dist", "native", "evm.wasm"))) fail("the EVM is not built.");
pack(root);
// npm warns whoever installs a package that has a `prepare` script, which only an install from git needs.
const unpacked = join(root, "build", "package");
rmSync(unpacked, { recursive: true, force: true });
run("tar", ["-xzf", "build/squall-fuzz.tgz", "-C", "build"]);
run("npm", ["pkg", "delete", "scripts", "devDependencies", "--prefix", "build/package"]);
pack(unpacked);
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
