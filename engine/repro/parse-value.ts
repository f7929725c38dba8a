import { DEEPEST_VALUE } from "../core/values/plain-data.js";
import { type Cursor, Mistake, problemAt } from "./cursor.js";
import type { FieldNode, ValueNode } from "./syntax.js";
import type { SyntaxToken } from "./tokens.js";

const CONSTANTS = new Map<string, unknown>([
  ["none", undefined],
  ["null", null],
  ["true", true],
  ["false", false],
]);

function numberOf(token: SyntaxToken, cursor: Cursor): unknown {
  const text = token.text.replace(/(?<=[\da-f])_(?=[\da-f])/gi, "");
  if (/^-?\d+n$/.test(text)) return BigInt(text.slice(0, -1));
  if (/^0x([\da-f]{2})*$/i.test(text)) return Buffer.from(text.slice(2), "hex");
  const isNumber = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
  // JavaScript prints some whole numbers past 2^53 in full, and those are what they say.
  const isRounded = /^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text)) && String(Number(text)) !== text;
  if (isNumber && !isRounded) return Number(text);
  if (isRounded) cursor.note(token, `${text} is too large for a number, and would be rounded. Write ${text}n.`);
  else if (/^0x/i.test(text)) cursor.note(token, "bytes are 0x and then two hex digits for each byte");
  else cursor.note(token, `${token.text} is no value. Write a number as 100, a bigint as 100n and bytes as 0x01.`);
  return undefined;
}

export function parseField(cursor: Cursor): FieldNode {
  const name = cursor.name("a name, as in amount: 100n");
  cursor.require(":", `after the name ${name.text}`);
  return { name, value: parseValue(cursor) };
}

export function noteRepeats(cursor: Cursor, fields: readonly FieldNode[]): void {
  const seen = new Set<string>();
  for (const { name } of fields)
    if (seen.size === seen.add(name.text).size) cursor.note(name, `${name.text} is given twice`);
}

export function parseFields(cursor: Cursor, close: string): FieldNode[] {
  const fields = cursor.list(close, () => parseField(cursor));
  noteRepeats(cursor, fields);
  return fields;
}

function parsePair(cursor: Cursor): [ValueNode, ValueNode] {
  const key = parseValue(cursor);
  cursor.require("=>", "after a map's key");
  return [key, parseValue(cursor)];
}

/** One that begins with 0x is a number to the tokenizer. */
function parseAddress(cursor: Cursor): string {
  return /^0x/.test(cursor.peek().text) ? cursor.take().text : cursor.name("an address").text;
}

export function parseValue(cursor: Cursor): ValueNode {
  const token = cursor.peek();
  const spanning = <const T extends object>(node: T): T & Pick<SyntaxToken, "start" | "end"> => ({
    ...node,
    start: token.start,
    end: cursor.last.end,
  });
  if (cursor.depth > DEEPEST_VALUE && ["[", "{", "map"].includes(token.text))
    throw new Mistake(problemAt(token, `values are nested more than ${DEEPEST_VALUE} deep`));
  if (token.kind === "number") return spanning({ kind: "literal", value: numberOf(cursor.take(), cursor) });
  if (token.text.startsWith('"')) return spanning({ kind: "literal", value: cursor.string("text").text });
  if (CONSTANTS.has(token.text)) return spanning({ kind: "literal", value: CONSTANTS.get(cursor.take().text) });
  if (cursor.takeIf("[")) return spanning({ kind: "list", items: cursor.list("]", () => parseValue(cursor)) });
  if (cursor.takeIf("{")) return spanning({ kind: "record", fields: parseFields(cursor, "}") });
  if (cursor.takeIf("map")) {
    cursor.require("{", "after map");
    return spanning({ kind: "map", pairs: cursor.list("}", () => parsePair(cursor)) });
  }
  if (/^['‘“”]/.test(token.text)) cursor.fail("a value", "Text goes in straight double quotes.");
  const name = cursor.name("a value").text;
  return spanning({ kind: "name", name, address: cursor.takeIf("@") ? parseAddress(cursor) : undefined });
}
