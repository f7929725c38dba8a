// Interprets expressions, and the patterns that take values apart.
import type * as t from "@babel/types";
import { isRecord, setField } from "../../core/values/plain-data.js";
import { not } from "../../core/values/terms.js";
import { isProbes } from "../suite-code/instrument.js";
import { type CallSyntax, isCall, isMember, type Member } from "../suite-code/source-file.js";
import { ASSERTIONS } from "./builtins.js";
import type { Interpretation } from "./interpretation.js";
import { itemsOf } from "./lists.js";
import { keyFrom, member } from "./members.js";
import { binary, isPresent, isTruthy, unary } from "./operators.js";
import { pin } from "./pin.js";
import { Closure, type LocalScope } from "./scope.js";
import { NotUnderstood, ResultPart, Scalar } from "./values.js";

/** What is done with the value of a part of `a?.b.c()`. It is not called where the chain is cut short. */
type RestOfChain = (value: unknown, holder?: unknown) => unknown;

export class Expressions {
  constructor(
    private readonly run: Interpretation,
    private readonly scope: LocalScope,
  ) {}

  value(node: t.Node): unknown {
    return this.run.seen(this.compute(node));
  }

  /** Declares the variables of a pattern. */
  bind(pattern: t.Node, value: unknown): void {
    const { run } = this;
    switch (pattern.type) {
      case "Identifier":
        return this.scope.declare(pattern.name, value, run.branches.guards);
      case "AssignmentPattern": {
        const isAbsent = isTruthy(run, binary(run, "===", value, undefined));
        const fallback = (): unknown => this.value(pattern.right);
        return this.bind(
          pattern.left,
          run.branches.choose(isAbsent, fallback, () => value),
        );
      }
      case "ObjectPattern":
        for (const property of pattern.properties) {
          if (property.type === "RestElement") throw new NotUnderstood("the rest of an object");
          this.bind(property.value, member(run, value, this.key(property.key, property.computed)));
        }
        return;
      case "ArrayPattern":
        return this.bindItems(pattern.elements, value);
      default:
        throw new NotUnderstood(pattern.type);
    }
  }

  bindItems(patterns: readonly (t.Node | null)[], list: unknown): void {
    const { run } = this;
    // A tuple is taken apart whatever its length.
    const items = list instanceof ResultPart && Array.isArray(list.sample) ? list : itemsOf(run, list);
    for (const [at, pattern] of patterns.entries()) {
      if (pattern?.type === "RestElement") this.bind(pattern.argument, itemsOf(run, items).slice(at));
      else if (pattern) this.bind(pattern, member(run, items, at));
    }
  }

  private compute(node: t.Node): unknown {
    const { run, scope } = this;
    if (isCall(node) || isMember(node)) return this.chain(node, (value) => value);
    switch (node.type) {
      case "NumericLiteral":
      case "StringLiteral":
      case "BooleanLiteral":
        return node.value;
      case "BigIntLiteral":
        return BigInt(node.value);
      case "NullLiteral":
        return null;
      case "TemplateLiteral":
        return String.raw(
          { raw: node.quasis.map(({ value }) => value.cooked ?? "") },
          ...node.expressions.map((part) => pin(run, this.value(part))),
        );
      case "Identifier":
        return scope.valueOf(node.name);
      case "ThisExpression":
        return scope.valueOf("this");
      case "ArrayExpression":
        return this.list(node.elements);
      case "ObjectExpression":
        return this.record(node);
      case "ArrowFunctionExpression":
      case "FunctionExpression":
        return new Closure(node, scope);
      case "SequenceExpression":
        return node.expressions.map((part) => this.value(part)).at(-1);
      case "UnaryExpression":
        return unary(run, node.operator, this.value(node.argument));
      case "BinaryExpression":
        return binary(run, node.operator, this.value(node.left), this.value(node.right));
      case "LogicalExpression":
        return this.logical(node);
      case "ConditionalExpression":
        return run.branches.choose(
          isTruthy(run, this.value(node.test)),
          () => this.value(node.consequent),
          () => this.value(node.alternate),
        );
      case "AssignmentExpression": {
        if (node.operator === "=") return this.assign(node.left, this.value(node.right));
        const operator = node.operator.slice(0, -1);
        return this.assign(node.left, binary(run, operator, this.value(node.left), this.value(node.right)));
      }
      case "UpdateExpression":
        return this.update(node);
      default:
        throw new NotUnderstood(node.type);
    }
  }

