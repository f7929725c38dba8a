// Runs ESLint on the whole tree. It keeps every TypeScript project that it meets in memory, so each has a process.
import { join } from "node:path";
import { run } from "./tools.mjs";

const PROJECTS = ["server", "client", "examples", "bench", "harden", "test"];
const theRest = [".", ...PROJECTS.flatMap((project) => ["--ignore-pattern", `${project}/`])];

for (const files of [theRest, ...PROJECTS.map((project) => [project])]) {
  run(process.execPath, [join("node_modules", "eslint", "bin", "eslint.js"), "--max-warnings", "0", ...files]);
}
