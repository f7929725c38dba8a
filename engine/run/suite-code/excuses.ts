// A call that runs only once something has failed is rightly never made in a run that holds.
import type * as t from "@babel/types";
import type { ContractCalls } from "./contract-calls.js";
import { isAssertion, isComparison, isFailing, isLog, judgedBy, statementsOf } from "./failures.js";
import { bindingOf, initialOf, referencesIn } from "./scope.js";
import {
  ancestorsOf,
  bare,
  functionAround,
  isCall,
  isFunction,
  isInside,
  isMember,
  lastNameOf,
  nodesIn,
  ownNodesOf,
  parentOf,
} from "./source-file.js";

/** Code that runs only when `test` comes out as `value`. */
interface Guard {
  readonly test: t.Node;
  readonly value: boolean;
  /** Whether the code is the branch that `test` chooses, and not what is left when it fails. */
  readonly isChosen?: boolean;
  /** Whether the code makes a comparison, and so may be a check in its own right. */
  readonly compares?: boolean;
}

const EXITS = /^(Return|Throw|Continue|Break)Statement$/;

/** Whether it is part of the message of a failure, or of a log, or leads to nothing but a failure. */
function explains(parent: t.Node, child: t.Node, isInvariant: boolean): boolean {
  if (parent.type === "ThrowStatement" || parent.type === "CatchClause" || isLog(parent)) return true;
  if (isFunction(parent) && child.type === "TemplateLiteral") return true;
  if (isAssertion(parent)) return !judgedBy(parent).includes(child);
  if (parent.type !== "BlockStatement" || !isFailing(parent.body.at(-1), isInvariant)) return false;
  const between = parent.body.slice(parent.body.indexOf(child as t.Statement), -1);
  return between.flatMap(ownNodesOf).every((it) => !EXITS.test(it.type) || isFailing(it, isInvariant));
}

function guardOf(parent: t.Node, child: t.Node): Guard | undefined {
  if (parent.type === "LogicalExpression" && parent.right === child)
    return { test: parent.left, value: parent.operator === "&&" };
  if ((parent.type === "IfStatement" || parent.type === "ConditionalExpression") && parent.test !== child)
    return { test: parent.test, value: parent.consequent === child, isChosen: parent.consequent === child };
  if (parent.type !== "BlockStatement") return undefined;
  const exit = parent.body
    .slice(0, parent.body.indexOf(child as t.Statement))
    .findLast((it) => it.type === "IfStatement" && EXITS.test(statementsOf(it.consequent).at(-1)?.type ?? ""));
  return exit?.type === "IfStatement" ? { test: exit.test, value: false } : undefined;
}

const isZero = (node: t.Node): boolean =>
  /^(Numeric|BigInt)Literal$/.test(node.type) && Number("value" in node && node.value) === 0;

/** `supply === 0n ||`, `if (supply > 0n)` and `loan === undefined ||` wait for there to be something, or nothing, to check. */
function waitsForSomething({ operator, right }: t.BinaryExpression): boolean {
  return lastNameOf(right) === "undefined" || (isZero(right) && operator !== "<" && operator !== ">=");
}

/** Whether a comparison that comes out as `value` has found its `read` side equal to the other, or above it. */
function hasReached({ operator, left }: t.BinaryExpression, read: t.Node, value: boolean): boolean {
  if (/^[=!]=/.test(operator)) return operator.startsWith("=") === value;
  return (operator.startsWith(">") === (read === left)) === value;
}

const compares = (code: t.Node): boolean =>
  nodesIn(code).some((it) => isComparison(it) || (isAssertion(it) && judgedBy(it).length === 2));

/** Whether a call's result is the whole answer, as that of `is_paused()` is. */
function isAnswer(call: t.Node): boolean {
  const parent = parentOf(call);
  if (parent?.type === "UnaryExpression") return isAnswer(parent);
  return (
    parent !== undefined && (["ReturnStatement", "ConditionalExpression"].includes(parent.type) || isAssertion(parent))
  );
}

export class Excuses {
  /**
   * @param root A function that ran as part of a handler or an invariant.
   * @param hasRun Whether another function did.
   */
  constructor(
    private readonly calls: ContractCalls,
    private readonly root: t.Node,
    private readonly isInvariant: boolean,
    private readonly hasRun: (code: t.Node) => boolean,
  ) {}

