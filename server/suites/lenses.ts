import type { CodeLens } from "vscode-languageserver";
import type { Range, Site, SuiteSummary, TestSelection } from "../../engine/protocol/editor.js";
import { counted, percentOf, printable } from "../../engine/wording/text.js";
import type { FileOutline } from "../discovery/outline.js";
import { lens } from "../lens.js";

type Counts = SuiteSummary["handlers"][number];

/** A helper's line may serve several suites, and a pack's several invariants. Each line gets one set of lenses. */
function byLine<T>(file: string, all: readonly (readonly [Site, T])[]): { range: Range; items: T[] }[] {
  const lines = new Map<number, { range: Range; items: T[] }>();
  for (const [{ range }, item] of all.filter(([site]) => site.file === file)) {
    const group = lines.get(range.start.line) ?? { range: { start: range.start, end: range.start }, items: [] };
    lines.set(range.start.line, group);
    group.items.push(item);
  }
  return [...lines.values()];
}

function countsText(handlers: readonly Counts[]): string {
  const sum = (part: "calls" | "successes"): number => handlers.reduce((total, it) => total + it[part], 0);
  const calls = sum("calls");
  const names = new Set(handlers.map(({ name }) => name));
  const expect = names.size === 1 ? handlers[0]?.expect : undefined;
  const subject = names.size > 1 ? `${counted(names.size, "handler")}: ` : "";
  if (calls === 0) return `${subject}never ran`;
  const remark = expect === undefined || expect === "success" ? "" : ` (expects ${printable(expect)})`;
  return `${subject}${counted(calls, "call")}, ${percentOf(sum("successes"), calls)} succeeded${remark}`;
}

export function suiteLenses(path: string, outlines: readonly FileOutline[]): CodeLens[] {
  const suites = outlines.flatMap(({ file, suites }) => suites.map((suite) => ({ file, suite })));
  const targets = suites.flatMap(({ file, suite }): [Site, TestSelection][] => [
    [suite.site, { file, suite: suite.name }],
    ...suite.invariants.map(({ site, name }): [Site, TestSelection] => [
      site,
      { file, suite: suite.name, invariant: name },
    ]),
  ]);
  // Suites that only a run can name still need a way to that run.
  const top = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
  if (outlines.some((it) => it.file === path && it.suites.length === 0 && !it.isComplete && !it.syntaxError))
    targets.push([{ file: path, range: top }, { file: path }]);
  const scorable = suites
    .filter(({ suite }) => suite.chain !== "evm")
    .map(({ file, suite }) => [suite.site, { file, suite: suite.name }] as const);
  const counts = suites.flatMap(({ suite: { handlers, lastRun } }) =>
    handlers.flatMap(({ name, site }) =>
      (lastRun?.handlers ?? []).filter((it) => it.name === name).map((it) => [site, it] as const),
    ),
  );
  const warnings = suites.flatMap(({ suite: { site, lastRun } }) =>
    (lastRun?.violations ?? []).filter(({ warning }) => warning).map((it) => [site, it] as const),
  );
  return [
    ...byLine(path, targets).flatMap(({ range, items }) => [
      lens(range, "$(play) Fuzz", "squall.fuzz", items),
      lens(range, "Replay seed", "squall.replaySeed", items),
    ]),
    ...byLine(path, scorable).map(({ range, items }) => lens(range, "Test this suite", "squall.mutate", items)),
    ...byLine(path, warnings).map(({ range, items }) =>
      lens(range, `$(warning) ${counted(items.length, "warning")} in the last run`, "squall.showPanel"),
    ),
    ...byLine(path, counts).map(({ range, items }) => ({ range, command: { title: countsText(items), command: "" } })),
  ];
}