  private key(node: t.Node, isComputed: boolean): string | number {
    return node.type === "Identifier" && !isComputed ? node.name : keyFrom(this.run, this.value(node));
  }

  private list(nodes: readonly (t.Node | null)[]): unknown[] {
    return nodes.flatMap((node) => {
      if (!node) throw new NotUnderstood("a hole in a list");
      return node.type === "SpreadElement" ? itemsOf(this.run, this.value(node.argument)) : [this.value(node)];
    });
  }

  private record({ properties }: t.ObjectExpression): object {
    const record = {};
    for (const property of properties) {
      if (property.type === "ObjectProperty") {
        setField(record, String(this.key(property.key, property.computed)), this.value(property.value));
        continue;
      }
      const spread = property.type === "SpreadElement" && pin(this.run, this.value(property.argument));
      if (!isRecord(spread)) throw new NotUnderstood(property.type);
      Object.assign(record, spread);
    }
    return record;
  }

  private logical({ operator, left, right }: t.LogicalExpression): unknown {
    const { run } = this;
    const first = this.value(left);
    const test = operator === "??" ? isPresent(run, first) : isTruthy(run, first);
    const isBoolean = operator !== "??" && first instanceof Scalar && first.type === "boolean";
    return run.branches.choose(
      operator === "&&" ? not(test) : test,
      () => (isBoolean ? operator === "||" : first),
      () => this.value(right),
    );
  }

  private assign(target: t.Node, value: unknown): unknown {
    if (target.type !== "Identifier") throw new NotUnderstood("an assignment to a part of a value");
    this.scope.assign(target.name, value, this.run.branches.guards);
    return value;
  }

  private update({ argument, operator, prefix }: t.UpdateExpression): unknown {
    const old = this.value(argument);
    const isBigint = typeof old === "bigint" || (old instanceof Scalar && old.type === "bigint");
    if (typeof old === "string") throw new NotUnderstood("a text that is counted");
    const updated = this.assign(argument, binary(this.run, operator.charAt(0), old, isBigint ? 1n : 1));
    return prefix ? updated : old;
  }

  private chain(node: CallSyntax | Member, rest: RestOfChain): unknown {
    const { run } = this;
    const head = isCall(node) ? node.callee : node.object;
    if (isMember(head) && head.object.type === "Identifier" && isProbes(head.object.name)) return rest([]);
    const take: RestOfChain = (value, holder) =>
      isCall(node)
        ? rest(this.call(node, value, holder))
        : rest(member(run, value, this.key(node.property, node.computed)), value);
    const takeIfPresent: RestOfChain = (value, holder) =>
      run.branches.choose(
        isPresent(run, value),
        () => take(value, holder),
        () => undefined,
      );
    const next = node.optional ? takeIfPresent : take;
    // Brackets end a chain: `(a?.b).c` throws if `a` is absent.
    const isCutOff = head.type.startsWith("Optional") && head.extra?.parenthesized === true;
    return (isCall(head) || isMember(head)) && !isCutOff ? this.chain(head, next) : next(this.value(head));
  }

  private call({ arguments: nodes }: CallSyntax, callee: unknown, holder: unknown): unknown {
    // The compiler writes a call of an imported function as `module.name.call(void 0, ...)`.
    const isIndirect = callee === Reflect.get(Function.prototype, "call");
    const code = isIndirect ? holder : callee;
    const skipped = isIndirect ? 1 : 0;
    const args = this.list(nodes.slice(0, skipped + (ASSERTIONS.get(code)?.operands ?? nodes.length)));
    return this.run.apply(code, args.slice(skipped), isIndirect ? args[0] : holder);
  }
}
