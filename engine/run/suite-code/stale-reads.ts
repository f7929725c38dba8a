// Invariants that judge what set-up read, and not the state that a step left.
import type * as t from "@babel/types";
import type { ContractCalls } from "./contract-calls.js";
import { isAssertion, isFailing, judgedBy, statementsOf } from "./failures.js";
import type { IdleCheck } from "./idle-checks.js";
import { resultsOf } from "./results.js";
import { type VariableBinding, bindingOf, initialOf, isReference } from "./scope.js";
import { isCall, isFunction, isInside, isMember, lastNameOf, nodesIn, ownNodesOf } from "./source-file.js";

/** Tells what an invariant reads afresh from what set-up read once. */
class Freshness {
  private readonly seen = new Set<t.Node>();
  /** A variable that holds what a contract said in set-up. */
  stale: t.Identifier | undefined;

  constructor(
    private readonly calls: ContractCalls,
    private readonly check: t.Function,
  ) {}

  /** Whether a step could change it. When in doubt, it could. */
  isLive(expression: t.Node): boolean {
    if (this.seen.has(expression)) return false;
    this.seen.add(expression);
    if (this.calls.reachIn(expression) !== "nothing") return true;
    return nodesIn(expression).some((node) => {
      if (node.type === "ThisExpression" || (isMember(node) && lastNameOf(node) === "value")) return true;
      if (isCall(node) && isMember(node.callee) && this.calls.helpersOf(node).length > 0) return true;
      const binding = isReference(node) ? bindingOf(node) : undefined;
      return binding !== undefined && !isInside(binding.name, expression) && this.isLiveVariable(binding);
    });
  }

  private isLiveVariable(binding: VariableBinding): boolean {
    const { node, name } = binding;
    if (node.type === "ImportDeclaration") return !node.source.value.startsWith("squall-fuzz");
    if (binding.kind === "function") return this.isLive(node);
    const initial = initialOf(binding);
    if (!initial) return true;
    if (isFunction(initial)) return this.isLive(initial);
    if (isInside(node, this.check)) return this.isAssigned(name) || this.isLive(initial);
    if (!this.holdsRead(initial)) return nodesIn(initial).some((it) => isFunction(it) || it.type === "NewExpression");
    this.stale ??= name;
    return nodesIn(initial).some((it) => lastNameOf(it) === "ghost");
  }

  private isAssigned({ name }: t.Identifier): boolean {
    const isWrite = (it: t.Node): boolean => it.type === "ExpressionStatement" && !isAssertion(it.expression);
    return nodesIn(this.check.body).some((it) => isWrite(it) && nodesIn(it).some((part) => lastNameOf(part) === name));
  }

  private holdsRead(initial: t.Node): boolean {
    if (this.seen.has(initial) || isFunction(initial)) return false;
    this.seen.add(initial);
    const sources = nodesIn(initial).flatMap((node) => {
      const binding = isReference(node) ? bindingOf(node) : undefined;
      return (binding && initialOf(binding)) ?? [];
    });
    return this.calls.reachIn(initial) !== "nothing" || sources.some((source) => this.holdsRead(source));
  }
}

/** A condition of an invariant's that rests only on what a contract said in set-up. */
export function staleReads(check: t.Function, calls: ContractCalls): IdleCheck[] {
  const own = ownNodesOf(check.body);
  const conditions = [
    ...resultsOf(check).flatMap((it) => (typeof it === "object" ? [[it]] : [])),
    ...own.flatMap((it) => (isAssertion(it) ? [judgedBy(it)] : [])),
    ...own.flatMap((it) =>
      it.type === "IfStatement" && isFailing(statementsOf(it.consequent).at(-1), true) ? [[it.test]] : [],
    ),
  ];
  return conditions.flatMap((parts) => {
    const freshness = new Freshness(calls, check);
    if (parts.some((part) => freshness.isLive(part)) || !freshness.stale) return [];
    const what = `\`${freshness.stale.name}\`, which was read once, in set-up`;
    return {
      node: parts[0] as t.Node,
      message: `judges only ${what}, so no step can fail it. Make that read inside the invariant.`,
    };
  });
}
