import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path inside the package. It is the same from the source and from the compiled engine. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
