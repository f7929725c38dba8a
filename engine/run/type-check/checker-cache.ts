import { readFileSync } from "node:fs";
import { CacheFolder } from "../../io/cache-folder.js";
import { packagePath } from "../../package/info.js";

/** The type check's results and bytecode. They hold only for the build of the checker that made them. */
export const checkerCache = new CacheFolder("type-check", {
  mostEntries: 2000,
  edition: () => readFileSync(packagePath("dist/type-check/build.txt")),
});
