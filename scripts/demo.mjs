// Builds only what the token example needs, and then finds and shrinks its bug. Finding it is the demo's success.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { fail, requireRust, root } from "./tools.mjs";

const VIOLATION = 1;
const args = ["run", "examples/token", "--suite", "token", "--no-save", "--no-replay"];

async function build(...steps) {
  const child = spawn(process.execPath, ["scripts/build.mjs", ...steps], { cwd: root, stdio: "inherit" });
  const [status] = await once(child, "exit");
  return status;
}

requireRust();
// The sandbox's last minutes are on one core, so the rest is built beside it.
const statuses = await Promise.all([build("sandbox"), build("packages", "engine", "shipped")]);
if (statuses.some((status) => status !== 0)) fail("the build failed. Its output is above.");

console.log(`$ squall ${args.join(" ")}\n`);
const { status } = spawnSync(process.execPath, ["dist/lib/cli.js", ...args], { cwd: root, stdio: "inherit" });
if (status !== VIOLATION) fail(`the run should have found the planted bug, and it exited with ${status}.`);
console.log("\nThe bug is in transfer_from, in examples/token/contract/lib.rs. To see its corrected version hold:");
console.log("  node dist/lib/cli.js run examples/token --suite token-fixed");
console.log("To use Squall on your own contracts, `npm link` puts `squall` on your PATH.");
