// Mutates the code that decides verdicts and shrinks. Stryker is no dependency, so in a built copy of the checkout:
//   npm install --no-save @stryker-mutator/core@9 @stryker-mutator/mocha-runner@9
//   npx stryker run harden/mutation/stryker.config.mjs
// MUTATION_TESTS names other test files, as in "core/steps". Those that run dist/ cannot see a mutant.
import { readFileSync } from "node:fs";

/** The lines of the functions or methods that begin with these words. */
function only(file, ...beginnings) {
  const lines = readFileSync(file, "utf8").split("\n");
  return beginnings.map((beginning) => {
    const first = lines.findIndex((line) => line.trimStart().startsWith(`${beginning}(`));
    if (first < 0) throw new Error(`${file} has no "${beginning}"`);
    const last = lines.indexOf(lines[first].replace(/\S.*/, "}"), first);
    return `${file}:${first + 1}-${last + 1}`;
  });
}

export default {
  mutate: [
    "engine/core/verdict/{verdict,idle-handlers,judgement}.ts",
    "engine/core/search/{search,investigation,rounds}.ts",
    "engine/core/checks/{verdict,trail,follow}.ts",
    ...only("engine/core/search/tally.ts", "export function mergeTally"),
    ...only("engine/core/search/playthrough.ts", "perform", "check", "private judge", "private enter"),
    "engine/cli/exit-status.ts",
    "engine/run/shards/merge-verdict.ts",
    "engine/core/shrink/{shrinker,trial}.ts",
    "engine/repro/play.ts",
    ...only("engine/run/repro/replayer.ts", "function judge"),
    ...only("engine/run/repro/saved.ts", "export function withReplays"),
  ],
  testRunner: "mocha",
  mochaOptions: {
    spec: (process.env.MUTATION_TESTS ?? "core/verdict/{checks,judgement,merge,replays,rules,search}")
      .split(" ")
      .map((it) => `test/${it}.test.js`),
  },
  buildCommand: "node harden/mutation/transpile.mjs",
  coverageAnalysis: "perTest",
  ignorePatterns: ["/build", "target"],
  disableTypeChecks: false,
  concurrency: 1,
  timeoutMS: 2000,
  reporters: ["clear-text", "json", "progress-append-only"],
  clearTextReporter: { reportTests: false, logTests: false },
  jsonReporter: { fileName: "build/mutation/report.json" },
  tempDirName: "build/mutation/sandbox",
};
