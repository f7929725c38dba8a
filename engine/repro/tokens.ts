import type { Place, Text } from "./syntax.js";

const PATTERNS = {
  newline: /\r\n?|\n/,
  space: /[^\S\r\n]+/,
  comment: /#[^\r\n]*/,
  string: /@?"(?:[^"\\\r\n]|\\[^\r\n])*"?/,
  /** With whatever letters follow it, so that `90d` and the misspelt `100m` are each one token. */
  number: /-?\d[\w.]*(?:(?<=\d[eE])[+-]\d+)?/,
  word: /[A-Za-z_][\w.]*/,
  sign: /->|=>|[()[\]{}:,@]/,
  other: /[^]/,
};

export type TokenKind = Exclude<keyof typeof PATTERNS, "space"> | "end";

export interface SyntaxToken extends Text {
  readonly kind: TokenKind;
}

const KINDS = Object.keys(PATTERNS) as (keyof typeof PATTERNS)[];
const ANY = new RegExp(
  Object.values(PATTERNS)
    .map(({ source }) => `(${source})`)
    .join("|"),
  "gu",
);

/** The last token is always `end`. */
export function tokenize(source: string): SyntaxToken[] {
  const tokens: SyntaxToken[] = [];
  let start: Place = { offset: 0, line: 1, column: 1 };
  for (const [text, ...groups] of source.matchAll(ANY)) {
    const kind = KINDS[groups.indexOf(text)] ?? "other";
    const offset = start.offset + text.length;
    const end =
      kind === "newline"
        ? { offset, line: start.line + 1, column: 1 }
        : { ...start, offset, column: start.column + text.length };
    if (kind !== "space") tokens.push({ kind, text, start, end });
    start = end;
  }
  return [...tokens, { kind: "end", text: "", start, end: start }];
}
