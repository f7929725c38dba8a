import type { Mutant, MutationReport } from "../protocol/mutation.js";
import { commandLine } from "../wording/command-line.js";
import {
  COUNTED_STATUSES,
  functionName,
  functionsText,
  guardText,
  idleGuardsOf,
  killerRows,
  placeOfMutant,
  remarksOf,
  scoreText,
  STATUS_WORDS,
  summaryOf,
  survivorsOf,
  unscoredText,
  weakestFirst,
} from "../wording/mutation.js";
import { clipped, counted, grouped, namer, printable, type ReportTerms } from "../wording/text.js";
import { findingText, stepLines } from "./finding-text.js";
import { type Colors, indent, table } from "./text.js";

/** Without `verbose`. The rest are in the report. */
const MOST_SURVIVORS = 20;
const MOST_GUARDS = 10;

const termsOf = ({ suites }: MutationReport, suite = 0): ReportTerms => ({ addresses: suites[suite]?.addresses ?? {} });

function survivorLines(report: MutationReport, mutant: Mutant, colors: Colors): string[] {
  const { description, differences = [], log = { steps: [] }, suite } = mutant;
  const terms = termsOf(report, suite);
  const show = namer(terms.addresses);
  const title = colors.yellow(
    colors.bold(`! survived in ${printable(functionsText(report, mutant))}: ${printable(description)}`),
  );
  const body = [...differences.map(({ text }) => clipped(show(text))), ...indent(stepLines({ log }, terms, colors))];
  return [`${title}  ${colors.dim(printable(placeOfMutant(report, mutant)))}`, ...indent(body), ""];
}

/** One of each kind in each function comes before a second of any. */
function inTurn(survivors: readonly Mutant[]): Mutant[] {
  const seen = new Map<string, number>();
  const turns = survivors.map(({ kind, hash, functions }) => {
    const key = JSON.stringify([kind, hash, functions]);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return seen.get(key) as number;
  });
  return [...survivors.keys()]
    .sort((left, right) => (turns[left] ?? 0) - (turns[right] ?? 0))
    .map((at) => survivors[at] as Mutant);
}

function allSurvivorLines(report: MutationReport, colors: Colors, verbose: boolean): string[] {
  const all = survivorsOf(report);
  const shown = verbose ? all : inTurn(all).slice(0, MOST_SURVIVORS);
  const rest = all.length - shown.length;
  return [
    ...all.filter((it) => shown.includes(it)).flatMap((it) => survivorLines(report, it, colors)),
    ...(rest > 0
      ? [colors.dim(`${counted(rest, "more survivor")}: --verbose prints them, and --html and --json have them.`), ""]
      : []),
    ...(all.length > 0
      ? [colors.dim("If a check should notice a survivor, raise --effort, so that it meets more steps."), ""]
      : []),
  ];
}

function functionLines(report: MutationReport, colors: Colors): string[] {
  const rows = weakestFirst(report).map(({ hash, name, score, counts }) => [
    printable(functionName(report, hash, name)),
    scoreText(score),
    ...COUNTED_STATUSES.map((status) => (counts[status] > 0 ? grouped(counts[status]) : "")),
  ]);
  return table(
    ["function", "score", ...COUNTED_STATUSES.map((status) => STATUS_WORDS[status])],
    rows,
    [1, 2, 3, 4, 5, 6],
    colors,
  );
}

function killerLines(report: MutationReport, colors: Colors): string[] {
  const rows = killerRows(report).map(({ name, kills, soleKills }) => [
    printable(name),
    grouped(kills),
    grouped(soleKills),
    kills === 0 ? colors.yellow("killed nothing") : "",
  ]);
  return table(["invariant", "kills", "alone", ""], rows, [1, 2], colors);
}

function guardLines(report: MutationReport, colors: Colors, verbose: boolean): string[] {
  const guards = idleGuardsOf(report);
  const shown = verbose ? guards : guards.slice(0, MOST_GUARDS);
  const rows = shown.map((it) => [guardText(it), placeOfMutant(report, it), functionsText(report, it)].map(printable));
  const rest = guards.length > shown.length ? [[`and ${guards.length - shown.length} more`]] : [];
  if (guards.length === 0) return [];
  return [
    `${colors.yellow("!")} These guards never refused, so removing them changes nothing that the suite does:`,
    ...table([], [...rows, ...rest], [], colors),
  ];
}

export function mutationText(report: MutationReport, colors: Colors, verbose = false): string {
  const { suites, violations, timing, counts, repeat } = report;
  const found = violations.map((it) => findingText(it, termsOf(report, it.suite), colors));
  const speed = colors.dim(`(${timing.seconds.toFixed(1)} s on ${counted(timing.workers, "worker")})`);
  return [
    ...suites.map(
      ({ name, file, seed, cases_run }) =>
        `${colors.bold(printable(name))}  ${colors.dim(printable(`${file}, seed ${seed}, ${counted(cases_run, "case")} on the original code`))}`,
    ),
    "",
    ...allSurvivorLines(report, colors, verbose),
    ...functionLines(report, colors),
    ...killerLines(report, colors),
    ...guardLines(report, colors, verbose),
    ...found,
    ...remarksOf(report).flatMap((remark) => [`${colors.yellow("!")} ${printable(remark)}`, ""]),
    `${colors.bold(report.score === null ? summaryOf(report) : `score ${summaryOf(report)}`)} ${speed}`,
    ...[unscoredText(counts)].filter(Boolean),
    `Repeat with: ${printable(commandLine(repeat))}`,
  ].join("\n");
}
