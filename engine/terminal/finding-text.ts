import type { Finding, Optimum, ReadReport, StepReport } from "../protocol/report.js";
import { evidenceLine } from "../wording/evidence.js";
import { type ExploitStep, flowsText, replacedText, wholeExploitOf } from "../wording/exploit-steps.js";
import { acceptanceText, impactSentences } from "../wording/impact.js";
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
import { callTreeLines, printLine, stepTreeLines, trapLines } from "./call-tree-text.js";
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

function stepRow(step: StepReport, failing: number | null | undefined, terms: ReportTerms, colors: Colors): string[] {
  const show = namer(terms.addresses);
  const args = Object.entries(step.args_text).map(([name, value]) => `${show(name)}: ${clipped(show(value))}`);
  return [
    step.index === failing ? colors.red(`> ${step.index}`) : String(step.index),
    colors.cyan(show(step.actor.name)),
    isWait(step) ? "wait" : `${colors.bold(show(step.handler))}(${args.join(", ")})`,
    describeGap(step.gap, terms.chain),
    isWait(step) ? "" : describeOutcome(step, show, colors),
    colors.dim(place(step.location)),
  ];
}

function exploitRow(step: ExploitStep, show: (text: string) => string, colors: Colors): string[] {
  const paint = step.isRefused ? colors.yellow : colors.green;
  return [
    String(step.index),
    colors.cyan(show(step.actor)),
    show(step.text),
    "",
    step.result && paint(show(step.result)),
  ];
}

/** A finding's steps, and then those of its exploit. */
export function stepLines(
  finding: Pick<Finding, "log"> & Partial<Pick<Finding, "failing_step" | "exploits">>,
  terms: ReportTerms,
  colors: Colors,
  verbose = false,
): string[] {
  const show = namer(terms.addresses);
  const pen = { show, colors };
  const exploit = wholeExploitOf(finding, terms.chain);
  const lead = exploit?.lead ?? finding.log.steps;
  const rest = exploit?.steps ?? [];
  const rows = columns(
    [
      ...lead.map((step) => stepRow(step, finding.failing_step, terms, colors)),
      ...rest.filter(({ index }) => index !== undefined).map((step) => exploitRow(step, show, colors)),
    ],
    [0],
  );
  const remark = (text: string): string[] => (text === "" ? [] : [`       ${colors.dim(show(text))}`]);
  const treeOf = (step: StepReport): string[] => (verbose ? indent(indent(stepTreeLines(step, pen))) : []);
  const replaced = exploit?.replaced;
  return [
    ...(verbose ? (finding.log.prints ?? []).map((text) => printLine(text, pen)) : []),
    ...lead.flatMap((step, at) => [rows[at] ?? "", ...treeOf(step)]),
    ...remark(flowsText(exploit?.movedByLead ?? [])),
    ...rest.flatMap(({ index, text, moved }) =>
      index === undefined ? remark(text) : [rows[index] ?? "", ...remark(flowsText(moved))],
    ),
    ...(replaced ? [colors.dim(show(replacedText(replaced))), ...treeOf(replaced)] : []),
  ];
}

/** The place in the contract's source: that of its trap, or else that of the function. */
function sourceLines(finding: Finding, show: (text: string) => string, colors: Colors): string[] {
  const { trap, function: called } = finding;
  if (trap) return trapLines(trap, { show, colors });
  return called ? [`in ${show(`${called.contract}.${called.name}`)}, at ${place(called.location)}`] : [];
}

