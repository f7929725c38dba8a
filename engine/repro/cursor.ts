import { clipped } from "../wording/text.js";
import type { Problem, Span, Text } from "./syntax.js";
import type { SyntaxToken } from "./tokens.js";

/** A message may quote a word of any length. */
const LONGEST_MESSAGE = 2000;

/** Ends the line that is being parsed. */
export class Mistake extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export const problemAt = ({ start, end }: Span, message: string): Problem => ({
  start,
  end,
  message: clipped(message, LONGEST_MESSAGE),
});

const describe = ({ kind, text }: SyntaxToken): string =>
  kind === "newline" || kind === "end"
    ? "the end of the line"
    : JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);

export class Cursor {
  index = 0;
  /** How many brackets are open. Inside them a line may be broken anywhere. */
  depth = 0;

  constructor(
    readonly tokens: readonly SyntaxToken[],
    readonly problems: Problem[],
  ) {}

  peek(): SyntaxToken {
    let at = this.index;
    while (this.depth > 0 && this.tokens[at]?.kind === "newline") at++;
    return this.tokens[at] as SyntaxToken;
  }

  get last(): SyntaxToken {
    return this.tokens[this.index - 1] as SyntaxToken;
  }

  get isAtLineEnd(): boolean {
    return ["newline", "end"].includes(this.peek().kind);
  }

  take(): SyntaxToken {
    const token = this.peek();
    if (token.kind !== "end") this.index = this.tokens.indexOf(token, this.index) + 1;
    return token;
  }

  takeIf(text: string): boolean {
    return this.peek().text === text && Boolean(this.take());
  }

  require(text: string, purpose = ""): void {
    if (!this.takeIf(text)) this.fail(`"${text}"${purpose && ` ${purpose}`}`);
  }

  /** What is missing at the end of a line is blamed there, and not on whatever line comes next. */
  fail(expected: string, advice = ""): never {
    const token = this.tokens[this.index] as SyntaxToken;
    const span = token.kind === "newline" ? { start: token.start, end: token.start } : token;
    throw new Mistake(problemAt(span, `expected ${expected}, and found ${describe(token)}${advice && `. ${advice}`}`));
  }

  /** Notes an error after which the rest of the line can still be read. */
  note(span: Span, message: string): void {
    this.problems.push(problemAt(span, message));
  }

  string(what: string): Text {
    if (this.peek().kind !== "string") this.fail(`${what} in double quotes`);
    const token = this.take();
    try {
      return { ...token, text: JSON.parse(token.text.replace(/^@/, "").replaceAll("\t", "\\t")) as string };
    } catch {
      const isClosed = /^@?"(?:[^"\\]|\\.)*"$/.test(token.text);
      throw new Mistake(
        problemAt(
          token,
          isClosed
            ? "this text has an escape that JSON lacks. Write a backslash as \\\\."
            : "this text has no closing quote",
        ),
      );
    }
  }

  /** A word, or any text in quotes. */
  name(what: string): Text {
    if (this.peek().kind === "string") return this.string(what);
    return this.peek().kind === "word" ? this.take() : this.fail(what);
  }

  /** Items up to a closing bracket, after which a comma may trail. The opening one has been taken. */
  list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    this.depth++;
    while (this.peek().text !== close) {
      items.push(item());
      if (!this.takeIf(",") && this.peek().text !== close) this.fail(`"," or "${close}"`);
    }
    this.take();
    this.depth--;
    return items;
  }
}
