// `npm run bench -- [parts...] [--rounds N] [--only TEXT] [--baseline FOLDER] [--protocols FOLDER]`. docs/reference/performance.md has the method.
import { cpus } from "node:os";
import { resolve } from "node:path";
import { Argument, Command } from "commander";
import { type BaselineOptions, newSteps, timeToBugs } from "./baseline.js";
import { editor } from "./editor.js";
import { evm, EVM_COMPARISON } from "./evm/compare.js";
import { ROOT } from "./figures.js";
import { firstFinding } from "./first-finding.js";
import { memory } from "./memory.js";
import { endurance, scaling } from "./scaling.js";
import { snapshot } from "./snapshot.js";
import { portable, speed } from "./speed.js";
import { viewer } from "./viewer.js";

await new Command("bench")
  .addArgument(
    new Argument("[parts...]")
      .choices([
        "speed",
        "evm",
        "new-steps",
        "time-to-bugs",
        "portable",
        "first-finding",
        "memory",
        "snapshot",
        "viewer",
        "editor",
        "scaling",
        "endurance",
      ])
      .default(["speed", "evm"]),
  )
  .option("--rounds <n>", "interleaved rounds of each speed comparison", Number, 5)
  .option("--only <text>", "only the comparisons or examples whose names contain this")
  .option("--baseline <folder>", "a built checkout to compare with, for new-steps and time-to-bugs", ROOT)
  .option("--protocols <folder>", "a folder with a subfolder of Wasm for each protocol, for new-steps and endurance")
  .action(async (parts: string[], options: BaselineOptions) => {
    const { rounds, only, protocols } = options;
    console.log(`${cpus().length} × ${cpus()[0]?.model ?? "unknown"}, Node ${process.versions.node}`);
    if (parts.includes("speed")) await speed(rounds, only);
    if (parts.includes("evm") && EVM_COMPARISON.includes(only ?? "")) await evm(rounds);
    if (parts.includes("new-steps")) newSteps(options);
    if (parts.includes("time-to-bugs")) timeToBugs(options);
    if (parts.includes("portable")) await portable(rounds, only);
    if (parts.includes("first-finding")) await firstFinding(only);
    if (parts.includes("memory")) memory();
    if (parts.includes("snapshot")) await snapshot(rounds);
    if (parts.includes("viewer")) await viewer(rounds);
    if (parts.includes("editor")) await editor(rounds);
    if (parts.includes("scaling")) await scaling(rounds);
    if (parts.includes("endurance")) await endurance(20, protocols && resolve(protocols, only ?? ""));
  })
  .parseAsync();
