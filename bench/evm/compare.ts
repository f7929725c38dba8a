// Calls a second beside forge's invariant tests. The machine's speed drifts, so each ratio is of two neighbouring runs.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { run } from "squall-fuzz";
import { median, printTable, ratioText, ROOT } from "../figures.js";

export const EVM_COMPARISON = "ERC-20 on the EVM";

const FOLDER = `${ROOT}bench/evm`;
/** Of 20 calls each, which gives either side a few seconds. */
const CASES = 4000;
const SECONDS_IN: Readonly<Record<string, number>> = { m: 60, s: 1, ms: 1e-3, µs: 1e-6, ns: 1e-9 };
const SQUALL_SIDES = ["one", "two", "guidedOne", "guidedTwo"] as const;

type SquallSide = (typeof SQUALL_SIDES)[number];

interface ForgeTest {
  readonly status: string;
  /** As in "1s 688ms 926µs". */
  readonly duration: string;
  readonly kind: { readonly Invariant: { readonly calls: number } };
}

function secondsIn(duration: string): number {
  const parts = [...duration.matchAll(/(\d+)(\S+)/g)];
  return parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (SECONDS_IN[unit] ?? NaN), 0);
}

function forge(args: readonly string[], env: NodeJS.ProcessEnv = {}): string {
  const command = createRequire(import.meta.url).resolve("@foundry-rs/forge/bin.mjs");
  return execFileSync(process.execPath, [command, ...args], {
    cwd: FOLDER,
    env: { ...process.env, FOUNDRY_SOLC: `${FOLDER}/solc.mjs`, TARGET_TOOL: "forge", ...env },
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}

/** By forge's own clock for the test, which leaves out starting the process, compiling and set-up. */
function forgeRate(seed: number): number {
  const output = forge(["test", "--json", "--threads", "1", "--fuzz-seed", String(seed)], {
    FOUNDRY_INVARIANT_RUNS: String(CASES),
  });
  const suites = JSON.parse(output) as Record<string, { test_results: Record<string, ForgeTest> }>;
  const [test] = Object.values(suites).flatMap(({ test_results }) => Object.values(test_results));
  if (test?.status !== "Success") throw new Error("forge's invariant did not hold");
  return test.kind.Invariant.calls / secondsIn(test.duration);
}

/** By the clock of the search, which leaves out the same as forge's does. */
async function squallRate(seed: number, workers: number, guide: boolean, cases = CASES * workers): Promise<number> {
  const [report] = await run(`${FOLDER}/transfer.squall.ts`, { seed, workers, guide, cases });
  if (report?.outcome.status !== "held") throw new Error("Squall's invariant did not hold");
  return report.steps_run / report.timing.search_seconds;
}

export async function evm(rounds: number): Promise<void> {
  console.error("Compiling the token for both sides, unless that is cached.");
  forge(["build", "--quiet"]);
  await squallRate(1, 1, false, 1);
  const runs: Record<"forge" | SquallSide, number>[] = [];
  for (let seed = 1; seed <= rounds; seed++) {
    console.error(`${EVM_COMPARISON}: round ${seed} of ${rounds}`);
    runs.push({
      guidedOne: await squallRate(seed, 1, true),
      one: await squallRate(seed, 1, false),
      forge: forgeRate(seed),
      two: await squallRate(seed, 2, false),
      guidedTwo: await squallRate(seed, 2, true),
    });
  }
  const rates = (["forge", "one", "two"] as const).map((side) => median(runs.map((it) => it[side])).toFixed(0));
  const ratios = SQUALL_SIDES.map((side) => ratioText(runs.map((it) => it[side] / it.forge)));
  printTable(
    [
      "Calls per second",
      "forge",
      "One worker",
      "Two workers",
      "Ratio, one",
      "Ratio, two",
      "Guided, one",
      "Guided, two",
    ],
    [[EVM_COMPARISON, ...rates, ...ratios]],
  );
}
