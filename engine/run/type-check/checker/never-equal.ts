// Finds comparisons that can never match.
import ts from "typescript";
import { NAME_KINDS } from "../messages.js";
import { nearMiss } from "../near-miss.js";
import { adviceOn } from "./advice.js";
import { type ComparisonSyntax, comparisonsAt, type Equality, type Operand } from "./comparisons.js";
import { comparesDistinctObjects } from "./fresh-objects.js";
import { isNothing, isPrimitive, type Kind, literalOf, nounFor, subjectOf } from "./kinds.js";
import { isSqualls } from "./library.js";
import type { SuiteSource } from "./suite-source.js";
import { calleeName, isOperation, LOGICAL, quoted, unwrapped } from "./syntax.js";
import type { Types, ValueTypes } from "./value-types.js";

/** Whether `==` or `<` can make something meaningful of a record, as of a Date. */
export const convertsItself = (type: ts.Type): boolean =>
  type.getProperties().some(({ name }) => /^(valueOf|toString|__@toPrimitive@\d+)$/.test(name));

function textsMayMatch(left: ts.Type, right: ts.Type, { values: { checker }, dialect }: SuiteSource): boolean {
  if (subjectOf(left, checker) !== "address") return true;
  const text = literalOf(right);
  return typeof text === "string" ? text === "" || dialect.address.test(text) : subjectOf(right, checker) !== "actor";
}

/** Each case is written for one order of the two types, and is asked in both. */
function mayEqual(left: ts.Type, right: ts.Type, { isLoose, isDeep }: Equality, source: SuiteSource): boolean {
  const { values } = source;
  const kind = values.kindOf(left);
  const other = values.kindOf(right);
  if (isNothing(kind) || isNothing(other)) return kind === other || (isLoose && isNothing(kind) && isNothing(other));
  if (kind === other) return kind !== "text" || textsMayMatch(left, right, source);
  if (isPrimitive(kind) && isPrimitive(other)) return isLoose;
  if (!isPrimitive(kind) && !isPrimitive(other)) return kind === "record" || other === "record";
  if (isPrimitive(kind)) return true;
  // A contract's string that is not UTF-8 comes back as bytes.
  if (isDeep) return kind === "bytes" && other === "text";
  // An actor or a contract turns into its name.
  if (kind === "participant") return isLoose && other === "text" && subjectOf(right, values.checker) !== "address";
  return isLoose && (kind === "list" || kind === "bytes" || convertsItself(left));
}

function said({ node, types, isContents }: Operand, { checker }: ValueTypes): string {
  const noun = nounFor(types, checker);
  return isContents ? `each entry of ${quoted(node)} is ${noun}` : `${quoted(node)} is ${noun}`;
}

function adviceFor({ operands }: ComparisonSyntax, { values, dialect }: SuiteSource): string {
  const types = operands.flatMap((it) => values.present(it.types));
  const has = (kind: Kind): boolean => types.some((type) => values.kindOf(type) === kind);
  if (has("number") && has("bigint")) return dialect.integerAdvice;
  const isAddress = types.some((type) => subjectOf(type, values.checker) === "address");
  if (isAddress && !has("function")) return dialect.addressAdvice;
  const [advice] = operands.flatMap((it) => adviceOn(it.types, values) ?? []);
  return advice ?? "Compare values of one type.";
}

/** Squall gives undefined for what is absent, so a test for null alone misses it. */
function checkNull({ node, isLoose }: ComparisonSyntax, value: Operand, source: SuiteSource): void {
  const kinds = value.types.map(source.values.kindOf);
  const whole = ts.findAncestor(
    node,
    ({ parent }) => !isOperation(parent, LOGICAL) && !ts.isParenthesizedExpression(parent),
  );
  const isOptional = kinds.includes("undefined") && !kinds.includes("null") && kinds.some((kind) => !isNothing(kind));
  if (isLoose || !isOptional || !ts.isExpression(node) || whole?.getText().includes("undefined")) return;
  source.report(node, `${quoted(value.node)} is never null, so this comparison can never match. Use undefined.`);
}