  /** @param isRead Whether the call changes nothing. A handler's write is never a mere excuse. */
  covers(call: t.Node, isRead: boolean): boolean {
    let guard: Guard | undefined;
    for (const { parent, child } of ancestorsOf(call)) {
      if (explains(parent, child, this.isInvariant)) return true;
      // A default, for a value that was always there.
      if (parent.type === "LogicalExpression" && parent.operator === "??" && parent.right === child) return true;
      const nearest = guard ? undefined : guardOf(parent, child);
      if (nearest) guard = { ...nearest, compares: compares(child) };
      if (parent === this.root) break;
    }
    if (guard && this.isOption(guard.test)) return true;
    if (!guard || !(isRead || this.isInvariant)) return false;
    // An assertion that asks only whether a contract is in some mode is an excuse, in whichever branch it is.
    const answers = isAssertion(call) ? judgedBy(call).filter((it, _, all) => all.length === 1 && isCall(it)) : [call];
    return this.isFailedCheck({ ...guard, isChosen: guard.isChosen && !answers.some(isAnswer) });
  }

  /** A test of what was given to a function that declares suites or handlers. Another use of it takes the other branch. */
  private isOption(test: t.Node): boolean {
    const isGiven = (name: t.Identifier): boolean => {
      const binding = bindingOf(name);
      return binding?.kind === "parameter" && !isInside(binding.node, this.root) && !this.hasRun(binding.node);
    };
    const isOfState = (it: t.Node): boolean => isMember(it) && ["value", "now"].includes(lastNameOf(it) ?? "");
    const names = referencesIn(test).filter(({ name }) => name !== "undefined");
    return names.length > 0 && names.every(isGiven) && !nodesIn(test).some((it) => isCall(it) || isOfState(it));
  }

  /** True of `balance() >= 0n ||`, which is the check itself, and not of `!paused() ||` or of a step's handler. */
  private isFailedCheck(guard: Guard): boolean {
    const { test, value, isChosen } = guard;
    const node = bare(test);
    if (node.type === "UnaryExpression" && node.operator === "!")
      return this.isFailedCheck({ ...guard, test: node.argument, value: !value, isChosen: false });
    if (node.type === "LogicalExpression") return this.isFailedCheck({ ...guard, test: node.right });
    const [only, ...others] = node.type === "Identifier" ? this.sourcesOf(node) : [];
    if (
      only &&
      others.length === 0 &&
      (only.end ?? 0) < (node.start ?? 0) &&
      /^(Binary|Logical|Unary)Expression$/.test(only.type)
    )
      return this.isFailedCheck({ ...guard, test: only });
    if (isComparison(node)) {
      const isEqual = node.operator.startsWith("=") === value;
      if (node.right.type === "BooleanLiteral")
        return this.isFailedCheck({ test: node.left, value: node.right.value === isEqual });
      if (lastNameOf(node.left) === "kind" && node.right.type === "StringLiteral")
        return (node.right.value === "success") !== isEqual;
      if (waitsForSomething(node) || (guard.compares && this.waitsForConstant(node, value))) return false;
      // `if (a > b)` mostly chooses a state to check, where `if (a !== b)` and `if (a < 0n)` have found a fault.
      const isFault = node.operator.startsWith("!") || (node.operator === "<" && isZero(node.right));
      return (!isChosen || isFault) && this.readsContract(node);
    }
    if (lastNameOf(node) === "error") return value;
    const isOfMany = isCall(node) && ["some", "every"].includes(lastNameOf(node.callee) ?? "");
    return (isOfMany || !value) && this.readsContract(node);
  }

  /** `count() < 10 ||` and `phase() !== "closed" ||` wait for a read to reach a constant. */
  private waitsForConstant(test: t.BinaryExpression, value: boolean): boolean {
    const isConstant = (side: t.Node): boolean =>
      !nodesIn(side).some((it) => isCall(it) || isMember(it)) &&
      referencesIn(side).every((name) => !isInside(bindingOf(name)?.name ?? this.root, this.root));
    const read = isConstant(test.right) ? test.left : isConstant(test.left) ? test.right : undefined;
    return read !== undefined && hasReached(test, read, value);
  }

  /** Also through the root's own variables. */
  readsContract(node: t.Node, seen = new Set<t.Node>()): boolean {
    if (seen.has(node)) return false;
    seen.add(node);
    const isResult = (it: t.Node): boolean =>
      isMember(it) && lastNameOf(it) === "value" && lastNameOf(it.object) === "outcome";
    return (
      this.calls.reachIn(node) !== "nothing" ||
      nodesIn(node).some(isResult) ||
      referencesIn(node).some((name) => this.sourcesOf(name).some((source) => this.readsContract(source, seen)))
    );
  }

  /** All that is ever put in a variable of the root's own. */
  private sourcesOf(reference: t.Identifier): t.Node[] {
    const binding = bindingOf(reference);
    if (binding?.kind !== "variable" || !isInside(binding.node, this.root)) return [];
    const assigned = nodesIn(functionAround(binding.node) ?? this.root).flatMap((it) =>
      it.type === "AssignmentExpression" && lastNameOf(it.left) === reference.name ? it.right : [],
    );
    return [initialOf(binding) ?? [], assigned].flat();
  }
}
