const WIDEST = 116;
export const INDENT = "    ";

/** The first bracket of the outermost pair that holds the most, and the commas directly inside that pair. */
function widestGroup(line: string): { open: number; close: number; commas: number[] } | undefined {
  const stack: { open: number; commas: number[] }[] = [];
  let widest: ReturnType<typeof widestGroup>;
  for (const { 0: token, index } of line.matchAll(/"(?:[^"\\]|\\[^])*"|\/\/.*|[()[\]{},]/g)) {
    if ("([{".includes(token)) stack.push({ open: index, commas: [] });
    else if (token === ",") stack.at(-1)?.commas.push(index);
    else if (")]}".includes(token)) {
      const group = stack.pop();
      if (group && stack.length === 0 && index - group.open > (widest ? widest.close - widest.open : 1))
        widest = { ...group, close: index };
    }
  }
  return widest;
}

/** Puts the parts of a long statement on lines of their own, as rustfmt would. */
export function laidOut(line: string, indent = ""): string[] {
  const group = indent.length + line.length > WIDEST ? widestGroup(line) : undefined;
  if (!group) return [line && indent + line];
  const edges = [group.open, ...group.commas, group.close];
  const parts = edges.slice(1).map((edge, at) => line.slice((edges[at] ?? 0) + 1, edge).trim());
  return [
    indent + line.slice(0, group.open + 1),
    ...parts.filter(Boolean).flatMap((part) => laidOut(`${part},`, indent + INDENT)),
    indent + line.slice(group.close),
  ];
}

/** For a string literal of digits. Rust skips the white space after a backslash that ends a line. */
export const wrapped = (digits: string): string => digits.replace(/.{104}(?!$)/g, "$&\\\n     ");
