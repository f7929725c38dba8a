// From starting the command to an example's last shrunk finding on stdout.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { median, printTable, ROOT } from "./figures.js";

const SEEDS = 20;
const EXAMPLES = {
  token: ["token"],
  "policy-bypass": ["short-window", "rotation"],
  "ttl-archival": ["stream", "keep-alive", "restore-cost"],
};

async function secondsToFinding(folder: string, suite: string, seed: number): Promise<number> {
  const started = performance.now();
  const args = [
    "dist/lib/cli.js",
    "run",
    `examples/${folder}`,
    "--suite",
    suite,
    "--no-save",
    "--no-replay",
    "--seed",
    String(seed),
  ];
  const command = spawn(process.execPath, args, { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
  let seconds: number | undefined;
  command.stdout.setEncoding("utf8").on("data", (text: string) => {
    if (text.includes("✗")) seconds = (performance.now() - started) / 1000;
  });
  await once(command, "close");
  if (seconds === undefined) throw new Error(`seed ${seed} found nothing`);
  return seconds;
}

export async function firstFinding(only = ""): Promise<void> {
  const rows: string[][] = [];
  for (const [folder, suites] of Object.entries(EXAMPLES)) {
    for (const suite of suites.filter((name) => name.includes(only))) {
      const seconds: number[] = [];
      for (let seed = 1; seed <= SEEDS; seed++) seconds.push(await secondsToFinding(folder, suite, seed));
      rows.push([suite, ...[Math.min(...seconds), median(seconds), Math.max(...seconds)].map((it) => it.toFixed(2))]);
    }
  }
  printTable([`Seconds to the finding, ${SEEDS} seeds`, "Least", "Median", "Most"], rows);
}
