// Runs ESLint on the whole tree. It keeps every TypeScript project that it meets in memory, so each has a process.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { root } from "./tools.mjs";

const ESLINT = [join("node_modules", "eslint", "bin", "eslint.js"), "--max-warnings", "0"];
const PROJECTS = ["server", "client", "examples", "bench", "harden", "test"];
const theRest = [".", ...PROJECTS.flatMap((project) => ["--ignore-pattern", `${project}/`])];

for (const files of [theRest, ...PROJECTS.map((project) => [project])]) {
  const { status } = spawnSync(process.execPath, [...ESLINT, ...files], { cwd: root, stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
