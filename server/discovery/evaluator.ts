// Follows TypeScript far enough to see which functions are called with which names. It runs none of it.
import ts from "typescript";
import type { Site } from "../../engine/protocol/editor.js";
import { escape, memberOf, VariableScope, UNKNOWN, type Value } from "./value.js";

/** Helpers that call each other could otherwise take for ever. */
const MOST_CALLS = 5000;
const MUTATORS = new Set(["push", "unshift", "splice", "pop", "shift", "reverse", "sort", "fill"]);

/** One call of a function, or the top level of a file. */
interface EvaluationFrame {
  readonly scope: VariableScope;
  readonly results: Value[];
  /** How unsure things were when it began. */
  readonly doubt: number;
}

function siteOf(node: ts.Node): Site {
  const source = node.getSourceFile();
  const start = node.getStart(source);
  const end = node.end;
  return {
    file: source.fileName,
    range: { start: source.getLineAndCharacterOfPosition(start), end: source.getLineAndCharacterOfPosition(end) },
  };
}

const isBranching = (node: ts.Node): boolean =>
  ts.isIterationStatement(node, false) ||
  ts.isIfStatement(node) ||
  ts.isSwitchStatement(node) ||
  ts.isTryStatement(node) ||
  ts.isConditionalExpression(node) ||
  ts.isBinaryExpression(node);

const isTransparent = (node: ts.Node): node is ts.Node & { expression: ts.Expression } =>
  ts.isParenthesizedExpression(node) ||
  ts.isAssertionExpression(node) ||
  ts.isSatisfiesExpression(node) ||
  ts.isNonNullExpression(node) ||
  ts.isAwaitExpression(node);

export class Evaluator {
  /** Above zero inside code that may run any number of times, or not at all. */
  private doubt = 0;
  private calls = 0;
  private readonly active = new Set<ts.Node>();

  /** Whether what is being evaluated surely runs, and just once. */
  get isCertain(): boolean {
    return this.doubt === 0;
  }

  /** Whether some calls were not followed. */
  get isExhausted(): boolean {
    return this.calls > MOST_CALLS;
  }

  /** Gives the value of each statement, which for most is unknown. */
  runFile(source: ts.SourceFile, scope: VariableScope): Value[] {
    const frame = { scope, results: [], doubt: this.doubt };
    const values = this.statements(source.statements, frame);
    this.doubt = frame.doubt;
    return values;
  }

  private statements(statements: readonly ts.Statement[], frame: EvaluationFrame): Value[] {
    for (const it of statements) {
      if (ts.isFunctionDeclaration(it) && it.name && it.body)
        frame.scope.declare(it.name.text, this.closure(it, frame));
    }
    return statements.map((it) => this.evaluate(it, frame));
  }

  private doubting(work: () => void): void {
    this.doubt++;
    work();
    this.doubt--;
  }

