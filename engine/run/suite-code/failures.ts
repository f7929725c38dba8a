// The ways in which a suite's source asserts, fails and logs.
import type * as t from "@babel/types";
import { bindingOf } from "./scope.js";
import { bare, type CallSyntax, firstNameOf, isCall, isMember, lastNameOf } from "./source-file.js";

const COMPARISONS = ["==", "!=", "===", "!==", "<", "<=", ">", ">="];

export const isComparison = (node: t.Node): node is t.BinaryExpression =>
  node.type === "BinaryExpression" && COMPARISONS.includes(node.operator);

export const isLiteral = (node: t.Node | null | undefined, value: boolean): boolean =>
  node?.type === "BooleanLiteral" && node.value === value;

/** Of Squall's `assert` or of Node's, under whatever name it was imported. */
export function isAssertion(node: t.Node): node is CallSyntax {
  if (!isCall(node)) return false;
  let root = bare(node.callee);
  while (isMember(root)) root = bare(root.object);
  const declaration = root.type === "Identifier" ? bindingOf(root)?.node : undefined;
  const isFromNode = declaration?.type === "ImportDeclaration" && /^(node:)?assert\b/.test(declaration.source.value);
  return isFromNode || firstNameOf(node.callee) === "assert";
}

/** The arguments of an assertion that it judges. The rest are its message. */
export function judgedBy(assertion: CallSyntax): t.Node[] {
  const method = lastNameOf(assertion.callee) ?? "";
  const count = method === "fail" ? 0 : /equal|match|throw/i.test(method) ? 2 : 1;
  return assertion.arguments.slice(0, count);
}

export const alwaysFails = (node: t.Node): boolean =>
  isAssertion(node) && judgedBy(node).every((judged) => isLiteral(judged, false));

export const isLog = (node: t.Node): boolean => isCall(node) && firstNameOf(node.callee) === "console";

export const statementsOf = (node: t.Statement): t.Statement[] => (node.type === "BlockStatement" ? node.body : [node]);

export const onlyLogs = (node: t.Statement): boolean =>
  statementsOf(node).every((it) => it.type === "ExpressionStatement" && isLog(it.expression));

/** A statement after which the step or the invariant has failed, whatever the state. */
export function isFailing(statement: t.Node | undefined, isInvariant: boolean): boolean {
  if (statement?.type === "ExpressionStatement") return alwaysFails(statement.expression);
  if (statement?.type === "ReturnStatement") return isInvariant && isLiteral(statement.argument, false);
  return statement?.type === "ThrowStatement";
}
