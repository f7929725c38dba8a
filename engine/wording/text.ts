// How a report's parts are put into words, in a terminal, a page or a generated file. It runs in a browser too.
import type { LearningProgress, Progress } from "../protocol/events.js";
import type { Finding, Origin, Report, SourceLocation, StepReport } from "../protocol/report.js";

const HOUR = 3600;
const DAY = 24 * HOUR;
const ADDRESS = /(["']?)\b([GC][A-Z2-7]{55}|0x[\da-fA-F]{40})\b\1/g;
/** As in `pair@0x…`, which is how a contract that a step made is spelled. */
const ADDRESS_AFTER_NAME = /(?<=\S)@(C[A-Z2-7]{55}|0x[\da-f]{40})\b/g;

/** One line that is shown and not obeyed: control characters and those that reorder text are escaped. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\uFFFE\uFFFF]/gu, (character) => {
    return character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

let grouping: Intl.NumberFormat | undefined;

export const grouped = (count: number | bigint): string => (grouping ??= new Intl.NumberFormat("en-US")).format(count);

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${grouped(count)} ${count === 1 ? noun : plural}`;

/** Never 0% of something that happened, nor 100% of something that once did not. */
export const percentOf = (part: number, whole: number): string =>
  `${Math.floor((part / whole) * 100) || (part > 0 ? "<1" : 0)}%`;

export const place = (location: SourceLocation | undefined): string =>
  location ? printable(`${location.file}:${location.line}`) : "";

export const clipped = (text: string, longest = 200): string =>
  text.length > longest ? `${text.slice(0, longest)}…` : text;

/** Text from a suite or a contract, with addresses as the names that the suite gave them. */
export function namer(addresses: Report["addresses"]): (text: string) => string {
  const name = (match: string, _quote: string, address: string): string =>
    addresses[address] ?? addresses[address.toLowerCase()] ?? match;
  return (text) => printable(text.replace(ADDRESS_AFTER_NAME, "").replace(ADDRESS, name));
}

/** What a report's words depend on, besides the part that is being shown. */
export type ReportTerms = Pick<Report, "chain" | "addresses">;

/** What a chain calls one step of its clock. A report that names no chain is Soroban's. */
export const blockNoun = (chain: Report["chain"]): string => (chain === undefined ? "ledger" : "block");

export const TITLES: Record<Finding["violation"]["kind"], string> = {
  invariant: "invariant",
  panic: "panic in",
  over_limit: "over a limit in",
  handler_error: "error in handler",
  unexpected_outcome: "unexpected outcome of",
};

export const titleOf = ({ violation, evidence }: Finding): string => (evidence ? "check" : TITLES[violation.kind]);

export const isWait = (step: StepReport): boolean => step.actor.name === "";

/** Undefined for less than an hour. */
export function roughDuration(seconds: number): string | undefined {
  const [unit, noun] = seconds >= DAY ? [DAY, "day"] : [HOUR, "hour"];
  return seconds >= HOUR ? counted(Math.round((seconds / unit) * 10) / 10, noun) : undefined;
}

export function describeGap({ ledgers, seconds }: StepReport["gap"], chain?: Report["chain"]): string {
  if (ledgers === 0) return seconds === 0 ? "" : `+${seconds} s`;
  const duration = roughDuration(seconds) ?? (seconds === ledgers * 5 ? undefined : `${seconds} s`);
  return `+${counted(ledgers, blockNoun(chain))}${duration ? ` (${duration})` : ""}`;
}

/** Such as `alice deposit(amount: 1n)`. It is not yet printable. */
export function stepText(step: StepReport): string {
  const args = Object.entries(step.args_text).map(([name, value]) => `${name}: ${clipped(value)}`);
  return isWait(step) ? "wait" : `${step.actor.name} ${step.handler}(${args.join(", ")})`;
}

/** How a finding came about. */
export function originOf(finding: Finding): string {
  const { test, log } = finding;
  if (test === undefined) return discoveryOf(finding);
  const state = `what the test ${test} left, which may include storage that it wrote directly`;
  return log.steps.length > 0 ? `It begins from ${state}. ${discoveryOf(finding)}` : `It is already so in ${state}.`;
}

function discoveryOf({ found_in: found, replayed_from: file, log, shrinking, evidence }: Finding): string {
  if (evidence) {
    const early = shrinking.complete ? "" : " Shrinking stopped early, so there may be a simpler case.";
    return found ? `Found in case ${found.case}, and shrunk in ${counted(shrinking.attempts, "attempt")}.${early}` : "";
  }
  if (file !== undefined) return `Replayed from ${file}.`;
  if (!found) return "It fails on the state that set-up left, before any step.";
  const history = `Found in case ${found.case} after ${counted(found.steps, "step")}`;
  if (log.steps.length === 0) return `${history}. It could not be replayed.`;
  const shrunk = `${history}, and shrunk to ${log.steps.length}.`;
  return shrinking.complete ? shrunk : `${shrunk} Shrinking stopped early, so there may be a simpler sequence.`;
}

function coverageText({ reached, blocks, secondsSinceGrowth: seconds }: NonNullable<Progress["coverage"]>): string {
  const ago =
    roughDuration(seconds) ?? (seconds < 120 ? `${Math.floor(seconds)} s` : `${Math.floor(seconds / 60)} min`);
  return `${percentOf(reached, blocks)} covered, last grew ${ago} ago`;
}

export function progressText({
  cases,
  steps,
  stepsPerSecond,
  violations,
  shrinking,
  checking,
  coverage,
}: Progress): string[] {
  const found = counted(violations, "violation") + (shrinking > 0 ? ` (shrinking ${shrinking})` : "");
  const speed = `${grouped(stepsPerSecond)} steps/s`;
  const effort =
    checking === undefined ? [counted(cases, "case"), counted(steps, "step"), speed] : [printable(checking)];
  return [...effort, ...(coverage ? [coverageText(coverage)] : []), ...(violations > 0 ? [found] : [])];
}

export const learningText = ({ stage, open, total }: LearningProgress): string =>
  `Learning the set-up: ${printable(stage)}${total > 0 ? `, ${open} of ${counted(total, "function")} open` : ""}`;

/** Such as "2 checks" and "256 cases". */
export function effortOf(report: Report): string[] {
  const checks = report.invariants.filter(({ evidence }) => evidence).length;
  const search = report.checks_only ? [] : [counted(report.cases_run, "case"), counted(report.steps_run, "step")];
  const { shard, merged } = report;
  const share = [
    ...(shard ? [`shard ${shard.index} of ${shard.of}`] : []),
    ...(merged ? [`${merged.shards.length} of ${counted(merged.of, "shard")}`] : []),
  ];
  return [...(checks > 0 || search.length === 0 ? [counted(checks, "check")] : []), ...search, ...share];
}

/** As part of a file's name. */
export const slug = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z0-9_]+/g, "-")
    .slice(0, 40)
    .replace(/^-|-$/g, "") || "_";

export const originText = ({ kind, file, ledger, entries }: Origin, chain: Report["chain"]): string =>
  `Began from ${kind === "fork" ? "a fork" : file} at ${blockNoun(chain)} ${grouped(ledger)}: ${counted(entries, "entry", "entries")}${kind === "fork" ? `, kept in ${file}` : ""}.`;
