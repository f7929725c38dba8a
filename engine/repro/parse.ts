import { suggest } from "../core/validate.js";
import { OUTCOME_KINDS } from "../protocol/report.js";
import { Cursor, Mistake, problemAt } from "./cursor.js";
import { parseGap } from "./gaps.js";
import { parseSetUpLine } from "./parse-set-up.js";
import { noteRepeats, parseField, parseFields } from "./parse-value.js";
import { type BasisNode, type CallNode, type Repro, REPRO_VERSION, SET_UP_VERSION } from "./syntax.js";
import { type SyntaxToken, tokenize } from "./tokens.js";

/** A file that is no repro has one on every line. */
export const MOST_PROBLEMS = 100;

type LineParser = (cursor: Cursor, repro: Repro, keyword: SyntaxToken) => void;

const SOURCE = "the name of an invariant or a handler";

/** A part that it does not know may be a later release's. */
function parseBasis(cursor: Cursor, keyword: SyntaxToken, earlier: BasisNode | undefined): BasisNode {
  const digests = new Map<string, string>();
  do {
    const part = cursor.name('a part, as in code: "1a2b3c4d"');
    cursor.require(":", `after the name ${part.text}`);
    if (digests.has(part.text)) cursor.note(part, `${part.text} is given twice`);
    digests.set(part.text, cursor.string("a digest").text);
  } while (cursor.takeIf(",") && !cursor.isAtLineEnd);
  if (earlier) cursor.note(keyword, `a file has one \`${keyword.text} on\` line`);
  return { digests, start: keyword.start, end: cursor.last.end };
}

function parseFound(cursor: Cursor, repro: Repro, keyword: SyntaxToken): void {
  if (cursor.takeIf("on")) {
    repro.foundOn = parseBasis(cursor, keyword, repro.foundOn);
    return;
  }
  const isWarning = cursor.takeIf("warning");
  if (!isWarning) cursor.require("violation");
  const source = cursor.name(SOURCE);
  repro.found.push(source);
  if (isWarning) repro.warned.push(source);
}

function parseLimit(cursor: Cursor): bigint {
  cursor.require("to", 'after "up"');
  if (!/^\d+(_\d+)*n?$/.test(cursor.peek().text)) cursor.fail("an amount in the token's smallest units, as in 100n");
  return BigInt(cursor.take().text.replace(/[_n]/g, ""));
}

function parseAccept(cursor: Cursor, repro: Repro, { start }: SyntaxToken): void {
  const source = cursor.name(SOURCE);
  const upTo = cursor.takeIf("up") ? parseLimit(cursor) : undefined;
  cursor.require("because", "and a reason");
  const reason = cursor.string("the reason");
  if (reason.text.replaceAll("…", "").trim() === "") cursor.note(reason, "say why it is accepted");
  if (repro.accepted.some((it) => it.source.text === source.text))
    cursor.note(source, `${source.text} is accepted twice`);
  repro.accepted.push({ source, upTo, reason: reason.text, start, end: cursor.last.end });
}

const KEYWORDS = new Map<string, LineParser>(
  Object.entries<LineParser>({
    squall(cursor, repro) {
      if (!/^\d+$/.test(cursor.peek().text)) cursor.fail(`the format's version, ${REPRO_VERSION}`);
      const version = cursor.take();
      repro.version = Number(version.text);
      if (repro.version !== REPRO_VERSION && repro.version !== SET_UP_VERSION) {
        const known = `formats ${REPRO_VERSION} and ${SET_UP_VERSION}`;
        cursor.note(version, `this is format ${version.text}, and this Squall reads ${known}. Upgrade Squall.`);
      }
    },
    suite(cursor, repro, keyword) {
      const name = cursor.name("the suite's name");
      cursor.require("from");
      const from = cursor.string("the path of the suite's file");
      if (repro.suite) cursor.note(keyword, "a file has one `suite` line");
      repro.suite ??= { name, from };
    },
    with(cursor, repro) {
      do repro.settings.push(parseField(cursor));
      while (cursor.takeIf(",") && !cursor.isAtLineEnd);
    },
    setup(cursor, repro, keyword) {
      repro.setUp.push(parseSetUpLine(cursor, keyword));
      if (repro.version === REPRO_VERSION && repro.setUp.length === 1)
        cursor.note(keyword, `a file with \`setup\` lines starts with the line: squall ${SET_UP_VERSION}`);
    },
    wait(cursor, repro, { start }) {
      repro.lines.push({ kind: "wait", gap: parseGap(cursor), start, end: cursor.last.end });
    },
    found: parseFound,
    expect(cursor, repro) {
      cursor.require("violation");
      repro.expected.push(cursor.name(SOURCE));
    },
    accept: parseAccept,
    confirmed(cursor, repro, keyword) {
      cursor.require("on");
      repro.confirmedOn = parseBasis(cursor, keyword, repro.confirmedOn);
    },
  }),
);

