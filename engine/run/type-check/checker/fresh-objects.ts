// Objects that are made where they are compared. `===` asks whether two objects are one, and these are no other.
import ts from "typescript";
import { type ComparisonSyntax, originOf } from "./comparisons.js";
import { isFromSpec } from "./contract-modules.js";
import { calleeName, isAccess, returnedBy, unwrapped } from "./syntax.js";
import type { ValueTypes } from "./value-types.js";

const isLiteral = (node: ts.Expression): boolean =>
  ts.isArrayLiteralExpression(node) ||
  ts.isObjectLiteralExpression(node) ||
  (ts.isNewExpression(node) && /^(Map|Set|Uint8Array)$/.test(node.expression.getText())) ||
  (ts.isCallExpression(node) && /^Buffer\.(from|alloc|concat)$/.test(node.expression.getText()));

/** A call's result is decoded anew each time, with all that it holds. */
function isContractResult(expression: ts.Expression, values: ValueTypes): boolean {
  const node = unwrapped(expression);
  if (isAccess(node)) return isContractResult(node.expression, values);
  if (!ts.isCallExpression(node)) return false;
  const [read] = calleeName(node) === "before" ? node.arguments : [];
  if (read && ts.isArrowFunction(read)) return returnedBy(read).every((it) => isContractResult(it, values));
  const { expression: callee } = node;
  const owners = ts.isPropertyAccessExpression(callee) ? values.present(values.of(callee.expression)) : [];
  const name = calleeName(node) ?? "";
  return owners.length > 0 && owners.every((owner) => isFromSpec(owner.getProperty(name)?.declarations?.[0]));
}

/** Whether its two sides, if they are objects, cannot be the same one. */
export function comparesDistinctObjects({ operands }: ComparisonSyntax, values: ValueTypes): boolean {
  const isFresh = (node: ts.Expression): boolean => isLiteral(unwrapped(node)) || isContractResult(node, values);
  if (operands.some(({ node, isContents }) => !isContents && isFresh(node))) return true;
  const [left, right] = operands.map(({ node }) => originOf(node, values)) as [ts.Expression, ts.Expression];
  const haveOwnOrigins = operands.every(({ isContents }) => !isContents) && left !== right;
  return haveOwnOrigins && isFresh(left) && isFresh(right);
}
