// Packs build/extension for this platform, since the sandbox is native code. It prints the file's path.
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { STAGE } from "./compile-extension.mjs";
import { root } from "./tools.mjs";

const target = `${process.platform}-${process.arch}`;
const packagePath = join(root, "build", `squall-${target}.vsix`);
await createVSIX({
  cwd: STAGE,
  packagePath,
  target,
  useYarn: false,
  allowMissingRepository: true,
  allowUnusedFilesPattern: true,
});
