// Rust source as tokens, without its comments. It takes any text.

export interface RustToken {
  /** A string has its quotes, so it is never taken for a word or a bracket. */
  readonly text: string;
  /** Zero-based, as in the Language Server Protocol. */
  readonly line: number;
  readonly character: number;
}

const SPACE_OR_LINE_COMMENT = /\s+|\/\/[^\r\n]*/y;
const COMMENT_MARK = /\/\*|\*\//g;
const RAW_STRING_START = /[bc]?r(#*)"/y;
const STRING = /"[^"\\]*(?:\\[^][^"\\]*)*"?/y;
const STRING_IN_ONE_LINE = /"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"?/y;
/** A character, a word or any one sign. A lifetime is its quote and then a word. */
const OTHER = /'(?:\\u\{\w{0,8}\}|\\x\w\w|\\.|[^'\\\r\n])'|(?:r#)?\p{XID_Continue}+|[^]/uy;

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}

/** Block comments nest. */
function endOfBlockComment(source: string, start: number): number {
  let at = start + 2;
  for (let depth = 1; depth > 0;) {
    const mark = matchAt(COMMENT_MARK, source, at);
    if (!mark) return source.length;
    depth += mark[0] === "/*" ? 1 : -1;
    at = mark.index + 2;
  }
  return at;
}

function endOfBlank(source: string, start: number): number | undefined {
  if (source.startsWith("/*", start)) return endOfBlockComment(source, start);
  const blank = matchAt(SPACE_OR_LINE_COMMENT, source, start);
  return blank ? start + blank[0].length : undefined;
}

function endOfToken(source: string, start: number, strings: RegExp): number {
  const raw = matchAt(RAW_STRING_START, source, start);
  if (!raw) return start + (matchAt(source[start] === '"' ? strings : OTHER, source, start)?.[0].length ?? 1);
  const closing = `"${raw[1] ?? ""}`;
  const end = source.indexOf(closing, start + raw[0].length);
  return end < 0 ? source.length : end + closing.length;
}

/** @param stringsEndAtLines For text that is being typed, where one open quote would turn all later code into strings. */
export function tokensOf(text: string, stringsEndAtLines = false): RustToken[] {
  const source = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const tokens: RustToken[] = [];
  let line = 0;
  let lineStart = 0;
  for (let at = 0; at < source.length;) {
    const blankEnd = endOfBlank(source, at);
    const end = blankEnd ?? endOfToken(source, at, stringsEndAtLines ? STRING_IN_ONE_LINE : STRING);
    if (blankEnd === undefined) tokens.push({ text: source.slice(at, end), line, character: at - lineStart });
    for (; at < end; at++) {
      if (source[at] !== "\n") continue;
      line++;
      lineStart = at + 1;
    }
  }
  return tokens;
}
