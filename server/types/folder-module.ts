import { createHash } from "node:crypto";
import { join } from "node:path";
import { normalPath } from "../paths.js";

export const PACKAGE = "squall-fuzz";
export const EVM_PACKAGE = `${PACKAGE}/evm`;
export const PLUGIN = "squall-typescript-plugin";

export const untypedModule = (packageName: string): string => `export * from "${packageName}";\n`;

/** The declarations that stand for a chain's package in one folder. A contract's path means another file in each. */
export function folderModule(typesFolder: string, folder: string, packageName = PACKAGE): string {
  const name = createHash("sha256").update(normalPath(folder)).digest("hex").slice(0, 16);
  return join(typesFolder, `${name}${packageName.slice(PACKAGE.length).replace("/", "-")}.d.ts`);
}
