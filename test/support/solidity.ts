// Solidity projects in a user's folder.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./project.js";

export { evmSuite, sol } from "./evm-suite.js";

export function installOpenZeppelin(folder: string) {
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  symlinkSync(join(ROOT, "node_modules/@openzeppelin"), join(folder, "node_modules/@openzeppelin"), "junction");
}
