// Time and memory at a usual size and at ten times that, and whether memory stays flat through a long run.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Report, run } from "../engine/index.js";
import { median, printTable, ROOT } from "./figures.js";

interface Shape {
  readonly steps: number;
  readonly handlers: number;
  readonly entries: number;
}

const USUAL: Shape = { steps: 100, handlers: 20, entries: 1000 };
const STEPS_IN_ALL = 1000;
const REPORTED_STEPS = 100;
const megabytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(0);

const suiteOf = ({ steps, handlers, entries }: Shape): string => `import { advance, fc, suite } from "squall-fuzz";
suite("scale", ({ world, handler, invariant, configure }) => {
  configure({ steps: ${steps}, cases: ${STEPS_IN_ALL / steps}, advance: advance.oneOf(1, advance.aimed()), timeout: "5m" });
  const [alice] = world.actors("alice");
  const lab = world.deploy("lab", "./lab.wasm", { admin: alice });
  for (let slot = 0; slot < ${entries}; slot++) lab.keep({ slot, value: 1 });
  for (let at = 0; at < ${handlers}; at++)
    handler("keep" + at, { actors: alice, args: () => fc.record({ slot: fc.nat(${entries - 1}) }), call: (_, { slot }) => lab.keep({ slot, value: at }) });
  invariant("kept", () => lab.kept({ slot: 0 }) !== undefined);
});`;

async function search(folder: string, shape: Shape): Promise<[number, number]> {
  writeFileSync(join(folder, "a.squall.ts"), suiteOf(shape));
  const [{ timing }] = (await run(join(folder, "a.squall.ts"), { seed: 1, workers: 1, timeout: "5m" })) as [Report];
  return [timing.search_seconds, timing.peak_worker_memory_bytes];
}

/** Reads a report whose finding has so many steps, and writes its page. */
function render(folder: string, report: Report, steps: number): [number, number] {
  const [finding] = report.findings;
  const log = { steps: Array.from({ length: steps }, (_, index) => ({ ...finding?.log.steps[0], index })) };
  writeFileSync(join(folder, "run.json"), JSON.stringify({ ...report, findings: [{ ...finding, log }] }));
  const peak =
    'data:text/javascript,process.on("exit",()=>{console.error(process.resourceUsage().maxRSS);process.exitCode=0})';
  const args = ["--import", peak, join(ROOT, "dist/lib/cli.js"), "report", "run.json", "--html", "run.html"];
  const started = performance.now();
  const kilobytes = execFileSync("sh", ["-c", '"$@" 2>&1 >/dev/null', "sh", process.execPath, ...args], {
    cwd: folder,
    encoding: "utf8",
  });
  return [(performance.now() - started) / 1000, Number(kilobytes) * 1024];
}

export async function scaling(rounds: number): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "squall-scaling-"));
  copyFileSync(join(ROOT, "test/contracts/lab.wasm"), join(folder, "lab.wasm"));
  const [report] = (await run(join(ROOT, "examples/token"), { seed: 1, suite: "token", replay: false })) as [Report];
  const jobs: Record<string, (times: number) => Promise<[number, number]> | [number, number]> = {
    [`steps a case, from ${USUAL.steps}`]: (times) => search(folder, { ...USUAL, steps: USUAL.steps * times }),
    [`handlers, from ${USUAL.handlers}`]: (times) => search(folder, { ...USUAL, handlers: USUAL.handlers * times }),
    [`ledger entries, from ${USUAL.entries}`]: (times) => search(folder, { ...USUAL, entries: USUAL.entries * times }),
    [`steps in a report, from ${REPORTED_STEPS}`]: (times) => render(folder, report, REPORTED_STEPS * times),
  };
  const rows: string[][] = [];
  for (const [name, job] of Object.entries(jobs)) {
    const pairs: (readonly [[number, number], [number, number]])[] = [];
    for (let round = 0; round < rounds; round++) pairs.push([await job(1), await job(10)]);
    const [usual, tenfold] = [0, 1].map((at) => megabytes(median(pairs.map((pair) => pair[at]?.[1] ?? 0))));
    rows.push([name, median(pairs.map(([[one], [ten]]) => ten / one)).toFixed(2), usual ?? "", tenfold ?? ""]);
  }
  rmSync(folder, { recursive: true });
  printTable(["ten times the", "time, as a ratio", "MB before", "MB after"], rows);
}

/** Fuzzes the fixed token or a protocol, with guidance, and samples the resident memory of the engine and its worker each minute. */
export async function endurance(minutes: number, protocol?: string): Promise<void> {
  const args = [
    "run",
    ...(protocol ? [protocol] : ["examples/token", "--suite", "token-fixed"]),
    "--time",
    `${minutes}m`,
    "--workers",
    "1",
    "--seed",
    "1",
    "--no-save",
  ];
  const child = spawn(process.execPath, [join(ROOT, "dist/lib/cli.js"), ...args], {
    cwd: ROOT,
    stdio: ["ignore", "inherit", "ignore"],
  });
  const resident = (pid: string): string =>
    megabytes(1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]));
  const pid = String(child.pid);
  const rows = [] as string[][];
  const sampling = setInterval(() => {
    const [worker = ""] = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ");
    if (worker) rows.push([String(rows.length + 1), resident(pid), resident(worker)]);
  }, 60_000);
  await once(child, "exit");
  clearInterval(sampling);
  printTable(["minute", "engine, MB", "worker, MB"], rows);
}
