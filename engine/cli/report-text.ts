import { join as shellJoin } from "shlex";
import type { HandlerReport, Report } from "../protocol/report.js";
import { counted, grouped, namer, printable } from "../wording/text.js";
import { findingText, optimumText } from "./finding-text.js";
import { savedText } from "./replay-text.js";
import { type Colors, table } from "./text.js";

type Status = Report["outcome"]["status"] | "skipped";

function paint(status: Status, colors: Colors): string {
  return { held: colors.green, violated: colors.red, inconclusive: colors.yellow, skipped: colors.dim }[status](status);
}

export function headingText(start: Pick<Report, "suite" | "file" | "seed" | "settings">, colors: Colors): string {
  const { auth, ttl } = start.settings;
  const details = `${start.file}, seed ${start.seed}, ${auth} auth, ${ttl.name} TTLs`;
  return `${colors.bold(printable(start.suite))}  ${colors.dim(printable(details))}\n`;
}

function handlerRows({ name, calls, outcomes, refusals }: HandlerReport, show: (text: string) => string): string[][] {
  const share =
    calls > 0 ? `${Math.floor((outcomes.success / calls) * 100) || (outcomes.success > 0 ? "<1" : 0)}%` : "";
  const [first = ["", ""], ...rest] = refusals.map(({ reason, count }) => [grouped(count), show(reason)]);
  return [
    [show(name), grouped(calls), grouped(outcomes.success), share, ...first],
    ...rest.map((it) => ["", "", "", "", ...it]),
  ];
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

/** All that follows the findings. */
export function summaryText(report: Report, colors: Colors): string {
  const show = namer(report.addresses);
  const { outcome, findings, timing } = report;
  const handlers = report.handlers.flatMap((handler) => handlerRows(handler, show));
  const invariants = report.invariants.map(({ name, status, checks }) => [
    show(name),
    paint(status, colors),
    grouped(checks),
  ]);
  const effort = `${counted(report.cases_run, "case")}, ${counted(report.steps_run, "step")}`;
  const speed = `${timing.seconds.toFixed(1)} s, ${grouped(timing.steps_per_second)} steps/s on ${counted(timing.workers, "worker")}`;
  return [
    ...[...findings.filter((it) => it.replayed_from !== undefined), ...report.warnings].map((it) =>
      findingText(it, report.addresses, colors),
    ),
    ...report.optima.map((optimum) => optimumText(optimum, report.addresses, colors)),
    ...table(["handler", "calls", "succeeded", "", "did not", "why"], handlers, [1, 2, 3, 4], colors),
    ...measureLines(report, colors),
    ...table(["invariant", "status", "checks"], invariants, [2], colors),
    ...report.doubts.map(({ message }) => `${colors.yellow("!")} ${show(message)}`),
    ...(report.doubts.length > 0 ? [""] : []),
    `${colors.bold(paint(outcome.status, colors))}: ${findings.length > 0 ? `${counted(findings.length, "finding")} in ` : ""}${effort} ${colors.dim(`(${speed})`)}`,
    `Repeat with: ${printable(shellJoin(report.repeat))}`,
  ].join("\n");
}

export function reportText(report: Report, colors: Colors): string {
  const findings = report.findings
    .filter((it) => it.replayed_from === undefined)
    .map((finding) => findingText(finding, report.addresses, colors));
  const saved = report.replays.map((replay) => savedText(replay, colors));
  return [headingText(report, colors), ...saved, ...findings, summaryText(report, colors)].join("\n");
}

/** The last line of a run of several suites. */
export function totalsText(reports: readonly Report[], colors: Colors): string {
  const totals = (["violated", "inconclusive", "held"] as const).flatMap((status) => {
    const count = reports.filter((report) => report.outcome.status === status).length;
    return count > 0 ? [`${count} ${paint(status, colors)}`] : [];
  });
  return `\n${counted(reports.length, "suite")}: ${totals.join(", ")}`;
}
