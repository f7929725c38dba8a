// `npm run bench -- [speed] [first-finding] [memory] [--rounds N]`. docs/performance.md has the method.
import { cpus } from "node:os";
import { Argument, Command } from "commander";
import { firstFinding } from "./first-finding.js";
import { memory } from "./memory.js";
import { speed } from "./speed.js";

await new Command("bench")
  .addArgument(new Argument("[parts...]").choices(["speed", "first-finding", "memory"]).default(["speed"]))
  .option("--rounds <n>", "interleaved rounds of each speed comparison", Number, 5)
  .action(async (parts: string[], { rounds }: { rounds: number }) => {
    console.log(`${cpus().length} × ${cpus()[0]?.model ?? "unknown"}, Node ${process.versions.node}`);
    if (parts.includes("speed")) await speed(rounds);
    if (parts.includes("first-finding")) await firstFinding();
    if (parts.includes("memory")) memory();
  })
  .parseAsync();
