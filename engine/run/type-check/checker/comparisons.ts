// The ways in which a suite asks whether two values are equal.
import ts from "typescript";
import { calleeName, isOperation, unwrapped } from "./syntax.js";
import type { Types, ValueTypes } from "./value-types.js";

export interface Operand {
  readonly node: ts.Expression;
  readonly types: Types;
  /** Whether `node` is a collection, and the operand is whatever that holds. */
  readonly isContents?: boolean;
}

export interface Equality {
  /** Whether both sides are first turned into one type, as by `==`. */
  readonly isLoose: boolean;
  /** Whether two objects are equal when their contents are. */
  readonly isDeep: boolean;
}

export interface ComparisonSyntax extends Equality {
  readonly node: ts.Node;
  readonly operands: readonly [Operand, Operand];
}

const STRICT: Equality = { isLoose: false, isDeep: false };
const LOOKUPS = ["includes", "indexOf", "lastIndexOf", "has", "get", "delete"];

function equalityOf(call: ts.CallExpression): Equality | undefined {
  const callee = call.expression.getText().replace(/\s/g, "");
  if (callee === "Object.is") return STRICT;
  if (calleeName(call) === "isDeepStrictEqual") return { isLoose: false, isDeep: true };
  if (!/assert\.(strict\.)?(not)?(deep)?(strict)?equal$/i.test(callee)) return undefined;
  return { isLoose: !/strict/i.test(callee), isDeep: /deep/i.test(callee) };
}

/** The expression that a constant stands for. */
export function originOf(expression: ts.Expression, values: ValueTypes, followed = new Set<ts.Node>()): ts.Expression {
  const node = unwrapped(expression);
  if (ts.isAsExpression(node)) return originOf(node.expression, values, followed);
  const declaration = ts.isIdentifier(node) ? values.usage.symbolOf(node)?.valueDeclaration : undefined;
  if (!declaration || !ts.isVariableDeclaration(declaration) || followed.has(declaration)) return node;
  const isConstant = ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const;
  return isConstant && declaration.initializer
    ? originOf(declaration.initializer, values, followed.add(declaration))
    : node;
}

/** The names in `["a", "b"]` or a Set of them, if nothing is added to it. Any one of them may be misspelt. */
function listedIn(collection: ts.Expression, values: ValueTypes): readonly ts.Expression[] | undefined {
  const origin = originOf(collection, values);
  const [given] = ts.isNewExpression(origin) && origin.expression.getText() === "Set" ? (origin.arguments ?? []) : [];
  const list = given ? originOf(given, values) : origin;
  if (!ts.isArrayLiteralExpression(list) || values.usage.addedTo(collection, "keys").length > 0) return undefined;
  const isText = (item: ts.Expression): boolean =>
    !ts.isSpreadElement(item) && values.of(item).every((type) => type.isStringLiteral());
  return list.elements.every(isText) ? list.elements : undefined;
}

export function comparisonsAt(node: ts.Node, values: ValueTypes): ComparisonSyntax[] {
  const operand = (expression: ts.Expression): Operand => ({ node: expression, types: values.of(expression) });
  const between = (left: ts.Expression, right: ts.Expression, equality: Equality): ComparisonSyntax => ({
    ...equality,
    node,
    operands: [operand(left), operand(right)],
  });
  if (isOperation(node, ["===", "!==", "==", "!="]))
    return [between(node.left, node.right, { isLoose: node.operatorToken.getWidth() === 2, isDeep: false })];
  if (ts.isCaseClause(node)) return [between(node.parent.parent.expression, node.expression, STRICT)];
  if (!ts.isCallExpression(node) || node.arguments.some(ts.isSpreadElement)) return [];
  const [first, second] = node.arguments;
  const equality = second && equalityOf(node);
  if (first && equality) return [between(first, second, equality)];
  if (!first || !ts.isPropertyAccessExpression(node.expression) || !LOOKUPS.includes(node.expression.name.text))
    return [];
  const collection = node.expression.expression;
  const items = listedIn(collection, values);
  if (items) return items.map((item) => between(first, item, STRICT));
  const contents = { node: collection, types: values.keysOf(collection), isContents: true };
  return [{ ...STRICT, node, operands: [operand(first), contents] }];
}
