// From starting the command to the token example's shrunk finding on stdout.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { median, printTable, ROOT } from "./figures.js";

const SEEDS = 20;

async function secondsToFinding(seed: number): Promise<number> {
  const started = performance.now();
  const args = ["dist/lib/cli.js", "run", "examples/token", "--suite", "token", "--seed", String(seed)];
  const command = spawn(process.execPath, args, { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
  let seconds: number | undefined;
  command.stdout.setEncoding("utf8").on("data", (text: string) => {
    if (text.includes("✗")) seconds ??= (performance.now() - started) / 1000;
  });
  await once(command, "close");
  if (seconds === undefined) throw new Error(`seed ${seed} found nothing`);
  return seconds;
}

export async function firstFinding(): Promise<void> {
  const seconds: number[] = [];
  for (let seed = 1; seed <= SEEDS; seed++) seconds.push(await secondsToFinding(seed));
  const figures = [Math.min(...seconds), median(seconds), Math.max(...seconds)].map((value) => value.toFixed(2));
  printTable(
    ["Seconds to the first finding", "Least", "Median", "Most"],
    [[`Token example, ${SEEDS} seeds`, ...figures]],
  );
}