/** One of a few literals, such as an enum's tag, against a literal that is none of them. */
function checkChoices({ node }: ComparisonSyntax, chosen: Operand, constant: Operand, source: SuiteSource): void {
  const choices = source.values.present(chosen.types).map(literalOf);
  const [type, another] = constant.types;
  const literal = type && !another && !constant.isContents ? literalOf(type) : undefined;
  if (literal === undefined || choices.length < 2 || choices.includes(literal)) return;
  if (!choices.every((choice) => typeof choice === typeof literal)) return;
  const names = [...new Set(choices.map(String))];
  // Another suite's Wasm may have the case that this one's lacks.
  const isSquallsOwn = source.values.usage.symbolOf(unwrapped(chosen.node))?.declarations?.some(isSqualls);
  if (source.mayVary && !isSquallsOwn && nearMiss(String(literal), names) === undefined) return;
  const shown = typeof literal === "string" ? JSON.stringify(literal) : String(literal);
  const subject = chosen.isContents ? `no entry of ${quoted(chosen.node)} is ever` : `${quoted(chosen.node)} is never`;
  const message = `${subject} ${shown}, so this comparison can never match.`;
  if (typeof literal === "string") source.report(node, message, { name: literal, choices: names });
  else source.report(node, `${message} The choices are: ${names.join(", ")}.`);
}

/** The right names are known only to the run, which judges this one later. */
function noteName({ node }: ComparisonSyntax, named: Types, constant: Operand, source: SuiteSource): void {
  const [type, another] = constant.types;
  const name = type && !another ? literalOf(type) : undefined;
  const open = source.values.present(named).filter((it) => literalOf(it) === undefined || literalOf(it) === name);
  const [subject, otherSubject] = new Set(open.map((it) => subjectOf(it, source.values.checker) ?? ""));
  const kind = NAME_KINDS.find((it) => it === subject);
  if (typeof name !== "string" || !kind || otherSubject !== undefined) return;
  // The suite may declare it only under a condition.
  const declares = (it: ts.Node): boolean =>
    ts.isCallExpression(it) &&
    calleeName(it) === "handler" &&
    source.values
      .of(it.arguments[0] ?? it)
      .map(literalOf)
      .includes(name);
  if (kind !== "handler" || !source.nodes.some(declares)) source.noteName(node, kind, name);
}

function checkIdentity(comparison: ComparisonSyntax, source: SuiteSource): void {
  if (!comparesDistinctObjects(comparison, source.values)) return;
  const [left, right] = comparison.operands;
  const other = right.isContents ? `the entries of ${quoted(right.node)}` : quoted(right.node);
  const isBytes = left.types.some((type) => source.values.kindOf(type) === "bytes");
  const advice = `Compare their contents, with ${isBytes ? "Buffer.compare" : "their fields, their length"} or assert.deepEqual.`;
  const facts = `${quoted(left.node)} and ${other} are different objects, whatever they hold`;
  source.report(comparison.node, `${facts}, so this comparison can never match. ${advice}`);
}

function check(comparison: ComparisonSyntax, source: SuiteSource): void {
  const { values } = source;
  const [left, right] = comparison.operands;
  if (!values.isKnown(left.types) || !values.isKnown(right.types)) return;
  const orders = [
    [left, right],
    [right, left],
  ] as const;
  for (const [value, absence] of orders) {
    if (values.present(absence.types).length > 0) continue;
    const node = unwrapped(absence.node);
    if (node.kind === ts.SyntaxKind.NullKeyword) checkNull(comparison, value, source);
    // A test for undefined may only be cautious, but a call that returns nothing is being asked for its result.
    if (!ts.isCallExpression(node) || values.present(value.types).length === 0) return;
  }
  const pairs = left.types.flatMap((one) => right.types.map((other) => [one, other] as const));
  const matching = pairs.filter(
    ([one, other]) => mayEqual(one, other, comparison, source) && mayEqual(other, one, comparison, source),
  );
  const isValue = (kind: Kind): boolean => isPrimitive(kind) && !isNothing(kind);
  if (values.present(matching.flat()).length === 0) {
    const facts = `${said(left, values)} and ${said(right, values)}`;
    source.report(comparison.node, `${facts}, so this comparison can never match. ${adviceFor(comparison, source)}`);
  } else if (!comparison.isDeep && !matching.flat().map(values.kindOf).some(isValue)) checkIdentity(comparison, source);
  for (const [variable, constant] of orders) {
    checkChoices(comparison, variable, constant, source);
    noteName(comparison, variable.types, constant, source);
  }
}

export function findNeverEqual(source: SuiteSource): void {
  for (const comparison of source.nodes.flatMap((node) => comparisonsAt(node, source.values)))
    check(comparison, source);
}