export const LINE_KEYWORDS: readonly string[] = [...KEYWORDS.keys()];

function parseOutcome(cursor: Cursor): CallNode["outcome"] {
  const kind = cursor.name("an outcome, such as success");
  if (!OUTCOME_KINDS.some((known) => known === kind.text))
    cursor.note(kind, `there is no outcome "${kind.text}". ${suggest(kind.text, OUTCOME_KINDS)}`);
  return { kind, error: cursor.isAtLineEnd ? undefined : cursor.name("an error's name") };
}

function parseCall(cursor: Cursor): CallNode {
  const actor = cursor.name("a step, as in alice deposit(amount: 100n)");
  const advice = suggest(actor.text.toLowerCase(), LINE_KEYWORDS);
  const isCall = cursor.tokens[cursor.index + 1]?.text === "(";
  if (!isCall && advice.startsWith("Did"))
    throw new Mistake(problemAt(actor, `no line starts with "${actor.text}". ${advice}`));
  const handler = cursor.name(`a handler's name after the actor ${actor.text}`);
  cursor.require("(", `after the handler ${handler.text}`);
  const args = parseFields(cursor, ")");
  const outcome = cursor.takeIf("->") ? parseOutcome(cursor) : undefined;
  return { kind: "call", actor, handler, args, outcome, start: actor.start, end: cursor.last.end };
}

function parseLine(cursor: Cursor, repro: Repro): void {
  const { text } = cursor.peek();
  // Unlike the other keywords, these may be an actor's name without quotes, as they were before they had a meaning.
  const isActor = ["accept", "confirmed", "setup"].includes(text) && cursor.tokens[cursor.index + 2]?.text === "(";
  const parser = isActor ? undefined : KEYWORDS.get(text);
  if (parser) parser(cursor, repro, cursor.take());
  else repro.lines.push(parseCall(cursor));
  if (!cursor.isAtLineEnd) cursor.fail("the end of the line");
}

/** Goes to the next line. After an error inside brackets, the lines that only carry on the broken one are passed over. */
function recover(cursor: Cursor, lineStart: number): void {
  const { tokens } = cursor;
  const startsAnew = (at: number): boolean =>
    [at, at + 1].every((it) => tokens[it]?.kind === "word") ||
    tokens[at + 2]?.text === "(" ||
    (KEYWORDS.has(tokens[at]?.text ?? "") && tokens[at + 1]?.text !== ":");
  const isNextLine = (at: number): boolean =>
    tokens[at]?.kind === "newline" && (cursor.depth === 0 || startsAnew(at + 1));
  cursor.index = cursor.depth > 0 ? lineStart : cursor.index;
  while (tokens[cursor.index]?.kind !== "end" && !isNextLine(cursor.index)) cursor.index++;
  cursor.depth = 0;
}

/** Reads as much as it can of any text, and lists what is wrong with the rest. */
export function parseRepro(source: string): Repro {
  const all = tokenize(source);
  const comments = all.filter(({ kind }) => kind === "comment");
  const repro: Repro = {
    version: undefined,
    suite: undefined,
    settings: [],
    setUp: [],
    lines: [],
    found: [],
    expected: [],
    warned: [],
    accepted: [],
    foundOn: undefined,
    confirmedOn: undefined,
    comments,
    problems: [],
  };
  const cursor = new Cursor(
    all.filter(({ kind }) => kind !== "comment"),
    repro.problems,
  );
  const first = cursor.tokens.find(({ kind }) => kind !== "newline") as SyntaxToken;
  if (first.text !== "squall") cursor.note(first, `a repro starts with the line: squall ${REPRO_VERSION}`);
  while (cursor.peek().kind !== "end" && repro.problems.length < MOST_PROBLEMS) {
    const lineStart = cursor.index;
    try {
      if (!cursor.isAtLineEnd) parseLine(cursor, repro);
    } catch (thrown) {
      if (!(thrown instanceof Mistake)) throw thrown;
      repro.problems.push(thrown.problem);
      recover(cursor, lineStart);
    }
    cursor.take();
  }
  noteRepeats(cursor, repro.settings);
  const hasSuiteLine = cursor.tokens.some(
    ({ text }, at) => text === "suite" && cursor.tokens[at - 1]?.kind === "newline",
  );
  if (!repro.suite && !hasSuiteLine)
    cursor.note(first, 'a repro names its suite: suite "name" from "./name.squall.ts"');
  repro.problems.sort((left, right) => left.start.offset - right.start.offset).splice(MOST_PROBLEMS);
  return repro;
}
