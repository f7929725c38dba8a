import { createHash } from "node:crypto";
import { join } from "node:path";
import { normalPath } from "../paths.js";

export const PACKAGE = "squall-fuzz";
export const PLUGIN = "squall-typescript-plugin";
export const UNTYPED_MODULE = `export * from "${PACKAGE}";\n`;

/** The declarations that stand for `squall-fuzz` in one folder. A Wasm's path means another file in each. */
export function folderModule(typesFolder: string, folder: string): string {
  return join(typesFolder, `${createHash("sha256").update(normalPath(folder)).digest("hex").slice(0, 16)}.d.ts`);
}
