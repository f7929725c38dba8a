// Runs the tests, or only those whose file names contain one of the arguments. --kind is their names' ending.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { bundleTests } from "./bundle-tests.mjs";
import { filesUnder } from "./stamps.mjs";
import { fail, root } from "./tools.mjs";

const { values, positionals: wanted } = parseArgs({ options: { kind: { type: "string" } }, allowPositionals: true });
const isWanted = (file) => wanted.length === 0 || wanted.some((part) => file.includes(part));
const batches = (values.kind ? [values.kind] : ["test", "alone"])
  .map((kind) => filesUnder("test").filter((file) => file.endsWith(`.${kind}.ts`) && isWanted(file)))
  .filter((files) => files.length > 0);
if (batches.length === 0) fail(`no test file's name contains ${wanted.join(" or ")}.`);

/** A file that starts the command takes far longer than one that does not. Those go first, so that no core idles at the end. */
const commandsIn = (file) => readFileSync(join(root, file), "utf8").split(/\b(?:squall|startSquall|run)\(/).length;

const runner = [
  "--enable-source-maps",
  "--test",
  "--test-reporter=spec",
  `--test-concurrency=${availableParallelism()}`,
];
// Every core already has a file. Tests that are about workers ask for their own.
const workers = values.kind ? {} : { SQUALL_WORKERS: "1" };
// Tests share a cache with each other, and never with the user.
const env = { ...workers, ...process.env, XDG_CACHE_HOME: join(root, "build", "test-cache") };
mkdirSync(join(root, "build"), { recursive: true });
const folder = mkdtempSync(join(root, "build", "tests-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
for (const files of batches) {
  const bundles = await bundleTests(
    files.toSorted((left, right) => commandsIn(right) - commandsIn(left)),
    folder,
  );
  const { status } = spawnSync(process.execPath, [...runner, ...bundles], { cwd: root, env, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
