import type { HandlerReport, Report } from "../protocol/report.js";
import { commandLine } from "../wording/command-line.js";
import { doubtLines, doubtText } from "../wording/doubts.js";
import {
  FAILS_ON_WARNINGS,
  failsOnWarnings,
  hasAccepted,
  invariantStanding,
  type RunStanding,
  standingOf,
  STANDINGS,
  warningsOf,
} from "../wording/standing.js";
import { counted, effortOf, grouped, namer, originText, percentOf, printable } from "../wording/text.js";
import { refusalRows } from "../wording/traps.js";
import { coverageLines } from "./coverage-text.js";
import { acceptedText, findingLine, findingText, isPrintedLast, optimumText } from "./finding-text.js";
import { savedText } from "./replay-text.js";
import { type Colors, table } from "./text.js";
import { profileLines } from "./profile-text.js";
import { settingsInWords } from "../wording/chain-terms.js";

type Status = RunStanding | "skipped";

const BARE_CAVEAT =
  "These checks do not know what the contract is for. `squall init` writes a suite in which you can say so.";

function paint(status: Status, colors: Colors): string {
  const paints = {
    held: colors.green,
    "held with warnings": colors.yellow,
    violated: colors.red,
    error: colors.red,
    inconclusive: colors.yellow,
    skipped: colors.dim,
  };
  return paints[status](status);
}

function doubtsText({ doubts, addresses }: Report, colors: Colors): string[] {
  const show = namer(addresses);
  const lines = doubtLines(doubts).map((it) => `${colors.yellow("!")} ${show(doubtText(it))}`);
  return lines.length > 0 ? [...lines, ""] : [];
}

export function headingText(
  start: Pick<Report, "chain" | "suite" | "file" | "seed" | "settings" | "checks_only" | "notes" | "addresses">,
  colors: Colors,
): string {
  const settings = settingsInWords(start);
  const details = [start.file, `seed ${start.seed}`, ...settings].join(", ");
  const show = namer(start.addresses);
  const notes = (start.notes ?? []).flatMap(({ title, columns, rows }) => {
    const cells = rows.map((row) => row.map(show));
    return [show(title), ...(rows.length > 0 ? table(columns.map(show), cells, [], colors) : [""])];
  });
  return [`${colors.bold(printable(start.suite))}  ${colors.dim(printable(details))}`, "", ...notes].join("\n");
}

function handlerRows(handler: HandlerReport, show: (text: string) => string): string[][] {
  const { name, calls, outcomes } = handler;
  const share = calls > 0 ? percentOf(outcomes.success, calls) : "";
  const [first = ["", ""], ...rest] = refusalRows(handler).map(({ text, count }) => [grouped(count), show(text)]);
  return [
    [show(name), grouped(calls), grouped(outcomes.success), share, ...first],
    ...rest.map((it) => ["", "", "", "", ...it]),
  ];
}

/** A refusal for the wrong reason meets "refused" too, so the reader must see which it was. */
function expectationLines({ handlers }: Report, show: (text: string) => string, colors: Colors): string[] {
  const rows = handlers.flatMap(({ name, expect = "", met_by = [] }) =>
    met_by.map(({ call, count, example }, index) => [
      ...(index === 0 ? [show(name), show(expect)] : ["", ""]),
      show(call),
      grouped(count),
      show(example),
    ]),
  );
  return table(["handler", "expects", "met by", "times", "why"], rows, [3], colors);
}

export function measureLines({ handlers }: Report, colors: Colors): string[] {
  const rows = handlers.flatMap(({ name: handler, measures }) =>
    measures.map(({ name, median, worst }, index) => [
      index === 0 ? printable(handler) : "",
      printable(name),
      grouped(median),
      grouped(worst),
    ]),
  );
  return table(["handler", "measure", "median", "worst"], rows, [2, 3], colors);
}

function milestoneLines({ sometimes = [] }: Report, colors: Colors): string[] {
  const rows = sometimes.map(({ name, times }) => [
    printable(name),
    times > 0 ? colors.green("met") : colors.yellow("never met"),
    grouped(times),
  ]);
  return table(["sometimes", "status", "steps"], rows, [2], colors);
}

function originLines({ setup, chain }: Report, colors: Colors): string[] {
  return (setup.origins ?? []).flatMap((origin) => [
    colors.dim(printable(originText(origin, chain))),
    ...origin.notes.map((note) => `${colors.yellow("!")} ${printable(note)}`),
    "",
  ]);
}

function shardLines({ merged }: Report, colors: Colors): string[] {
  const rows = (merged?.shards ?? []).map(({ index, status, seed, cases_run, steps_run }) => [
    `${index}/${merged?.of}`,
    paint(status, colors),
    String(seed),
    grouped(cases_run),
    grouped(steps_run),
  ]);
  return table(["shard", "status", "seed", "cases", "steps"], rows, [2, 3, 4], colors);
}

