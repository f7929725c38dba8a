// Steps per second beside soroban-breakwater. The machine's speed drifts, so each ratio is of two neighbouring runs.
import { execFileSync } from "node:child_process";
import { run } from "squall-fuzz";
import { median, printTable, ratioText, ROOT } from "./figures.js";

const PEER = `${ROOT}bench/peer/target/release/peer`;
const MINIMAL = `${ROOT}bench/contracts/minimal_token.wasm`;

type Side = "peer" | "one" | "two" | "guidedOne" | "guidedTwo";

interface Comparison {
  readonly title: string;
  readonly suite: string;
  readonly file?: string;
  /** Its workload and that workload's arguments. */
  readonly peer: readonly string[];
  /** Each side gets enough for a few seconds. */
  readonly cases: { readonly peer: number; readonly squall: number };
}

const COMPARISONS: readonly Comparison[] = [
  {
    title: "Minimal token",
    suite: "minimal",
    peer: ["transfer", MINIMAL, "invariant"],
    cases: { peer: 600, squall: 2000 },
  },
  {
    title: "No invariant",
    suite: "minimal, no invariant",
    peer: ["transfer", MINIMAL, "none"],
    cases: { peer: 1500, squall: 3000 },
  },
  {
    title: "OpenZeppelin token",
    suite: "openzeppelin",
    peer: ["transfer", `${ROOT}bench/contracts/oz_token.wasm`, "invariant"],
    cases: { peer: 400, squall: 1500 },
  },
  {
    title: "Peer compiled in",
    suite: "minimal",
    peer: ["transfer", "compiled-in", "invariant"],
    cases: { peer: 2000, squall: 2000 },
  },
  {
    title: "Smart account, real auth",
    file: "smart-account",
    suite: "smart account",
    peer: ["smart-account", `${ROOT}examples/policy-bypass`],
    cases: { peer: 150, squall: 300 },
  },
];

function peerRate({ peer, cases }: Comparison, seed: number): number {
  const output = execFileSync(PEER, [String(cases.peer), String(seed), ...peer], { encoding: "utf8" });
  const { steps, seconds } = JSON.parse(output) as { steps: number; seconds: number };
  return steps / seconds;
}

async function squallRate(
  { file = "transfer", suite, cases }: Comparison,
  seed: number,
  workers: number,
  guide = false,
): Promise<number> {
  const [report] = await run(`${ROOT}bench/${file}.squall.ts`, {
    suite,
    seed,
    workers,
    guide,
    cases: cases.squall * workers,
  });
  if (report?.outcome.status !== "held") throw new Error(`the suite "${suite}" did not hold`);
  return report.steps_run / report.timing.seconds;
}

/** The portable sandbox beside the native one, on one worker. */
export async function portable(rounds: number, only = ""): Promise<void> {
  const rows: string[][] = [];
  for (const comparison of COMPARISONS.filter(({ title }) => title.includes(only))) {
    const ratios: number[] = [];
    for (let seed = 1; seed <= rounds; seed++) {
      const native = await squallRate(comparison, seed, 1);
      process.env.SQUALL_SANDBOX = "portable";
      ratios.push((await squallRate(comparison, seed, 1)) / native);
      delete process.env.SQUALL_SANDBOX;
    }
    rows.push([comparison.title, ratioText(ratios)]);
  }
  printTable(["Steps per second", "Portable to native"], rows);
}

export async function speed(rounds: number, only = ""): Promise<void> {
  console.error("Building the peer for release, if it is not built. The first time takes several minutes.");
  execFileSync("cargo", ["build", "--locked", "--release", "--target-dir", "target"], {
    cwd: `${ROOT}bench/peer`,
    stdio: [0, 2, 2],
  });
  const rows: string[][] = [];
  for (const comparison of COMPARISONS.filter(({ title }) => title.includes(only))) {
    const runs: Record<Side, number>[] = [];
    for (let seed = 1; seed <= rounds; seed++) {
      console.error(`${comparison.title}: round ${seed} of ${rounds}`);
      runs.push({
        guidedOne: await squallRate(comparison, seed, 1, true),
        one: await squallRate(comparison, seed, 1),
        peer: peerRate(comparison, seed),
        two: await squallRate(comparison, seed, 2),
        guidedTwo: await squallRate(comparison, seed, 2, true),
      });
    }
    const rate = (side: Side): string => median(runs.map((it) => it[side])).toFixed(0);
    const ratio = (side: Side): string => ratioText(runs.map((it) => it[side] / it.peer));
    const ratios = [ratio("one"), ratio("two"), ratio("guidedOne"), ratio("guidedTwo")];
    rows.push([comparison.title, rate("peer"), rate("one"), rate("two"), ...ratios]);
  }
  const rates = ["Steps per second", "Peer", "One worker", "Two workers"];
  printTable([...rates, "Ratio, one", "Ratio, two", "Guided, one", "Guided, two"], rows);
}