function readLines({ reads }: Finding, show: (text: string) => string, colors: Colors, verbose: boolean): string[] {
  if (reads.length === 0) return [];
  const rows = reads.slice(0, MOST_READS).map(({ text, result, before, call }) => {
    const failed = call !== undefined && call.outcome.kind !== "success";
    return [before ? colors.dim("before") : "", clipped(show(text)), `${failed ? "!" : "="} ${clipped(show(result))}`];
  });
  const more = reads.length > MOST_READS ? [`and ${reads.length - MOST_READS} more, which --json has`] : [];
  // Only a probe's calls have trees.
  const treeOf = ({ call }: ReadReport): string[] =>
    verbose && call?.tree.length ? indent(callTreeLines(call, { show, colors })) : [];
  const lines = columns(rows).flatMap((line, at) => [line, ...treeOf(reads[at] as ReadReport)]);
  return ["", "The invariant read:", ...indent([...lines, ...more])];
}

function evidenceLines({ evidence = [] }: Finding, show: (text: string) => string): string[] {
  const rows = evidence.slice(-MOST_READS).map((it) => evidenceLine(it).map((text) => clipped(show(text))));
  const more = evidence.length > MOST_READS ? [`after ${evidence.length - MOST_READS} more, which --json has`] : [];
  return evidence.length > 0 ? ["Evidence:", ...indent([...more, ...columns(rows)])] : [];
}

function nameText({ violation: { source, subject }, evidence }: Finding, show: (text: string) => string): string {
  return `"${show(source)}"${subject === undefined ? "" : `${evidence ? "," : " in"} ${show(subject)}`}`;
}

function sameCauseLines({ same_cause: others = [] }: Finding, show: (text: string) => string): string[] {
  const lines = others.map((it) => `${nameText(it, show)}: ${show(it.violation.message.split("\n")[0] ?? "")}`);
  return others.length > 0 ? ["", "The same cause also breaks:", ...indent(lines)] : [];
}

/** A ready-made check's finding is printed when the search ends, once its rank and its like are known. */
export const isPrintedLast = ({ exploits, replayed_from: file }: Finding): boolean =>
  exploits !== undefined || file !== undefined;

/** What is printed as soon as a finding is made. */
export function foundText(finding: Finding, terms: ReportTerms, colors: Colors, verbose = false): string {
  if (!isPrintedLast(finding)) return findingText(finding, terms, colors, verbose);
  return colors.dim(
    `Found a violation of ${nameText(finding, namer(terms.addresses))}. It is shown when the search ends.\n`,
  );
}

/** One line, for a list at the end of a long output. */
export const findingLine = (finding: Finding, terms: ReportTerms, colors: Colors): string =>
  colors.red(`✗ ${nameText(finding, namer(terms.addresses))}`);

export function acceptedText(finding: Finding, terms: ReportTerms, colors: Colors): string {
  const show = namer(terms.addresses);
  const title = colors.bold(`○ accepted: ${nameText(finding, show)}`);
  const lines = [finding.violation.message.split("\n")[0] ?? "", acceptanceText(finding)].map(show);
  return [`${title}  ${colors.dim(printable(finding.replayed_from ?? ""))}`, ...indent(lines), ""].join("\n");
}

export function findingText(finding: Finding, terms: ReportTerms, colors: Colors, verbose = false): string {
  const show = namer(terms.addresses);
  const { warning, message } = finding.violation;
  const name = nameText(finding, show);
  const title = warning
    ? colors.yellow(colors.bold(`! warning from ${name}`))
    : colors.red(colors.bold(`✗ ${titleOf(finding)} ${name}`));
  if (finding.same_as !== undefined) return `${title}  ${colors.dim(printable(`as in ${finding.same_as}`))}\n`;
  const body = [
    ...message.split("\n").map(show),
    ...sourceLines(finding, show, colors),
    ...(finding.rests_on === undefined ? [] : `Source: ${finding.rests_on}`.split("\n").map(printable)),
    "",
    ...[show(originOf(finding)).replace(/\.$/, finding.log.steps.length > 0 ? ":" : ".")].filter(Boolean),
    ...evidenceLines(finding, show),
    ...indent(stepLines(finding, terms, colors, verbose)),
    ...(finding.impact ? ["", ...impactSentences(finding).map(show)] : []),
    ...sameCauseLines(finding, show),
    ...readLines(finding, show, colors, verbose),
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
