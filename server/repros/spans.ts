import type { Position } from "vscode-languageserver";
import type { Range } from "../../engine/protocol/editor.js";
import type { Place, Span, ValueNode } from "../../engine/repro/syntax.js";

export const positionOf = ({ line, column }: Pick<Place, "line" | "column">): Position => ({
  line: line - 1,
  character: column - 1,
});

export const rangeOf = ({ start, end }: Span): Range => ({ start: positionOf(start), end: positionOf(end) });

/** Above zero if the place comes after the position. */
export const compare = ({ line, column }: Place, at: Position): number =>
  line - 1 - at.line || column - 1 - at.character;

export const covers = ({ start, end }: Span, at: Position): boolean => compare(start, at) <= 0 && compare(end, at) >= 0;

/** The values in a value that hold no others. */
export function partsOf(node: ValueNode): ValueNode[] {
  if (node.kind === "list") return node.items.flatMap(partsOf);
  if (node.kind === "record") return node.fields.flatMap(({ value }) => partsOf(value));
  return node.kind === "map" ? node.pairs.flat().flatMap(partsOf) : [node];
}
