// What guidance takes from throughput. The machine's speed drifts, so each ratio is of two neighbouring runs.
import { run } from "squall-fuzz";
import { median, printTable, ROOT } from "../figures.js";

const SUBJECTS = [
  { path: "examples/token", suite: "token-fixed", cases: 3000 },
  { path: "examples/amm", suite: undefined, cases: 600 },
  { path: "examples/lending", suite: undefined, cases: 200 },
  { path: "bench/bugs/suites/vetted_token.squall.ts", suite: "vetted_token_fixed", cases: 1500 },
  { path: "bench/bugs/suites/validator_set.squall.ts", suite: "validator_set_fixed", cases: 2000 },
] as const;

/** Steps a second over the second half of the cases, by when coverage has mostly settled. */
async function settledSpeed(
  { path, suite, cases }: (typeof SUBJECTS)[number],
  guide: boolean,
  seed: number,
  workers: number,
): Promise<number> {
  const late: { readonly steps: number; readonly seconds: number }[] = [];
  await run(`${ROOT}${path}`, {
    suite,
    cases,
    guide,
    seed,
    workers,
    replay: false,
    onEvent(event) {
      if (event.type === "progress" && event.cases >= cases / 2) late.push(event);
    },
  });
  const first = late.at(0);
  const last = late.at(-1);
  return first && last ? (last.steps - first.steps) / (last.seconds - first.seconds) : NaN;
}

export async function cost(only: readonly string[], pairs: number, workers: number): Promise<void> {
  const rows: string[][] = [];
  for (const subject of SUBJECTS.filter(({ path }) => only.length === 0 || only.some((part) => path.includes(part)))) {
    const guided: number[] = [];
    const unguided: number[] = [];
    for (let seed = 1; seed <= pairs; seed++) {
      for (const guide of seed % 2 ? [true, false] : [false, true]) {
        (guide ? guided : unguided).push(await settledSpeed(subject, guide, seed, workers));
      }
    }
    const ratios = guided.map((speed, at) => speed / (unguided[at] ?? NaN));
    const speeds = [guided, unguided].map((it) => median(it).toFixed(0));
    rows.push([
      subject.suite ?? subject.path,
      ...speeds,
      median(ratios).toFixed(2),
      ratios.map((it) => it.toFixed(2)).join(" "),
    ]);
  }
  printTable([`Steps a second, ${pairs} pairs`, "Guided", "Unguided", "Ratio", "Each pair"], rows);
}