  private evaluate(node: ts.Node, frame: EvaluationFrame): Value {
    if (ts.isIdentifier(node)) return frame.scope.get(node.text) ?? UNKNOWN;
    if (ts.isStringLiteralLike(node)) return { text: { value: node.text, site: siteOf(node) } };
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) return this.call(node, frame);
    if (ts.isPropertyAccessExpression(node)) return memberOf(this.evaluate(node.expression, frame), node.name.text);
    if (ts.isElementAccessExpression(node)) {
      const owner = this.evaluate(node.expression, frame);
      const key = this.keyOf(node.argumentExpression, frame);
      if (key === undefined) escape(owner);
      return memberOf(owner, key);
    }
    if (isTransparent(node) || ts.isExportAssignment(node)) return this.evaluate(node.expression, frame);
    if (ts.isFunctionLike(node)) return "body" in node ? this.closure(node, frame) : UNKNOWN;
    if (ts.isObjectLiteralExpression(node)) return this.record(node, frame);
    if (ts.isArrayLiteralExpression(node)) return { items: this.list(node.elements, frame).exact };
    if (ts.isTemplateExpression(node)) {
      const parts = node.templateSpans.flatMap((it) => [this.textOf(it.expression, frame), it.literal.text]);
      return this.joined([node.head.text, ...parts], node);
    }
    if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken)
      return this.joined([this.textOf(node.left, frame), this.textOf(node.right, frame)], node);
    this.perform(node, frame);
    return UNKNOWN;
  }

  /** For what has no value that matters. */
  private perform(node: ts.Node, frame: EvaluationFrame): void {
    if (ts.isTypeNode(node) || ts.isClassLike(node) || ts.isImportDeclaration(node)) return;
    if (ts.isVariableDeclaration(node)) {
      this.bind(node.name, node.initializer ? this.evaluate(node.initializer, frame) : UNKNOWN, frame);
    } else if (ts.isBlock(node)) {
      this.statements(node.statements, { ...frame, scope: new VariableScope(frame.scope) });
    } else if (ts.isReturnStatement(node)) {
      frame.results.push(node.expression ? this.evaluate(node.expression, frame) : UNKNOWN);
      // What follows may not be reached. The function's end takes this back.
      this.doubt++;
    } else if (isBranching(node)) {
      const inner = { ...frame, scope: new VariableScope(frame.scope) };
      // A value that goes into a choice or an assignment is lost from sight.
      this.doubting(() => ts.forEachChild(node, (child) => escape(this.evaluate(child, inner))));
      if (ts.isBinaryExpression(node)) this.forgetAssigned(node, frame);
    } else ts.forEachChild(node, (child) => void this.evaluate(child, frame));
  }

  private forgetAssigned({ left, operatorToken: { kind } }: ts.BinaryExpression, frame: EvaluationFrame): void {
    if (kind < ts.SyntaxKind.FirstAssignment || kind > ts.SyntaxKind.LastAssignment) return;
    let target: ts.Expression = left;
    while (ts.isPropertyAccessExpression(target) || ts.isElementAccessExpression(target)) target = target.expression;
    if (!ts.isIdentifier(target)) return;
    escape(frame.scope.get(target.text) ?? UNKNOWN);
    frame.scope.forget(target.text);
  }

  private textOf(node: ts.Node, frame: EvaluationFrame): string | undefined {
    return this.evaluate(node, frame).text?.value;
  }

  private joined(parts: readonly (string | undefined)[], node: ts.Node): Value {
    return parts.includes(undefined) ? UNKNOWN : { text: { value: parts.join(""), site: siteOf(node) } };
  }

  private keyOf(node: ts.Node, frame: EvaluationFrame): string | undefined {
    return ts.isNumericLiteral(node) ? node.text : this.textOf(node, frame);
  }

  private nameOf(name: ts.PropertyName | ts.BindingName, frame: EvaluationFrame): string | undefined {
    if (ts.isComputedPropertyName(name)) return this.keyOf(name.expression, frame);
    return "text" in name ? name.text : undefined;
  }

  /** After a spread of unknown length, nothing is known of any place. */
  private list(nodes: readonly ts.Expression[], frame: EvaluationFrame): { all: Value[]; exact: Value[] | undefined } {
    const parts = nodes.map((node) => {
      const isSpread = ts.isSpreadElement(node);
      const value = this.evaluate(isSpread ? node.expression : node, frame);
      return isSpread ? value.items : [value];
    });
    const all = parts.flatMap((part) => part ?? []);
    return { all, exact: parts.includes(undefined) ? undefined : all };
  }

  private record(node: ts.ObjectLiteralExpression, frame: EvaluationFrame): Value {
    const fields = new Map<string, Value>();
    let isPartial = false;
    for (const property of node.properties) {
      if (ts.isSpreadAssignment(property)) {
        const spread = this.evaluate(property.expression, frame);
        if (!spread.fields || spread.isPartial) {
          isPartial = true;
          for (const name of fields.keys()) fields.set(name, UNKNOWN);
        }
        for (const [name, value] of spread.fields ?? []) fields.set(name, value);
        continue;
      }
      const name = this.nameOf(property.name, frame);
      const source = ts.isPropertyAssignment(property) ? property.initializer : property;
      const value = this.evaluate(ts.isShorthandPropertyAssignment(source) ? source.name : source, frame);
      if (name === undefined) isPartial = true;
      else fields.set(name, value);
    }
    return { fields, isPartial };
  }

  private bind(name: ts.BindingName, value: Value, frame: EvaluationFrame): void {
    if (ts.isIdentifier(name)) return frame.scope.declare(name.text, value);
    name.elements.forEach((element, index) => {
      if (ts.isOmittedExpression(element)) return;
      const isList = ts.isArrayBindingPattern(name);
      const key = isList ? String(index) : this.nameOf(element.propertyName ?? element.name, frame);
      const isAbsent = value.fields && !value.isPartial && key !== undefined && !value.fields.has(key);
      const rest = isList ? { items: value.items?.slice(index) } : { ...value, isPartial: true };
      const fallback = isAbsent && element.initializer && this.evaluate(element.initializer, frame);
      this.bind(element.name, element.dotDotDotToken ? rest : fallback || memberOf(value, key), frame);
    });
  }

  private closure(node: ts.FunctionLikeDeclaration, outer: EvaluationFrame): Value {
    const call = (args: readonly Value[]): Value => {
      const { body, parameters } = node;
      if (!body || this.active.has(node) || ++this.calls > MOST_CALLS) {
        for (const arg of args) escape(arg);
        return UNKNOWN;
      }
      const frame: EvaluationFrame = { scope: new VariableScope(outer.scope), results: [], doubt: this.doubt };
      this.active.add(node);
      parameters.forEach(({ name, initializer, dotDotDotToken }, at) => {
        const given = dotDotDotToken ? { items: args.slice(at) } : args[at];
        this.bind(name, given ?? (initializer ? this.evaluate(initializer, frame) : UNKNOWN), frame);
      });
      if (ts.isBlock(body)) this.statements(body.statements, frame);
      else frame.results.push(this.evaluate(body, frame));
      this.active.delete(node);
      this.doubt = frame.doubt;
      if (frame.results.length === 1) return frame.results[0] as Value;
      for (const result of frame.results) escape(result);
      return UNKNOWN;
    };
    // Whoever has it may call it, as `forEach` does.
    const onEscape = (): void => this.doubting(() => void call(node.parameters.map(() => UNKNOWN)));
    return { call, onEscape };
  }

  private call(node: ts.CallExpression | ts.NewExpression, frame: EvaluationFrame): Value {
    const method = ts.isPropertyAccessExpression(node.expression) ? node.expression : undefined;
    const owner = method && this.evaluate(method.expression, frame);
    const callee = method ? memberOf(owner, method.name.text) : this.evaluate(node.expression, frame);
    const { all, exact } = this.list(node.arguments ?? [], frame);
    if (callee.call && exact) return callee.call(exact, siteOf(node));
    for (const value of [callee, ...all, { items: owner?.items }]) escape(value);
    if (owner?.items && MUTATORS.has(method?.name.text ?? "")) owner.items = undefined;
    return UNKNOWN;
  }
}
