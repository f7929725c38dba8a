// Runs the tests, or only those whose file names contain one of the arguments. --kind is their names' ending.
import { spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { filesUnder } from "./stamps.mjs";
import { fail, root } from "./tools.mjs";

const { values, positionals: wanted } = parseArgs({
  options: { kind: { type: "string", default: "test" } },
  allowPositionals: true,
});
const ending = `.${values.kind}.ts`;
const files = filesUnder("test").filter(
  (file) => file.endsWith(ending) && (wanted.length === 0 || wanted.some((part) => file.includes(part))),
);
if (files.length === 0) fail(`no test file's name contains ${wanted.join(" or ")}.`);
const args = [
  "--import",
  "tsx",
  "--test",
  "--test-reporter=spec",
  `--test-concurrency=${availableParallelism()}`,
  ...files,
];
const statusOf = (words) => spawnSync(process.execPath, words, { cwd: root, stdio: "inherit" }).status ?? 1;
const isAll = values.kind === "test" && wanted.length === 0;
// The campaign has a time limit, so it gets the machine to itself.
process.exit(statusOf(args) || (isAll ? statusOf(["--import", "tsx", "harden/main.ts", "fast"]) : 0));
