// How soon each planted bug is found, and that its corrected version holds. It exits with 1 if either falls short.
import { Command, InvalidArgumentError, Option } from "commander";
import { columns } from "../../engine/terminal/text.js";
import { grouped } from "../../engine/wording/text.js";
import { median } from "../figures.js";
import { type Bug, BUGS } from "./catalogue.js";
import { cost } from "./cost.js";
import { measureExports } from "./exports.js";
import { accusations, type Hunt, hunt, type Mode, MODES } from "./hunt.js";
import { PROTOCOL_BUGS } from "./protocol-bugs.js";
import { published } from "./published.js";

type ModeName = keyof typeof MODES;

interface Flags {
  readonly modes: readonly ModeName[];
  readonly seeds: number;
  readonly cap: number;
  readonly patience?: number;
  readonly fixedSeeds: number;
  readonly fixedCases: number;
  readonly workers: number;
  readonly cost?: number;
  readonly published?: number;
  readonly exports?: boolean;
}

/** The mode that the others are measured against. It is expected to miss bugs. */
const BASELINE: ModeName = "unguided";
const LEAST_CAP = 2000;

type Entry = Pick<Bug, "name" | "deep"> & { readonly hasSuite: boolean };

const ENTRIES: readonly Entry[] = [
  ...BUGS.map(({ name, deep }) => ({ name, deep, hasSuite: true })),
  ...PROTOCOL_BUGS.map(({ name }) => ({ name, deep: false, hasSuite: false })),
];

const modesOf = ({ hasSuite }: Entry, { modes }: Flags): ModeName[] =>
  modes.filter((mode) => hasSuite || mode === "no-suite");

interface Summary {
  readonly steps: number;
  readonly isBound: boolean;
  readonly isFound: boolean;
  readonly sources: string;
  readonly cells: readonly string[];
}

