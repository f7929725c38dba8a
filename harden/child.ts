// Runs a process with a temporary folder of its own, and says what it left behind.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../bench/figures.js";

const GRACE_MILLISECONDS = 5000;
const POLL_MILLISECONDS = 100;
const LONGEST_OUTPUT = 1 << 20;

export interface ChildOptions {
  readonly env?: NodeJS.ProcessEnv;
  /** As `performance.now()` counts. */
  readonly deadline: number;
  /** Asked now and then. */
  readonly isHung?: () => boolean;
}

export interface Ended {
  readonly status: number | null;
  readonly output: string;
  /** That it hung, was killed, or left a file or a process behind. */
  readonly faults: string[];
}

/** They are known by the folder in their environment, which even an orphan keeps. */
function processesOf(folder: string): number[] {
  const isOurs = (pid: string): boolean => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "latin1").split("\0").includes(`TMPDIR=${folder}`);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc")
    .filter((it) => /^\d+$/.test(it) && isOurs(it))
    .map(Number);
}

export async function runChild(args: readonly string[], { env, deadline, isHung }: ChildOptions): Promise<Ended> {
  const folder = mkdtempSync(join(tmpdir(), "squall-harden-"));
  const faults = [] as string[];
  // Under a test runner, a child's own tests would report to that and not fail the child.
  const environment = { ...process.env, ...env, TMPDIR: folder, NODE_TEST_CONTEXT: undefined };
  const child = spawn(process.execPath, args, { cwd: ROOT, env: environment, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text: string) => (output = (output + text).slice(-LONGEST_OUTPUT)));
  const watch = setInterval(() => {
    const fault = performance.now() > deadline ? "it ran past the time limit" : isHung?.() && "it hung";
    if (fault && faults.length === 0 && faults.push(fault)) child.kill("SIGKILL");
  }, POLL_MILLISECONDS);
  const closed = once(child, "close");
  const [status, signal] = (await once(child, "exit")) as [number | null, string | null];
  clearInterval(watch);
  if (signal && faults.length === 0) faults.push(`it died of ${signal}`);
  for (let waited = 0; processesOf(folder).length > 0 && waited < GRACE_MILLISECONDS; waited += POLL_MILLISECONDS)
    await sleep(POLL_MILLISECONDS);
  for (const pid of processesOf(folder)) {
    faults.push(`it left a process running: ${readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ")}`);
    process.kill(pid, "SIGKILL");
  }
  await closed;
  // The loader of TypeScript keeps its cache there.
  const left = readdirSync(folder).filter((name) => !/^tsx-(cache-)?\d+$/.test(name));
  if (left.length > 0) faults.push(`it left files behind: ${left.join(", ")}`);
  rmSync(folder, { recursive: true, force: true });
  return { status, output, faults };
}
