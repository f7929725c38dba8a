// A name is wrong only where the suite's text shows all that there are. The rest is left to a replay.
import { existsSync } from "node:fs";
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import { suggest } from "../../engine/core/validate.js";
import type { Range, ReplaySummary } from "../../engine/protocol/editor.js";
import { problemAt } from "../../engine/repro/cursor.js";
import { MOST_PROBLEMS } from "../../engine/repro/parse.js";
import type { CallNode, Problem, Text } from "../../engine/repro/syntax.js";
import type { ReproFile } from "../../engine/run/repro/repro-file.js";
import { printable } from "../../engine/wording/text.js";
import { lineRange, linesOf } from "../anchor.js";
import type { Names, SuiteOutline } from "../discovery/outline.js";
import { normalPath } from "../paths.js";
import type { Workspace } from "../workspace.js";
import { currentReplay } from "./hints.js";
import { partsOf, positionOf, rangeOf } from "./spans.js";

interface Remark {
  readonly range: Range;
  readonly message: string;
}

function unless({ names, isComplete }: Names, named: Text, lack: string): Problem[] {
  if (!isComplete || names.includes(named.text)) return [];
  return [problemAt(named, `${lack} "${named.text}". ${suggest(named.text, names)}`)];
}

const namesOf = (all: readonly { name: string }[], isComplete: boolean): Names => ({
  names: all.map(({ name }) => name),
  isComplete,
});

/** A name with an address is of a contract that a step made, and so is in no suite. */
function checkNames({ args }: CallNode, { cast, hasWholeCast }: SuiteOutline): Problem[] {
  const names = namesOf(cast, hasWholeCast);
  return args
    .flatMap(({ value }) => partsOf(value))
    .flatMap((part) =>
      part.kind === "name" && part.address === undefined
        ? unless(names, { ...part, text: part.name }, "the suite has no actor or contract")
        : [],
    );
}

function checkCall(call: CallNode, { handlers, hasAllHandlers, mocks }: SuiteOutline): Problem[] {
  const [handler, ...others] = handlers.filter(({ name }) => name === call.handler.text);
  const isComplete = hasAllHandlers && !mocks.some((mock) => call.handler.text.startsWith(`${mock}.`));
  if (!handler) return unless(namesOf(handlers, isComplete), call.handler, "the suite has no handler");
  // Two branches of the suite may each declare it.
  if (others.length > 0) return [];
  const label = `handler "${handler.name}"`;
  const args = handler.args();
  const unknown = call.args.flatMap(({ name }) => unless(args, name, `${label} has no argument`));
  const missing = args.names.filter((wanted) => !call.args.some(({ name }) => name.text === wanted));
  const lacks = args.isComplete && unknown.length === 0 && missing.length > 0;
  return [
    ...unless(handler.actors, call.actor, `${label} has no actor`),
    ...unknown,
    ...(lacks ? [problemAt(call.handler, `${label} also takes ${missing.map((it) => `"${it}"`).join(", ")}`)] : []),
  ];
}

function againstSuite(file: ReproFile, workspace: Workspace): Problem[] {
  const { repro, target } = file;
  if (!repro.suite || !target) return [];
  if (!existsSync(target.file)) return [problemAt(repro.suite.from, `there is no ${repro.suite.from.text}`)];
  if (target.kind !== "suite") return [];
  const { suites, isComplete } = workspace.outline(normalPath(target.file));
  const suite = workspace.suiteOf(file);
  if (!suite)
    return unless(namesOf(suites, isComplete && suites.length > 0), repro.suite.name, "that file has no suite");
  const sources = namesOf([...suite.invariants, ...suite.handlers], suite.isComplete);
  return [
    ...repro.lines.flatMap((line) =>
      line.kind === "call" ? [...checkCall(line, suite), ...checkNames(line, suite)] : [],
    ),
    ...[...repro.found, ...repro.expected, ...repro.accepted.map(({ source }) => source)].flatMap((it) =>
      unless(sources, it, "the suite has no invariant or handler"),
    ),
  ];
}

export function reproDiagnostics(path: string, workspace: Workspace): Diagnostic[] {
  const file = workspace.repro(path);
  const source = workspace.sources.text(path);
  if (source === undefined) return [];
  const seen = [...file.problems, ...againstSuite(file, workspace)].map((it) => ({
    range: rangeOf(it),
    message: it.message,
  }));
  const { problems = [], unconfirmed } = currentReplay(path, workspace) ?? {};
  const ofReplay = (it: ReplaySummary["problems"][number]): Remark => ({
    range: { start: positionOf(it), end: lineRange(linesOf(source), it.line - 1).end },
    message: `In the last replay: ${it.message}`,
  });
  const replayed = problems.filter(({ line }) => !seen.some(({ range }) => range.start.line === line - 1));
  const shown = (severity: DiagnosticSeverity, { range, message }: Remark): Diagnostic => ({
    range,
    message: printable(message),
    severity,
    source: "Squall",
  });
  return [
    ...[...seen, ...replayed.map(ofReplay)].slice(0, MOST_PROBLEMS).map((it) => shown(DiagnosticSeverity.Error, it)),
    ...(unconfirmed ? [shown(DiagnosticSeverity.Warning, ofReplay(unconfirmed))] : []),
  ];
}
