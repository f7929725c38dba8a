// What a word of a repro stands for, for hover and for going to its definition.
import { type Hover, type Location, MarkupKind, type Position } from "vscode-languageserver";
import type { Site } from "../../engine/protocol/editor.js";
import { declarationsOf } from "../../engine/repro/read-plan.js";
import type { Span, Text } from "../../engine/repro/syntax.js";
import type { ReproFile } from "../../engine/run/repro/repro-file.js";
import { counted, grouped, percentOf, printable, roughDuration } from "../../engine/wording/text.js";
import type { HandlerOutline, SuiteOutline } from "../discovery/outline.js";
import { normalPath, uriOf } from "../paths.js";
import type { Workspace } from "../workspace.js";
import { covers, partsOf, rangeOf } from "./spans.js";

interface ReproReference {
  readonly span: Span;
  readonly lines: readonly string[];
  readonly site?: Site;
}

const START = { line: 0, character: 0 };

function describeHandler({ name, actors, args }: HandlerOutline, { lastRun }: SuiteOutline): string[] {
  const counts = lastRun?.handlers.find((it) => it.name === name && it.calls > 0);
  return [
    `handler ${name}(${[...args().names, ...(args().isComplete ? [] : ["…"])].join(", ")})`,
    ...(actors.isComplete ? [`Actors: ${actors.names.join(", ")}`] : []),
    ...(counts
      ? [`Last run: ${counted(counts.calls, "call")}, ${percentOf(counts.successes, counts.calls)} succeeded`]
      : []),
  ];
}

function* inSuite({ repro }: ReproFile, suite: SuiteOutline): Generator<ReproReference> {
  const member = (span: Span, name: string): ReproReference[] =>
    suite.cast.filter((it) => it.name === name).map(({ kind, site }) => ({ span, site, lines: [`${kind} ${name}`] }));
  const handler = (span: Span, { text }: Text): ReproReference[] =>
    suite.handlers
      .filter(({ name }) => name === text)
      .map((it) => ({ span, site: it.site, lines: describeHandler(it, suite) }));
  if (repro.suite) {
    const contents = `${counted(suite.handlers.length, "handler")}, ${counted(suite.invariants.length, "invariant")}`;
    yield { span: repro.suite.name, site: suite.site, lines: [`suite ${suite.name}`, contents] };
  }
  for (const named of [...repro.found, ...repro.expected, ...repro.accepted.map(({ source }) => source)]) {
    const invariant = suite.invariants.find(({ name }) => name === named.text);
    if (invariant) yield { span: named, site: invariant.site, lines: [`${invariant.kind} ${invariant.name}`] };
    yield* handler(named, named);
  }
  for (const call of repro.lines.filter((line) => line.kind === "call")) {
    yield* member(call.actor, call.actor.text);
    for (const span of [call.handler, ...call.args.map(({ name }) => name)]) yield* handler(span, call.handler);
    for (const part of call.args.flatMap(({ value }) => partsOf(value))) {
      if (part.kind === "name") yield* member(part, part.name);
      else if (part.kind === "literal" && typeof part.value === "bigint")
        yield { span: part, lines: [grouped(part.value)] };
    }
  }
}

/** With no suite, a name stands for what a `setup` line of the file itself declares. */
function* inSetUp({ path, repro }: ReproFile): Generator<ReproReference> {
  const declarations = declarationsOf(repro);
  function* member(span: Span, name: string): Generator<ReproReference> {
    const line = declarations.get(name);
    if (!line) return;
    const kind = ["deploy", "adopt"].includes(line.verb.text) ? "contract" : line.verb.text;
    yield { span, site: { file: normalPath(path), range: rangeOf(line.subject) }, lines: [`${kind} ${name}`] };
  }
  for (const line of [...repro.setUp, ...repro.lines]) {
    if (line.kind === "wait") continue;
    const subject = line.kind === "call" ? line.actor : line.subject;
    yield* member(subject, subject.text);
    const fields = line.kind === "call" ? line.args : [...line.args, ...line.clauses];
    for (const part of fields.flatMap(({ value }) => partsOf(value))) {
      if (part.kind === "name") yield* member(part, part.name);
      else if (part.kind === "literal" && typeof part.value === "bigint")
        yield { span: part, lines: [grouped(part.value)] };
    }
  }
}

function* referencesIn(file: ReproFile, workspace: Workspace): Generator<ReproReference> {
  const { repro, target } = file;
  const suite = workspace.suiteOf(file);
  const site = { file: normalPath(target?.file ?? ""), range: { start: START, end: START } };
  if (repro.suite) yield { span: repro.suite.from, site, lines: [site.file] };
  for (const wait of [...repro.setUp, ...repro.lines].filter((line) => line.kind === "wait")) {
    const { ledgers, seconds } = wait.gap;
    const rough = roughDuration(seconds);
    yield {
      span: wait,
      lines: [`${counted(ledgers, "ledger")}, ${counted(seconds, "second")}${rough ? ` (${rough})` : ""}`],
    };
  }
  yield* suite ? inSuite(file, suite) : inSetUp(file);
}

function referenceAt(path: string, position: Position, workspace: Workspace): ReproReference | undefined {
  for (const it of referencesIn(workspace.repro(path), workspace)) if (covers(it.span, position)) return it;
  return undefined;
}

export function hover(path: string, position: Position, workspace: Workspace): Hover | undefined {
  const found = referenceAt(path, position, workspace);
  const value = found?.lines.map(printable).join("\n") ?? "";
  return found && { range: rangeOf(found.span), contents: { kind: MarkupKind.PlainText, value } };
}

export function definition(path: string, position: Position, workspace: Workspace): Location | undefined {
  const site = referenceAt(path, position, workspace)?.site;
  return site && { uri: uriOf(site.file), range: site.range };
}
