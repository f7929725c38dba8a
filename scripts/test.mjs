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
process.exit(spawnSync(process.execPath, args, { cwd: root, stdio: "inherit" }).status ?? 1);
