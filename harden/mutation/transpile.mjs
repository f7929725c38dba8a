// Runs in Stryker's sandbox. It writes JavaScript beside each source, since a loader would slow every restart.
import { readFileSync, writeFileSync } from "node:fs";
import { transformSync } from "esbuild";
import { globSync } from "tinyglobby";

const shim = JSON.stringify(new URL("node-test.mjs", import.meta.url).href);
for (const file of globSync(["engine/**/*.ts", "test/*.ts", "test/support/*.ts"], { ignore: "**/*.d.ts" })) {
  const { code } = transformSync(readFileSync(file, "utf8"), { loader: "ts", target: "es2022" });
  writeFileSync(file.replace(/\.ts$/, ".js"), code.replace('from "node:test"', `from ${shim}`));
}
