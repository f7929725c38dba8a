import { parseRepro } from "./parse.js";
import { type SyntaxToken, tokenize } from "./tokens.js";

const OPENING = new Set("([{");
const CLOSING = new Set(")]}");
const HUGGING = new Set("(,:@");

function spaceBetween(left: SyntaxToken, right: SyntaxToken): string {
  if (right.kind === "comment") return "   ";
  const isTight = OPENING.has(left.text) || left.text === "@" || CLOSING.has(right.text) || HUGGING.has(right.text);
  return isTight ? "" : " ";
}

/** Spaces a repro as saved ones are. Its words and line breaks stay, and so does all of a text with an error. */
export function formatRepro(source: string): string {
  if (parseRepro(source).problems.length > 0) return source;
  const lines = [""];
  /** For each open bracket, how far in its line starts. */
  const open: number[] = [];
  let previous = undefined as SyntaxToken | undefined;
  let indent = 0;
  for (const token of tokenize(source).slice(0, -1)) {
    if (token.kind === "newline") {
      lines.push("");
      previous = undefined;
      continue;
    }
    if (!previous) indent = (open.at(-1) ?? -1) + (CLOSING.has(token.text) ? 0 : 1);
    lines.push(`${lines.pop() ?? ""}${previous ? spaceBetween(previous, token) : "  ".repeat(indent)}${token.text}`);
    if (OPENING.has(token.text)) open.push(indent);
    else if (CLOSING.has(token.text)) open.pop();
    previous = token;
  }
  const text = lines.map((line) => line.trimEnd()).join("\n");
  return `${text.replace(/\n{3,}/g, "\n\n").trim()}\n`.replaceAll("\n", source.includes("\r\n") ? "\r\n" : "\n");
}
