// Runs `squall intents` on the Solidity examples, their mutants, public bridges, and contracts that are no bridges.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { columns } from "../../../engine/terminal/text.js";
import { printTable, ROOT } from "../../figures.js";
import { faultsOf } from "../scoring.js";
import { faultsOfSound, foundNoOrder, type Run, share, spread, squall } from "../squall.js";
import { templateTimes } from "../template-times.js";
import { EXAMPLES, GATED, SOLIDITY_BRIDGES, sourceOf, without } from "./catalogue.js";
import { checkedOutBridges, packagedBridges } from "./public-bridges.js";
import { type RecoveryScore, scoreRecovery } from "./recovery-score.js";

const NO_BRIDGES = ["bench/evm/src/Token.sol", "test/packs/intents/contracts/Pair.sol", "examples/evm/Staking.sol"];

/** The first run compiles it. */
function onceCompiled(...paths: readonly string[]): Run {
  squall(...paths);
  return squall(...paths);
}

class Verdicts {
  readonly rows: string[][] = [];
  readonly seconds: number[] = [];
  private readonly tallies = new Map<string, boolean[]>();

  add(kind: string, name: string, run: Run, faults: readonly string[]): void {
    if (faults.length > 0) process.exitCode = 1;
    this.tallies.set(kind, [...(this.tallies.get(kind) ?? []), faults.length === 0]);
    this.rows.push([name, run.report.outcome.status, run.seconds.toFixed(1), faults.join(", ") || "right"]);
  }

  get totals(): string[][] {
    return [...this.tallies].map(([kind, all]) => [kind, `${all.filter(Boolean).length} of ${all.length}`]);
  }
}

function tryExamples(verdicts: Verdicts): RecoveryScore[] {
  const folder = mkdtempSync(join(tmpdir(), "squall-mutants-"));
  cpSync(EXAMPLES, folder, { recursive: true });
  const scores = SOLIDITY_BRIDGES.map((bridge) => {
    const { name, mutants } = bridge;
    const sound = onceCompiled(join(EXAMPLES, `${name}.sol`));
    verdicts.add("originals that are clean and open", name, sound, faultsOfSound(sound, undefined));
    verdicts.seconds.push(sound.seconds);
    for (const mutant of mutants) {
      writeFileSync(join(folder, `${name}.sol`), without(sourceOf(name), mutant.dropped));
      const run = onceCompiled(join(folder, `${name}.sol`));
      verdicts.add(
        "mutants that are caught",
        `${name} without "${mutant.dropped}"`,
        run,
        faultsOf(mutant, run.report.findings),
      );
      verdicts.seconds.push(run.seconds);
    }
    return scoreRecovery(sound.recovered, bridge);
  });
  rmSync(folder, { recursive: true });
  for (const [name, gate] of Object.entries(GATED)) {
    const run = onceCompiled(join(EXAMPLES, `Gated.sol:${name}`));
    verdicts.add(
      gate ? "gated fills that are flagged" : "open lists that are not",
      name,
      run,
      faultsOfSound(run, gate),
    );
  }
  for (const file of NO_BRIDGES) {
    const run = onceCompiled(join(ROOT, file));
    verdicts.add("others with no order found", file, run, foundNoOrder(run) ? [] : ["wrong"]);
  }
  return scores;
}

function recoveryRow(title: string, scores: readonly RecoveryScore[]): string[] {
  const sum = (count: "labelled" | "claimed" | "right" | "called"): number =>
    scores.reduce((total, it) => total + it[count], 0);
  const orders = `${scores.filter((it) => it.hasRightOrder).length} of ${scores.length}`;
  return [
    title,
    orders,
    share(sum("right"), sum("labelled")),
    share(sum("right"), sum("claimed")),
    share(sum("called"), sum("labelled")),
  ];
}

/** @param checkouts A folder with the repositories that public-bridges.ts lists. */
export async function benchSolidity(checkouts: string | undefined): Promise<void> {
  const verdicts = new Verdicts();
  const own = tryExamples(verdicts);
  console.log(columns([["contract", "verdict", "s", ""], ...verdicts.rows], [2]).join("\n"));
  printTable(["Solidity", ""], verdicts.totals);

  const others = [...packagedBridges(), ...(checkouts === undefined ? [] : checkedOutBridges(checkouts))].map(
    (bridge) => {
      const run = onceCompiled(...bridge.paths);
      const score = scoreRecovery(run.recovered, bridge);
      console.log(`\n${bridge.name}, in ${run.seconds.toFixed(1)} s: ${score.faults.join(", ") || "all recovered"}`);
      console.log(
        `  violated: ${run.report.findings.map(({ violation }) => violation.source).join(", ") || "nothing"}`,
      );
      return score;
    },
  );
  printTable(
    ["recovery (model-labelled)", "the right order", "recall", "precision", "honest calls"],
    [recoveryRow("the examples", own), recoveryRow("public bridges", others), recoveryRow("all", [...own, ...others])],
  );

  const times = [];
  for (const { name } of SOLIDITY_BRIDGES) times.push(await templateTimes(join(EXAMPLES, `${name}.sol`)));
  printTable(
    ["time", "least", "median", "most"],
    [
      ["one sequence of a template, ms", ...spread(times.flatMap(({ sequences }) => sequences))],
      ["a template with all its sequences, ms", ...spread(times.flatMap(({ templates }) => templates))],
      ["an example or a mutant, as a whole process once compiled, s", ...spread(verdicts.seconds)],
    ],
  );
}
