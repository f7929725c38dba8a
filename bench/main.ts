// `npm run bench -- [speed] [evm] [portable] [first-finding] [memory] [snapshot] [viewer] [editor] [scaling] [endurance] [--rounds N] [--only TEXT]`. docs/performance.md has the method.
import { cpus } from "node:os";
import { Argument, Command } from "commander";
import { editor } from "./editor.js";
import { evm, EVM_COMPARISON } from "./evm/compare.js";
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
  .action(async (parts: string[], { rounds, only }: { rounds: number; only?: string }) => {
    console.log(`${cpus().length} × ${cpus()[0]?.model ?? "unknown"}, Node ${process.versions.node}`);
    if (parts.includes("speed")) await speed(rounds, only);
    if (parts.includes("evm") && EVM_COMPARISON.includes(only ?? "")) await evm(rounds);
    if (parts.includes("portable")) await portable(rounds, only);
    if (parts.includes("first-finding")) await firstFinding(only);
    if (parts.includes("memory")) memory();
    if (parts.includes("snapshot")) await snapshot(rounds);
    if (parts.includes("viewer")) await viewer(rounds);
    if (parts.includes("editor")) await editor(rounds);
    if (parts.includes("scaling")) await scaling(rounds);
    if (parts.includes("endurance")) await endurance(20);
  })
  .parseAsync();
