// Values as the words that stellar-cli takes for them.
import { isUtf8 } from "node:buffer";
import { quote } from "shlex";
import { quote as jsonString } from "../../../core/values/spell.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { INTEGERS, type Type } from "../spec/entries.js";
import { fieldOf, symbolOf, type TypedValue } from "../spec/typed-value.js";

/** Why a call cannot be put to stellar-cli. */
export class NoShellForm extends Error {}

/** Text, and the shell variables that hold what only the network will tell. */
type ShellText = readonly (string | { readonly variable: string })[];

export interface ShellScope {
  variableOf(strkey: string): string | undefined;
  readonly spec: ContractSpec;
}

const joined = (open: string, items: readonly ShellText[], close: string): ShellText => [
  open,
  ...items.flatMap((item, at) => (at > 0 ? [",", ...item] : item)),
  close,
];

function bare(value: TypedValue, scope: ShellScope): ShellText {
  switch (value.kind) {
    case "integer":
    case "bool":
      return [String(value.value)];
    case "bytes":
      return [value.bytes.toString("hex")];
    case "symbol":
      return [value.bytes.toString()];
    case "address": {
      const variable = scope.variableOf(value.strkey);
      return [variable === undefined ? value.strkey : { variable }];
    }
    default:
      throw new NoShellForm(`a ${value.kind} as a map's key or inside a Val`);
  }
}

const inQuotes = (value: TypedValue, scope: ShellScope): ShellText => ['"', ...bare(value, scope), '"'];

function text({ bytes }: { readonly bytes: Buffer }): ShellText {
  if (!isUtf8(bytes)) throw new NoShellForm("a string that is not UTF-8");
  return [jsonString(bytes.toString())];
}

/** A `Val` is given as the JSON of its ScVal. */
function tagged(value: TypedValue, scope: ShellScope): ShellText {
  const under = (tag: string, body: ShellText): ShellText => [`{"${tag}":`, ...body, "}"];
  switch (value.kind) {
    case "void":
      return ['"void"'];
    case "integer":
      return under(value.type, INTEGERS[value.type].bits === 32 ? bare(value, scope) : inQuotes(value, scope));
    case "bool":
      return under("bool", bare(value, scope));
    case "string":
      return under("string", text(value));
    case "vec":
      return under(
        "vec",
        joined(
          "[",
          value.items.map((item) => tagged(item, scope)),
          "]",
        ),
      );
    case "map":
      return under(
        "map",
        joined(
          "[",
          value.pairs.map(([key, item]) => ['{"key":', ...tagged(key, scope), ',"val":', ...tagged(item, scope), "}"]),
          "]",
        ),
      );
    default:
      return under(value.kind, inQuotes(value, scope));
  }
}

function json(value: TypedValue, type: Type, scope: ShellScope): ShellText {
  const shape = scope.spec.shapeOf(type);
  const list = (items: readonly TypedValue[], typeAt: (at: number) => Type | undefined): ShellText[] =>
    items.map((item, at) => json(item, typeAt(at) ?? "val", scope));
  if (shape.kind === "option") return value.kind === "void" ? ["null"] : json(value, shape.item, scope);
  if (shape.kind === "val" || shape.kind === "timepoint" || shape.kind === "duration" || shape.kind === "void")
    return tagged(value, scope);
  if (value.kind === "string") return text(value);
  if (value.kind === "bool" || (value.kind === "integer" && INTEGERS[value.type].bits <= 64)) return bare(value, scope);
  if (value.kind === "map" && shape.kind === "struct") {
    return joined(
      "{",
      shape.fields.map(({ name, type }) => [`${jsonString(name)}:`, ...json(fieldOf(value, name), type, scope)]),
      "}",
    );
  }
  if (value.kind === "map" && shape.kind === "map") {
    return joined(
      "{",
      value.pairs.map(([key, item]) => [
        ...(key.kind === "string" ? text(key) : inQuotes(key, scope)),
        ":",
        ...json(item, shape.item, scope),
      ]),
      "}",
    );
  }
  if (value.kind !== "vec") return inQuotes(value, scope);
  if (shape.kind !== "union")
    return joined(
      "[",
      list(value.items, (at) =>
        shape.kind === "vec" ? shape.item : shape.kind === "tuple" ? shape.items[at] : undefined,
      ),
      "]",
    );
  const tag = symbolOf(value.items[0]) ?? "";
  const items = value.items.slice(1);
  const parts = list(items, (at) => shape.cases.get(tag)?.[at]);
  return parts.length === 0
    ? [jsonString(tag)]
    : [`{${jsonString(tag)}:`, ...(parts.length === 1 ? parts.flat() : joined("[", parts, "]")), "}"];
}

/** One word of the shell's, in which only the script's own variables are expanded. */
export function shellWord(value: TypedValue, type: Type, scope: ShellScope): string {
  const isPlain = (value.kind === "integer" || value.kind === "address") && scope.spec.shapeOf(type).kind !== "val";
  const words: string[] = [];
  let literal = "";
  for (const piece of [...(isPlain ? bare(value, scope) : json(value, type, scope)), undefined]) {
    if (typeof piece === "string") literal += piece;
    else {
      words.push(literal && quote(literal), piece ? `"$${piece.variable}"` : "");
      literal = "";
    }
  }
  return words.join("");
}
