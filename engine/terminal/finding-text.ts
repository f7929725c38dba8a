import type { Finding, Optimum, StepReport } from "../protocol/report.js";
import { evidenceLine } from "../wording/evidence.js";
import {
  clipped,
  describeGap,
  grouped,
  isWait,
  namer,
  originOf,
  place,
  printable,
  type ReportTerms,
  titleOf,
} from "../wording/text.js";
import { type Colors, columns, indent } from "./text.js";

const MOST_READS = 40;

function describeOutcome(step: StepReport, show: (text: string) => string, colors: Colors): string {
  const { kind, error } = step.outcome;
  if (kind === "success") return colors.green(kind) + (step.return_text ? ` → ${clipped(show(step.return_text))}` : "");
  const refused = kind === "contract_error" || kind === "unauthorized" || kind === "no_call";
  return (
    (refused ? colors.yellow : colors.red)(kind) +
    (error && (kind === "contract_error" || error.code !== null) ? ` ${show(error.name)}` : "")
  );
}

export function stepLines(
  finding: Pick<Finding, "log"> & Partial<Pick<Finding, "failing_step">>,
  terms: ReportTerms,
  colors: Colors,
): string[] {
  const show = namer(terms.addresses);
  const rows = finding.log.steps.map((step) => {
    const args = Object.entries(step.args_text).map(([name, value]) => `${show(name)}: ${clipped(show(value))}`);
    return [
      step.index === finding.failing_step ? colors.red(`> ${step.index}`) : String(step.index),
      colors.cyan(show(step.actor.name)),
      isWait(step) ? "wait" : `${colors.bold(show(step.handler))}(${args.join(", ")})`,
      describeGap(step.gap, terms.chain),
      isWait(step) ? "" : describeOutcome(step, show, colors),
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

function evidenceLines({ evidence = [] }: Finding, show: (text: string) => string): string[] {
  const rows = evidence.slice(-MOST_READS).map((it) => evidenceLine(it).map((text) => clipped(show(text))));
  const more = evidence.length > MOST_READS ? [`after ${evidence.length - MOST_READS} more, which --json has`] : [];
  return evidence.length > 0 ? ["Evidence:", ...indent([...more, ...columns(rows)])] : [];
}

export function findingText(finding: Finding, terms: ReportTerms, colors: Colors): string {
  const show = namer(terms.addresses);
  const { source, subject, warning, message } = finding.violation;
  const name = `"${show(source)}"${subject === undefined ? "" : `${finding.evidence ? "," : " in"} ${show(subject)}`}`;
  const title = warning
    ? colors.yellow(colors.bold(`! warning from ${name}`))
    : colors.red(colors.bold(`✗ ${titleOf(finding)} ${name}`));
  if (finding.same_as !== undefined) return `${title}  ${colors.dim(printable(`as in ${finding.same_as}`))}\n`;
  const body = [
    ...message.split("\n").map(show),
    ...(finding.rests_on === undefined ? [] : `Source: ${finding.rests_on}`.split("\n").map(printable)),
    "",
    ...[show(originOf(finding)).replace(/\.$/, finding.log.steps.length > 0 ? ":" : ".")].filter(Boolean),
    ...evidenceLines(finding, show),
    ...indent(stepLines(finding, terms, colors)),
    ...readLines(finding, show, colors),
  ];
  return [`${title}  ${colors.dim(place(finding.location))}`.trimEnd(), ...indent(body), ""].join("\n");
}

export function optimumText(optimum: Optimum, terms: ReportTerms, colors: Colors): string {
  const show = namer(terms.addresses);
  const value = /^-?\d+$/.test(String(optimum.value))
    ? grouped(BigInt(String(optimum.value)))
    : show(String(optimum.value));
  const title = colors.bold(`▲ the greatest "${show(optimum.name)}" that was found: ${value}`);
  return [
    `${title}  ${colors.dim(place(optimum.location))}`.trimEnd(),
    ...indent(indent(stepLines(optimum, terms, colors))),
    "",
  ].join("\n");
}
