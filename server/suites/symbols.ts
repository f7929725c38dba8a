import { type DocumentSymbol, SymbolKind, type WorkspaceSymbol } from "vscode-languageserver";
import type { Range } from "../../engine/protocol/editor.js";
import { printable } from "../../engine/wording/text.js";
import type { Declaration, FileOutline, SuiteOutline } from "../discovery/outline.js";
import { uriOf } from "../paths.js";

const KINDS: Partial<Record<Declaration["kind"], SymbolKind>> = {
  suite: SymbolKind.Module,
  handler: SymbolKind.Method,
  invariant: SymbolKind.Boolean,
  check: SymbolKind.Boolean,
};

const partsOf = (suite: SuiteOutline): Declaration[] => [...suite.handlers, ...suite.invariants, ...suite.gauges];

const labelOf = ({ name, kind }: Declaration): Pick<DocumentSymbol, "name" | "kind"> => ({
  // The editor refuses a blank name.
  name: printable(name).trim() || JSON.stringify(name),
  kind: KINDS[kind] ?? SymbolKind.Number,
});

const contains = (outer: Range, inner: Range): boolean =>
  outer.start.line <= inner.start.line && inner.end.line <= outer.end.line;

function symbolOf(declaration: Declaration, children?: DocumentSymbol[]): DocumentSymbol {
  const { range } = declaration.site;
  const selectionRange = { start: range.start, end: range.start };
  return { ...labelOf(declaration), detail: declaration.kind, range, selectionRange, children };
}

/** What a helper function declares lies outside its suite's call, and is listed once, on its own. */
export function documentSymbols(path: string, outlines: readonly FileOutline[]): DocumentSymbol[] {
  const symbols = outlines
    .flatMap(({ suites }) => suites)
    .flatMap((suite) => {
      const parts = partsOf(suite).filter(({ site }) => site.file === path);
      const inside = parts.filter(({ site }) => suite.site.file === path && contains(suite.site.range, site.range));
      const children = inside.map((it) => symbolOf(it));
      const outside = parts.filter((it) => !inside.includes(it)).map((it) => symbolOf(it));
      return [...(suite.site.file === path ? [symbolOf(suite, children)] : []), ...outside];
    });
  return [...new Map(symbols.map((it) => [JSON.stringify(it), it])).values()];
}

/** The editor does the finer matching. */
export function workspaceSymbols(query: string, outlines: readonly FileOutline[]): WorkspaceSymbol[] {
  const letters = [...new Set(query.toLowerCase().match(/\S/gu))];
  return outlines
    .flatMap(({ suites }) => suites)
    .flatMap((suite) =>
      [suite, ...partsOf(suite)]
        .filter(({ name }) => letters.every((letter) => name.toLowerCase().includes(letter)))
        .map((it) => ({
          ...labelOf(it),
          containerName: it === suite ? undefined : printable(suite.name),
          location: { uri: uriOf(it.site.file), range: it.site.range },
        })),
    );
}
