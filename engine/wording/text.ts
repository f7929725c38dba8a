// How a report's parts are put into words, in a terminal, a page or a generated file. It runs in a browser too.
import type { Finding, Report, SourceLocation, StepReport } from "../protocol/report.js";

const HOUR = 3600;
const DAY = 24 * HOUR;

/** One line that is shown and not obeyed: control characters and those that reorder text are escaped. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\uFFFE\uFFFF]/gu, (character) => {
    return character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

let grouping: Intl.NumberFormat | undefined;

export const grouped = (count: number | bigint): string => (grouping ??= new Intl.NumberFormat("en-US")).format(count);

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const place = (location: SourceLocation | undefined): string =>
  location ? printable(`${location.file}:${location.line}`) : "";

export const clipped = (text: string, longest = 200): string =>
  text.length > longest ? `${text.slice(0, longest)}…` : text;

/** Text from a suite or a contract, with addresses as the names that the suite gave them. */
export function namer(addresses: Report["addresses"]): (text: string) => string {
  const name = (match: string, _quote: string, strkey: string): string => addresses[strkey] ?? match;
  return (text) =>
    printable(text.replace(/(?<=\S)@C[A-Z2-7]{55}\b/g, "").replace(/(["']?)\b([GC][A-Z2-7]{55})\b\1/g, name));
}

export const TITLES: Record<Finding["violation"]["kind"], string> = {
  invariant: "invariant",
  panic: "panic in",
  over_limit: "over a limit in",
  handler_error: "error in handler",
  unexpected_outcome: "unexpected outcome of",
};

export const isWait = (step: StepReport): boolean => step.actor.strkey === "";

/** Undefined for less than an hour. */
export function roughDuration(seconds: number): string | undefined {
  const [unit, noun] = seconds >= DAY ? [DAY, "day"] : [HOUR, "hour"];
  return seconds >= HOUR ? counted(Math.round((seconds / unit) * 10) / 10, noun) : undefined;
}

export function describeGap({ ledgers, seconds }: StepReport["gap"]): string {
  if (ledgers === 0) return seconds === 0 ? "" : `+${seconds} s`;
  const duration = roughDuration(seconds) ?? (seconds === ledgers * 5 ? undefined : `${seconds} s`);
  return `+${counted(ledgers, "ledger")}${duration ? ` (${duration})` : ""}`;
}

/** Such as `alice deposit(amount: 1n)`. It is not yet printable. */
export function stepText(step: StepReport): string {
  const args = Object.entries(step.args_text).map(([name, value]) => `${name}: ${clipped(value)}`);
  return isWait(step) ? "wait" : `${step.actor.name} ${step.handler}(${args.join(", ")})`;
}

export function originOf({ found_in: found, replayed_from: file, log, shrinking }: Finding): string {
  if (file !== undefined) return `Replayed from ${file}.`;
  if (!found) return "It fails on the state that set-up left, before any step.";
  const history = `Found in case ${found.case} after ${counted(found.steps, "step")}`;
  if (log.steps.length === 0) return `${history}. It could not be replayed.`;
  const shrunk = `${history}, and shrunk to ${log.steps.length}.`;
  return shrinking.complete ? shrunk : `${shrunk} Shrinking stopped early, so there may be a simpler sequence.`;
}
