// A mutation report's parts as words, for the terminal, the page and the editor. None of it is printable yet.
import type { MutationProgress } from "../protocol/events.js";
import type { Mutant, MutantCounts, MutationReport } from "../protocol/mutation.js";
import { counted, grouped, TITLES } from "./text.js";

export const STATUS_WORDS: Record<Mutant["status"], string> = {
  killed: "killed",
  survived: "survived",
  no_difference: "no difference",
  traps: "only trap",
  unreached: "unreached",
};

export const COUNTED_STATUSES = Object.keys(STATUS_WORDS) as Mutant["status"][];

export const scoreText = (score: number | null): string => (score === null ? "–" : `${Math.floor(score)}%`);

export function summaryOf({ score, counts }: Pick<MutationReport, "score" | "counts">): string {
  const scored = counts.killed + counts.survived;
  return score === null
    ? "no mutant could be scored"
    : `${scoreText(score)}: ${grouped(counts.killed)} of ${counted(scored, "mutant")} killed`;
}

/** Those that count neither for the score nor against it. */
export function unscoredText({ no_difference, traps, unreached }: MutantCounts): string {
  const parts = [
    unreached > 0 && `${grouped(unreached)} in code that no call reached`,
    no_difference > 0 && `${grouped(no_difference)} that made no difference`,
    traps > 0 && `${grouped(traps)} that only ${traps === 1 ? "traps" : "trap"}`,
  ].filter(Boolean);
  return parts.length > 0 ? `Not scored: ${parts.join(", ")}.` : "";
}

export const fileNameOf = ({ wasm }: MutationReport, hash: string): string =>
  wasm.find((it) => it.hash === hash)?.file.replace(/^.*[/\\]|\.wasm$/g, "") ?? hash;

/** With several Wasm files, a function has its file's name before its own. */
export const functionName = (report: MutationReport, hash: string, name: string): string =>
  report.wasm.length > 1 ? `${fileNameOf(report, hash)}.${name}` : name;

const MOST_FUNCTIONS = 3;
const NO_SCORE = 101;

export function functionsText(report: MutationReport, { hash, functions }: Mutant): string {
  const named = functions.slice(0, MOST_FUNCTIONS).map((name) => functionName(report, hash, name));
  return named.join(", ") + (functions.length > MOST_FUNCTIONS ? ` and ${functions.length - MOST_FUNCTIONS} more` : "");
}

export function placeOfMutant(report: MutationReport, { location, hash, offset }: Mutant): string {
  return location
    ? `${location.file}:${location.line}`
    : `${fileNameOf(report, hash)}.wasm at 0x${offset.toString(16)}`;
}

export const survivalText = ({ description, differences = [] }: Mutant): string =>
  `When ${description}, ${differences[0]?.text ?? "it behaves differently"}, and no invariant noticed.`;

export interface KillerRow {
  readonly name: string;
  readonly kills: number;
  readonly soleKills: number;
}

/** Squall's own suites for some contracts all have the same invariants, which are one row each. */
export function killerRows({ invariants, suites }: MutationReport): KillerRow[] {
  const isOneFile = suites.every(({ file }) => file === suites[0]?.file && !/\.[cm]?[jt]s$/.test(file));
  const rows = new Map<string, KillerRow>();
  for (const { suite, kind, name: own, kills, sole_kills } of invariants) {
    const title = kind === "invariant" ? own : `${TITLES[kind]} ${own}`;
    const name = suites.length > 1 && !isOneFile ? `${suites[suite]?.name ?? ""}: ${title}` : title;
    const earlier = rows.get(name);
    rows.set(name, { name, kills: kills + (earlier?.kills ?? 0), soleKills: sole_kills + (earlier?.soleKills ?? 0) });
  }
  return [...rows.values()].sort((left, right) => right.kills - left.kills);
}

const SURVIVORS_FIRST: readonly Mutant["kind"][] = [
  "auth",
  "transfer",
  "guard",
  "write",
  "operator",
  "constant",
  "call",
  "rounding",
  "boundary",
  "ttl",
  "event",
];

/** The gravest kinds of fault come first. */
export const survivorsOf = ({ mutants }: MutationReport): Mutant[] =>
  mutants
    .filter(({ status }) => status === "survived")
    .sort((left, right) => SURVIVORS_FIRST.indexOf(left.kind) - SURVIVORS_FIRST.indexOf(right.kind));

/** Their mutants cannot be scored until a handler gives the guard something to refuse. */
export const idleGuardsOf = ({ mutants }: MutationReport): Mutant[] =>
  mutants.filter(
    ({ kind, status, reason }) => kind === "guard" && status === "no_difference" && reason === NEVER_REFUSED,
  );

export const NEVER_REFUSED = "the guard never refused";

export function mutationProgressText({ stage, done, total, killed, survived }: MutationProgress): string {
  if (stage === "surveying")
    return `Finding the sequences that reach each mutant: ${grouped(done)} of ${grouped(total)}`;
  return `${grouped(done)} of ${counted(total, "mutant")}  ${grouped(killed)} killed  ${grouped(survived)} survived`;
}

export const guardText = ({ description }: Mutant): string => description.replace(/ is removed$/, "");

/** The lowest score comes first, and a function with none comes last. */
export const weakestFirst = ({ functions }: MutationReport): MutationReport["functions"] =>
  functions.toSorted((left, right) => (left.score ?? NO_SCORE) - (right.score ?? NO_SCORE));

/** What a reader must know before trusting the score. */
export function remarksOf({ suites, incomplete, shard, total, mutants, violations }: MutationReport): string[] {
  const setAside = [...new Set(suites.flatMap((it) => it.set_aside ?? []))];
  return [
    ...(violations.length > 0
      ? ["A sequence that was aimed at a mutant breaks the original code too, so the suite does not hold."]
      : []),
    ...(setAside.length > 0 ? [`The original code breaks these, so they kill nothing: ${setAside.join(", ")}.`] : []),
    ...(incomplete === undefined ? [] : [`There is no score for the whole: ${incomplete}`]),
    ...(shard
      ? [
          `This is shard ${shard.index} of ${shard.of}, with ${grouped(mutants.length)} of the ${counted(total, "mutant")}.`,
        ]
      : []),
  ];
}
