// A condition's terms as Rust expressions.
import type { Operator, Term } from "../../../../protocol/report.js";
import { rustInteger } from "./values.js";

type Leaf = Extract<Term, { kind: "read" | "text" }>;

const WIDEST = 104;
const COMPARISON = 3;
const ATOM = 7;
const PRECEDENCE: Readonly<Record<Operator, number>> = {
  if: 0,
  "||": 1,
  "&&": 2,
  "==": COMPARISON,
  "!=": COMPARISON,
  "<": COMPARISON,
  "<=": COMPARISON,
  ">": COMPARISON,
  ">=": COMPARISON,
  "+": 4,
  "-": 4,
  "*": 5,
  "/": 5,
  "%": 5,
  "!": 6,
};

export const termsIn = (term: Term): Term[] => [
  term,
  ...(term.kind === "operation" ? term.operands.flatMap(termsIn) : []),
];

export function rustTerm(term: Term, leaf: (term: Leaf) => string): string {
  if (term.kind === "boolean") return String(term.value);
  if (term.kind === "integer") return `Int(${rustInteger(BigInt(term.value))})`;
  if (term.kind !== "operation") return leaf(term);
  const { operator } = term;
  const own = PRECEDENCE[operator];
  const operands = term.operands.map((operand, at) => {
    const inner = operand.kind === "operation" ? PRECEDENCE[operand.operator] : ATOM;
    const isBare = inner > own || (inner === own && at === 0 && own > COMPARISON) || (operator === "if" && at > 0);
    return isBare ? rustTerm(operand, leaf) : `(${rustTerm(operand, leaf)})`;
  });
  const [first = "", second = "", third = ""] = operands;
  if (operator === "if") return `if ${first} { ${second} } else { ${third} }`;
  return operator === "!" ? `!${first}` : operands.join(` ${operator} `);
}

/** A string, which must not be broken, or the space before an operator. */
const STRING_OR_BREAK = /"(?:[^"\\]|\\.)*"| (?=(?:[-+*/%<>]|[=!<>]=|&&|\|\|) )/g;

/** Breaks a long expression before its operators. */
export function linesOf(expression: string): string[] {
  const pieces = expression.replace(STRING_OR_BREAK, (found) => (found === " " ? "\n" : found)).split("\n");
  const lines = pieces.splice(0, 1);
  for (const piece of pieces) {
    const line = lines.pop() ?? "";
    lines.push(...(line.length + piece.length < WIDEST ? [`${line} ${piece}`] : [line, piece]));
  }
  return lines;
}