const from =
  (least: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least}.`);
  };

const seedsTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);
const isMiss = ({ steps }: Hunt): boolean => steps === Infinity;
const isCalled = (bug: Entry, word: string): boolean => word === bug.name || word === (bug.deep ? "deep" : "shallow");

/** A run that missed took at least what it was given, so a median that rests on one is only a lower bound. */
function summarise(hunts: readonly Hunt[], cap: number, mostMisses: number): Summary {
  const isBound = median(hunts.map((it) => it.steps)) === Infinity;
  const steps = median(hunts.map((it) => Math.min(it.steps, cap)));
  const misses = hunts.filter(isMiss).length;
  const figures = [
    steps === Infinity ? "" : grouped(Math.round(steps)),
    median(hunts.map((it) => it.seconds)).toFixed(2),
  ];
  return {
    steps,
    isBound,
    isFound: misses <= mostMisses,
    sources: [...new Set(hunts.flatMap(({ source }) => source ?? []))].join(", "),
    cells: [
      `${hunts.length - misses}/${hunts.length}`,
      ...figures.map((it) => (isBound && it ? `more than ${it}` : it)),
    ],
  };
}

async function measure(modeName: ModeName, name: string, cap: number, { seeds, workers }: Flags): Promise<Summary> {
  const mode: Mode = MODES[modeName];
  const hunts: Hunt[] = [];
  const mostMisses = Math.floor((seeds * mode.missesInTen) / 10);
  for (const seed of seedsTo(seeds)) {
    hunts.push(await hunt(mode, name, seed, cap, workers));
    // More runs could not bring the baseline's median under the cap, nor a timed mode up to its mark.
    if (hunts.filter(isMiss).length > (modeName === BASELINE ? seeds / 2 : mode.seconds ? mostMisses : seeds)) break;
  }
  return summarise(hunts, mode.seconds ? Infinity : cap, mostMisses);
}

async function judgeFixed(mode: ModeName, name: string, { fixedSeeds, fixedCases, workers }: Flags): Promise<string> {
  const accused = new Set<string>();
  for (const seed of seedsTo(fixedSeeds)) {
    for (const source of await accusations(MODES[mode], name, seed, fixedCases, workers)) accused.add(source);
  }
  if (accused.size === 0) return fixedSeeds > 0 ? "no finding" : "";
  process.exitCode = 1;
  return `ACCUSED of ${[...accused].join(", ")}`;
}

/** @param found Gains each mode that found the bug. */
async function rowsOf(bug: Entry, flags: Flags, found: ModeName[]): Promise<string[][]> {
  const { name, deep } = bug;
  const modes = modesOf(bug, flags);
  const results = new Map<ModeName, Summary>();
  for (const mode of modes.filter((it) => it !== BASELINE)) {
    results.set(mode, await measure(mode, name, flags.cap, flags));
  }
  const guided = results.get("guided");
  const patience = flags.patience && guided ? Math.ceil(flags.patience * guided.steps) : Infinity;
  const cap = Math.min(flags.cap, Math.max(patience, LEAST_CAP));
  const baseline = modes.includes(BASELINE) ? await measure(BASELINE, name, cap, flags) : undefined;
  const label = [name, deep ? "deep" : ""];
  const rows: string[][] = [];
  for (const [mode, own] of results) {
    if (own.isFound) found.push(mode);
    const gain =
      baseline && own === guided && !own.isBound
        ? `${baseline.isBound ? "more than " : ""}${(baseline.steps / own.steps).toFixed(1)}×`
        : "";
    rows.push([...label, mode, ...own.cells, gain, await judgeFixed(mode, name, flags), own.sources]);
  }
  return baseline ? [...rows, [...label, BASELINE, ...baseline.cells]] : rows;
}

const program = new Command("npm run bench:bugs --")
  .argument("[bugs...]", "names from the catalogue, deep or shallow (default: all)")
  .addOption(new Option("--modes <names...>", "how to search").choices(Object.keys(MODES)).default(Object.keys(MODES)))
  .option("--seeds <n>", "runs of each bug in each mode", from(1), 10)
  .option("--cap <steps>", "when to give up on a run", from(1), 100_000)
  .option("--patience <times>", "give up on an unguided run at so many times the guided median", from(1))
  .option("--fixed-seeds <n>", "runs of each corrected version", from(0), 3)
  .option("--fixed-cases <n>", "cases in a run of a corrected version", from(1), 1000)
  .option("--workers <n>", "worker processes", from(1), 1)
  .option("--cost <pairs>", "measure what guidance takes from throughput instead, on the suites named", from(1))
  .option("--published <seeds>", "run other people's contracts with no suite instead, those named or all", from(1))
  .option("--exports", "see whether the Rust exports fail on each bug and pass on its fix instead")
  .parse();
const words = program.args;
const flags = program.opts<Flags>();

if (flags.cost) await cost(words, flags.cost, flags.workers);
else if (flags.exports) await measureExports(words);
else if (flags.published) await published(words, flags.published, flags.workers);
else {
  const unknown = words.find((word) => !ENTRIES.some((bug) => isCalled(bug, word)));
  if (unknown) program.error(`There is no bug "${unknown}". There are ${ENTRIES.map(({ name }) => name).join(", ")}.`);
  const rows = [["Bug", "", "Mode", "Found", "Median steps", "Median seconds", "Fewer steps", "Corrected", "Found by"]];
  const bugs = ENTRIES.filter((it) => words.length === 0 || words.some((word) => isCalled(it, word)));
  const found: ModeName[] = [];
  for (const bug of bugs) {
    const own = await rowsOf(bug, flags, found);
    console.error(columns(own).join("\n"));
    rows.push(...own);
  }
  console.log(`\n${columns(rows, [3, 4, 5, 6]).join("\n")}\n`);
  for (const mode of flags.modes.filter((it) => it !== BASELINE)) {
    const count = found.filter((it) => it === mode).length;
    const tried = bugs.filter((bug) => modesOf(bug, flags).includes(mode)).length;
    console.log(`${mode}: ${count} of ${tried} found`);
    if (count < MODES[mode].share * tried) process.exitCode = 1;
  }
}
