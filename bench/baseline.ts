// This checkout beside another that is built, such as a release. Both run the same files, turn about.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Report } from "squall-fuzz";
import { BUGS } from "./bugs/catalogue.js";
import { PROTOCOL_BUGS, wasmFilesOf } from "./bugs/protocol-bugs.js";
import { median, printTable, ratioText, ROOT } from "./figures.js";

const SECONDS = { example: 10, protocol: 30, hunt: 30 };

export interface BaselineOptions {
  readonly rounds: number;
  readonly only?: string;
  /** The root of the other checkout. */
  readonly baseline: string;
  /** Each of its subfolders has the Wasm of a protocol. */
  readonly protocols?: string;
}

class Side {
  private readonly folder = mkdtempSync(join(tmpdir(), "squall-baseline-"));

  constructor(private readonly root: string) {}

  /** One worker, and default settings. The seconds are those of the whole command. */
  run(args: readonly string[], seed: number, seconds: number): { readonly report: Report; readonly seconds: number } {
    const file = join(this.folder, "run.json");
    rmSync(file, { force: true });
    const flags = ["--seed", seed, "--time", `${seconds}s`, "--workers", 1, "--no-save", "--no-replay", "--json", file];
    const started = performance.now();
    spawnSync(process.execPath, [join(this.root, "dist/lib/cli.js"), "run", ...args, ...flags.map(String)], {
      env: { ...process.env, XDG_CACHE_HOME: this.folder },
      stdio: "ignore",
    });
    return { seconds: (performance.now() - started) / 1000, report: JSON.parse(readFileSync(file, "utf8")) as Report };
  }

  forgetPlans(): void {
    rmSync(join(this.folder, "squall", "plans"), { recursive: true, force: true });
  }

  close(): void {
    rmSync(this.folder, { recursive: true });
  }
}

function withSides(baseline: string, measure: (sides: readonly [other: Side, own: Side]) => void): void {
  const sides = [new Side(resolve(baseline)), new Side(ROOT)] as const;
  try {
    measure(sides);
  } finally {
    for (const side of sides) side.close();
  }
}

const newStepsPerSecond = ({ steps_run, guidance, timing }: Report): number =>
  (steps_run - (guidance?.steps_replayed ?? 0)) / timing.search_seconds;

const blocksOf = ({ coverage = [] }: Report): number => coverage.reduce((total, { reached }) => total + reached, 0);

/** The suites are the baseline's, since an older engine may not run a newer one. */
export function newSteps({ rounds, only = "", baseline, protocols }: BaselineOptions): void {
  const workloads: [title: string, path: string, seconds: number][] = [
    ["AMM", resolve(baseline, "examples/amm"), SECONDS.example],
    ["Lending", resolve(baseline, "examples/lending"), SECONDS.example],
    ["Token with no suite", `${ROOT}bench/published/stellar_interchain_token.optimized.wasm`, SECONDS.example],
  ];
  for (const name of protocols === undefined ? [] : readdirSync(protocols))
    workloads.push([name, resolve(protocols ?? "", name), SECONDS.protocol]);
  withSides(baseline, (sides) => {
    const rows = workloads
      .filter(([title]) => new RegExp(only).test(title))
      .map(([title, path, seconds]) => {
        const pairs = Array.from({ length: rounds }, (_, round) =>
          sides.map((side) => side.run([path], round + 1, seconds).report),
        );
        const medians = (figureOf: (report: Report) => number): string[] =>
          sides.map((_, at) => median(pairs.map((pair) => figureOf(pair[at] as Report))).toFixed(0));
        const ratios = pairs.map(
          ([other, own]) => newStepsPerSecond(own as Report) / newStepsPerSecond(other as Report),
        );
        return [title, ...medians(newStepsPerSecond), ratioText(ratios), ...medians(blocksOf)];
      });
    printTable(["New steps per second", "Baseline", "This", "Ratio", "Blocks, baseline", "Blocks, this"], rows);
  });
}

/** From starting the command to its end at the first shrunk finding, with no plan cached. A miss counts as never. */
export function timeToBugs({ rounds, only = "", baseline }: BaselineOptions): void {
  const modes = {
    "With a suite": BUGS.map(({ name }) => [`${ROOT}bench/bugs/suites/${name}.squall.ts`, "--suite", name]),
    "With no suite": [...BUGS, ...PROTOCOL_BUGS].map(({ name }) => wasmFilesOf(name, false).map((file) => ROOT + file)),
  };
  withSides(baseline, (sides) => {
    const rows = Object.entries(modes)
      .filter(([title]) => new RegExp(only).test(title))
      .map(([title, targets]) => {
        const hunt = (args: string[], seed: number): number[] => {
          const pair = sides.map((side) => {
            side.forgetPlans();
            const { report, seconds } = side.run([...args, "--bail"], seed, SECONDS.hunt);
            return report.findings.length > 0 ? seconds : Infinity;
          });
          console.error(args[0]?.slice(ROOT.length), seed, ...pair.map((it) => it.toFixed(2)));
          return pair;
        };
        const pairs = targets.flatMap((args) => Array.from({ length: rounds }, (_, round) => hunt(args, round + 1)));
        const times = sides.map((_, at) => pairs.map((pair) => pair[at] as number));
        const ratios = pairs.filter((pair) => pair.every(Number.isFinite)).map(([other = 0, own = 0]) => own / other);
        const found = times.map((all) => `${all.filter(Number.isFinite).length} of ${all.length}`);
        return [title, ...times.map((all) => median(all).toFixed(2)), ratioText(ratios), ...found];
      });
    printTable(["Seconds to a planted bug", "Baseline", "This", "Ratio", "Found, baseline", "Found, this"], rows);
  });
}
