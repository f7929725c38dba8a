// Finds and shrinks the token example's bug. Finding it is the demo's success.
import { spawnSync } from "node:child_process";
import { fail, root } from "./tools.mjs";

const VIOLATION = 1;
const args = ["run", "examples/token", "--suite", "token", "--no-save", "--no-replay"];

console.log(`$ squall ${args.join(" ")}\n`);
const { status } = spawnSync(process.execPath, ["dist/lib/cli.js", ...args], { cwd: root, stdio: "inherit" });
if (status !== VIOLATION) fail(`the run should have found the planted bug, and it exited with ${status}.`);
console.log("\nThe bug is in transfer_from, in examples/token/contract/lib.rs. To see its corrected version hold:");
console.log("  node dist/lib/cli.js run examples/token --suite token-fixed");