/** The optional handlers that never succeeded. A missing signature is common, and seldom the whole reason. */
function idleLines({ handlers, setup, doubts }: Report, show: (text: string) => string): string[] {
  const isDoubted = ({ name }: HandlerReport): boolean =>
    doubts.some(({ kind, source }) => kind === "handler_never_succeeded" && source === name);
  const idle = handlers.filter(
    (it) => it.optional && it.expect === undefined && it.outcomes.success === 0 && !isDoubted(it),
  );
  return idle.map(({ name, refusals }) => {
    const reasons = refusals.slice(0, 3).map(({ reason }) => reason);
    const wasCalled = setup.actions.some((action) => action.kind === "call" && action.call.function === name);
    return show(`  ${name}${wasCalled ? ", after set-up" : ""}: ${reasons.join(", ") || "never ran"}`);
  });
}

/** All that follows the findings. */
export function summaryText(report: Report, colors: Colors, verbose = false): string {
  const show = namer(report.addresses);
  const { outcome, findings, accepted = [], timing } = report;
  const handlers = report.handlers.flatMap((handler) => handlerRows(handler, show));
  const rowsOf = (kind: "check" | undefined): string[][] =>
    report.invariants
      .filter((it) => it.kind === kind)
      .map((it) => [
        show(it.name),
        paint(invariantStanding(it, report), colors),
        grouped(it.checks),
        colors.dim(show(it.why_skipped ?? (hasAccepted(it, report) ? "but for what is accepted" : ""))),
      ]);
  const untried = idleLines(report, show);
  const isBare = /\.wasm$/i.test(report.file) && report.pack === undefined;
  const warned = warningsOf(report).length;
  const found = [
    findings.length > 0 && counted(findings.length, "finding"),
    warned > 0 && counted(warned, "warning"),
    accepted.length > 0 && counted(accepted.length, "accepted finding"),
  ].filter(Boolean);
  const effort = effortOf(report).join(", ");
  const rate = `, ${grouped(timing.steps_per_second)} steps/s on ${counted(timing.workers, "worker")}`;
  // Only Soroban has two sandboxes to tell apart.
  const sandbox = timing.sandbox && report.chain === undefined ? `, ${timing.sandbox} sandbox` : "";
  const speed = `${timing.seconds.toFixed(1)} s${report.checks_only ? "" : rate}${sandbox}`;
  return [
    ...[...findings.filter(isPrintedLast), ...report.warnings].map((it) => findingText(it, report, colors, verbose)),
    ...accepted.map((it) => acceptedText(it, report, colors)),
    ...report.optima.map((optimum) => optimumText(optimum, report, colors)),
    ...table(["handler", "calls", "succeeded", "", "did not", "why"], handlers, [1, 2, 3, 4], colors),
    ...expectationLines(report, show, colors),
    ...measureLines(report, colors),
    ...coverageLines(report, colors),
    ...table(["invariant", "status", "checks", ""], rowsOf(undefined), [2], colors),
    ...milestoneLines(report, colors),
    ...table(["check", "status", "tried", ""], rowsOf("check"), [2], colors),
    ...(untried.length > 0
      ? [`${colors.yellow("!")} These never succeeded, so the run says nothing of them:`, ...untried, ""]
      : []),
    ...profileLines(report, colors),
    ...originLines(report, colors),
    ...shardLines(report, colors),
    ...doubtsText(report, colors),
    ...(failsOnWarnings(report) ? [`${colors.yellow("!")} ${FAILS_ON_WARNINGS}`, ""] : []),
    ...(isBare && outcome.status === "held" ? [colors.dim(BARE_CAVEAT), ""] : []),
    `${colors.bold(paint(standingOf(report), colors))}: ${found.length > 0 ? `${found.join(found.length > 2 ? ", " : " and ")} in ` : ""}${effort} ${colors.dim(`(${speed})`)}`,
    `Repeat with: ${printable(commandLine(report.repeat))}`,
  ].join("\n");
}

function notRunText(report: Report, colors: Colors): string {
  const { suite, file } = report;
  const heading = `${colors.bold(printable(suite))}  ${colors.dim(printable(file === suite ? "" : file))}`;
  const verdict = `${colors.bold(paint(standingOf(report), colors))}: there is no result`;
  return [heading.trimEnd(), "", ...doubtsText(report, colors), verdict].join("\n");
}

export function reportText(report: Report, colors: Colors, verbose = false): string {
  if (report.not_run) return notRunText(report, colors);
  const findings = report.findings
    .filter((it) => !isPrintedLast(it))
    .map((finding) => findingText(finding, report, colors, verbose));
  const saved = report.replays.map((replay) => savedText(replay, colors));
  return [headingText(report, colors), ...saved, ...findings, summaryText(report, colors, verbose)].join("\n");
}

/** The end of a run of several suites, whose first findings have scrolled away. */
export function totalsText(reports: readonly Report[], colors: Colors): string {
  const totals = STANDINGS.flatMap((status) => {
    const count = reports.filter((report) => standingOf(report) === status).length;
    return count > 0 ? [`${count} ${paint(status, colors)}`] : [];
  });
  const findings = reports.flatMap((report) =>
    report.findings.map((finding) => `${findingLine(finding, report, colors)}  ${colors.dim(printable(report.suite))}`),
  );
  return ["", ...findings, `${counted(reports.length, "suite")}: ${totals.join(", ")}`].join("\n");
}
