// The form of a `setup` line. What the lines mean together is in read-plan.ts.
import { suggest } from "../core/validate.js";
import { type Cursor, Mistake, problemAt } from "./cursor.js";
import { parseGap } from "./gaps.js";
import { noteRepeats, parseFields, parseValue } from "./parse-value.js";
import type { FieldNode, SetUpNode, Span, WaitNode } from "./syntax.js";

interface LineForm {
  /** What follows the subject's name: nothing, arguments, or a function with its arguments. */
  readonly takes: "nothing" | "arguments" | "function";
  readonly clauses: readonly string[];
}

export const SET_UP_FORMS: ReadonlyMap<string, LineForm> = new Map<string, LineForm>([
  ["user", { takes: "nothing", clauses: ["at"] }],
  ["admin", { takes: "nothing", clauses: ["at"] }],
  ["token", { takes: "nothing", clauses: ["at"] }],
  ["stand_in", { takes: "arguments", clauses: ["at"] }],
  ["oracle", { takes: "arguments", clauses: ["at"] }],
  ["borrower", { takes: "arguments", clauses: ["at"] }],
  ["blank", { takes: "arguments", clauses: [] }],
  ["fund", { takes: "arguments", clauses: [] }],
  ["approve", { takes: "arguments", clauses: [] }],
  ["deploy", { takes: "arguments", clauses: ["from", "stuck"] }],
  ["initialize", { takes: "function", clauses: ["by", "stuck"] }],
  ["call", { takes: "function", clauses: ["by", "stuck"] }],
  ["adopt", { takes: "nothing", clauses: ["from", "at", "entries"] }],
  ["state", { takes: "arguments", clauses: [] }],
  ["handler", { takes: "function", clauses: [] }],
  ["law", { takes: "arguments", clauses: [] }],
]);

export const SET_UP_VERBS: readonly string[] = [...SET_UP_FORMS.keys(), "wait"];

function parseClauses(cursor: Cursor, known: readonly string[]): FieldNode[] {
  const clauses: FieldNode[] = [];
  while (known.includes(cursor.peek().text)) clauses.push({ name: cursor.take(), value: parseValue(cursor) });
  noteRepeats(cursor, clauses);
  return clauses;
}

export function parseSetUpLine(cursor: Cursor, { start }: Span): SetUpNode | WaitNode {
  const verb = cursor.name("what set-up does, as in setup deploy vault()");
  if (verb.text === "wait") return { kind: "wait", gap: parseGap(cursor), start, end: cursor.last.end };
  const form = SET_UP_FORMS.get(verb.text);
  if (!form) throw new Mistake(problemAt(verb, `set-up cannot "${verb.text}". ${suggest(verb.text, SET_UP_VERBS)}`));
  const subject = cursor.name(`a name after ${verb.text}`);
  const called = form.takes === "function" ? cursor.name(`a function's name after ${subject.text}`) : undefined;
  if (form.takes !== "nothing") cursor.require("(", `after ${(called ?? subject).text}`);
  const args = form.takes === "nothing" ? [] : parseFields(cursor, ")");
  const clauses = parseClauses(cursor, form.clauses);
  return { kind: "setup", verb, subject, function: called, args, clauses, start, end: cursor.last.end };
}
