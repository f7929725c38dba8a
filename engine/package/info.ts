import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path inside the package. This file is two folders deep both as source and in dist/lib. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
