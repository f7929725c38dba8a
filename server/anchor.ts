import type { Anchor, Range, Site } from "../engine/protocol/editor.js";

export const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

/** A line without its indentation. */
export function lineRange(lines: readonly string[], line: number): Range {
  const text = lines[line] ?? "";
  return { start: { line, character: Math.max(0, text.search(/\S/)) }, end: { line, character: text.length } };
}

/** The nearest line that still has the anchor's text, or else the line that it was on. */
export function relocate({ file, line, text }: Anchor, source: string): Site {
  const lines = linesOf(source);
  const was = Math.max(0, Math.min(line, lines.length) - 1);
  const [nearest = was] = lines
    .flatMap((it, at) => (text !== "" && it.trim() === text ? at : []))
    .sort((left, right) => Math.abs(left - was) - Math.abs(right - was));
  return { file, range: lineRange(lines, nearest) };
}
