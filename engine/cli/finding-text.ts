import type { Finding, Optimum, Report, StepReport } from "../protocol/report.js";
import { type Colors, columns, counted, grouped, indent, place, printable } from "./text.js";

const HOUR = 3600;
const DAY = 24 * HOUR;
const LONGEST_VALUE = 200;
const MOST_READS = 40;

const TITLES: Record<Finding["violation"]["kind"], string> = {
  invariant: "invariant",
  panic: "panic in",
  over_limit: "over a limit in",
  handler_error: "error in handler",
  unexpected_outcome: "unexpected outcome of",
};

/** Text from a suite or a contract, with addresses as the names that the suite gave them. */
export function namer(addresses: Report["addresses"]): (text: string) => string {
  const name = (match: string, _quote: string, strkey: string): string => addresses[strkey] ?? match;
  return (text) => printable(text.replace(/(["']?)\b([GC][A-Z2-7]{55})\b\1/g, name));
}

const clipped = (text: string): string => (text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text);

export function describeGap({ ledgers, seconds }: StepReport["gap"]): string {
  if (ledgers === 0) return seconds === 0 ? "" : `+${seconds} s`;
  const [unit, noun] = seconds >= DAY ? [DAY, "day"] : [HOUR, "hour"];
  const long = seconds >= HOUR ? counted(Math.round((seconds / unit) * 10) / 10, noun) : undefined;
  const duration = long ?? (seconds === ledgers * 5 ? undefined : `${seconds} s`);
  return `+${counted(ledgers, "ledger")}${duration ? ` (${duration})` : ""}`;
}

function describeOutcome(step: StepReport, show: (text: string) => string, colors: Colors): string {
  const { kind, error } = step.outcome;
  if (kind === "success") return colors.green(kind) + (step.return_text ? ` → ${clipped(show(step.return_text))}` : "");
  const refused = kind === "contract_error" || kind === "unauthorized" || kind === "no_call";
  return (
    (refused ? colors.yellow : colors.red)(kind) +
    (error && (kind === "contract_error" || error.code !== null) ? ` ${show(error.name)}` : "")
  );
}

function stepLines(
  finding: Pick<Finding, "log"> & Partial<Finding>,
  show: (text: string) => string,
  colors: Colors,
): string[] {
  const rows = finding.log.steps.map((step) => {
    const args = Object.entries(step.args_text).map(([name, value]) => `${show(name)}: ${clipped(show(value))}`);
    const isWait = step.actor.strkey === "";
    return [
      step.index === finding.failing_step ? colors.red(`> ${step.index}`) : String(step.index),
      colors.cyan(show(step.actor.name)),
      isWait ? "wait" : `${colors.bold(show(step.handler))}(${args.join(", ")})`,
      describeGap(step.gap),
      isWait ? "" : describeOutcome(step, show, colors),
      colors.dim(place(step.location)),
    ];
  });
  return columns(rows, [0]);
}

function readLines({ reads }: Finding, show: (text: string) => string, colors: Colors): string[] {
  if (reads.length === 0) return [];
  const rows = reads.slice(0, MOST_READS).map(({ text, result, before, call }) => {
    const failed = call !== undefined && call.outcome.kind !== "success";
    return [before ? colors.dim("before") : "", clipped(show(text)), `${failed ? "!" : "="} ${clipped(show(result))}`];
  });
  const more = reads.length > MOST_READS ? [`and ${reads.length - MOST_READS} more, which --json has`] : [];
  return ["", "The invariant read:", ...indent([...columns(rows), ...more])];
}

function origin({ found_in: found, log, shrinking }: Finding): string {
  if (!found) return "It fails on the state that set-up left, before any step.";
  const history = `Found in case ${found.case} after ${counted(found.steps, "step")}`;
  if (log.steps.length === 0) return `${history}. It could not be replayed.`;
  const shrunk = `${history}, and shrunk to ${log.steps.length}`;
  return shrinking.complete ? `${shrunk}:` : `${shrunk}. Shrinking stopped early, so there may be a simpler sequence:`;
}

export function findingText(finding: Finding, addresses: Report["addresses"], colors: Colors): string {
  const show = namer(addresses);
  const { kind, source, message } = finding.violation;
  const title = colors.red(colors.bold(`✗ ${TITLES[kind]} "${show(source)}"`));
  const body = [
    ...message.split("\n").map(show),
    ...(finding.rests_on === undefined ? [] : `Source: ${finding.rests_on}`.split("\n").map(printable)),
    "",
    origin(finding),
    ...indent(stepLines(finding, show, colors)),
    ...readLines(finding, show, colors),
  ];
  return [`${title}  ${colors.dim(place(finding.location))}`.trimEnd(), ...indent(body), ""].join("\n");
}

export function optimumText(optimum: Optimum, addresses: Report["addresses"], colors: Colors): string {
  const show = namer(addresses);
  const value = /^-?\d+$/.test(String(optimum.value))
    ? grouped(BigInt(String(optimum.value)))
    : show(String(optimum.value));
  const title = colors.bold(`▲ the greatest "${show(optimum.name)}" that was found: ${value}`);
  return [
    `${title}  ${colors.dim(place(optimum.location))}`.trimEnd(),
    ...indent(indent(stepLines(optimum, show, colors))),
    "",
  ].join("\n");
}
