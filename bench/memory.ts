// Whether memory stays flat as a run gets ten times longer.
import { execFileSync } from "node:child_process";
import type { Report } from "squall-fuzz";
import { printTable, ROOT } from "./figures.js";

/** The suite's cases have 15.5 steps on average. */
const CASES = [6_500, 65_000];

/** In a process of its own, so that the parent's peak is that of one run. */
const PROGRAM = `
  import { run } from "squall-fuzz";
  const [report] = await run("examples/token", { suite: "token-fixed", seed: 1, cases: Number(process.argv[1]) });
  console.log(JSON.stringify({ report, parentBytes: process.resourceUsage().maxRSS * 1024 }));`;

export function memory(): void {
  const rows = CASES.map((cases) => {
    console.error(`Memory: ${cases} cases`);
    const output = execFileSync(process.execPath, ["--input-type=module", "--eval", PROGRAM, String(cases)], {
      cwd: ROOT,
      encoding: "utf8",
    });
    const { report, parentBytes } = JSON.parse(output) as { report: Report; parentBytes: number };
    const megabytes = [report.timing.peak_worker_memory_bytes, parentBytes].map((bytes) => (bytes / 1e6).toFixed(0));
    return ["Fixed token", String(report.steps_run), ...megabytes];
  });
  printTable(["Peak memory in MB", "Steps", "Largest worker", "Parent"], rows);
}
