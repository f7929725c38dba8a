// Examines one target. It keeps the present input in a file, for the parent to name if this hangs or dies.
import { ftruncateSync, openSync, writeFileSync, writeSync } from "node:fs";
import { examine } from "./examine.js";
import { type ProfileName, PROFILES } from "./profiles.js";
import { loadTarget, type TargetName } from "./target.js";

const [name, profile, inputFile, resultFile] = process.argv.slice(2) as [TargetName, ProfileName, string, string];
const target = await loadTarget(name);
const file = openSync(inputFile, "w");
const examination = await examine(target, PROFILES[profile], {
  onInput(input) {
    writeSync(file, input, 0, input.length, 0);
    ftruncateSync(file, input.length);
  },
});
await target.close?.();
writeFileSync(resultFile, JSON.stringify({ ...examination, peak_memory_bytes: process.resourceUsage().maxRSS * 1024 }));
