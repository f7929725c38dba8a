// Checks that are written so that they cannot fail.
import type * as t from "@babel/types";
import type { ContractCalls } from "./contract-calls.js";
import { isAssertion, isComparison, isLiteral, isLog, onlyLogs, statementsOf } from "./failures.js";
import { endingsOf, resultsOf } from "./results.js";
import { bare, type CallSyntax, isCall, isFunction, isMember, lastNameOf, nodesIn, quoted } from "./source-file.js";

export interface IdleCheck {
  readonly node: t.Node;
  readonly message: string;
}

/** A call whose result is not used is there for what it may throw, as is a helper that asserts. */
function mayThrow(code: t.Node, calls: ContractCalls, seen = new Set<t.Node>()): boolean {
  if (seen.has(code)) return false;
  seen.add(code);
  return nodesIn(code).some(
    (it) =>
      it.type === "ThrowStatement" ||
      isAssertion(it) ||
      (it.type === "ExpressionStatement" && isCall(it.expression) && !isLog(it.expression)) ||
      (isCall(it) && calls.helpersOf(it).some((helper) => mayThrow(helper, calls, seen))),
  );
}

/** `if (...) return true` with nothing after it that could fail. */
function endsInPassing({ body }: t.Function): boolean {
  const isMute = (statement: t.Statement): boolean =>
    statementsOf(statement).every(
      (it) =>
        onlyLogs(it) || (it.type === "ReturnStatement" && endingsOf(it.argument).every((end) => end === undefined)),
    );
  const last = body.type === "BlockStatement" ? body.body.findLast((it) => !isMute(it)) : undefined;
  if (last?.type !== "IfStatement" || (last.alternate && !isMute(last.alternate))) return false;
  const [only, ...rest] = statementsOf(last.consequent);
  return only?.type === "ReturnStatement" && isLiteral(only.argument, true) && rest.length === 0;
}

/** @param check An invariant's function, or one whose result that returns. */
export function decidesOnlyToPass(check: t.Function, calls: ContractCalls): IdleCheck[] {
  const results = resultsOf(check);
  const canOnlyPass =
    results.includes(true) && results.every((it) => it === true || it === undefined) && !mayThrow(check, calls);
  if (endsInPassing(check) || (canOnlyPass && results.includes(undefined))) {
    const message = "returns true when its condition holds, and nothing when it does not, which is no failure.";
    return [{ node: check, message: `${message} Return the condition itself.` }];
  }
  // `() => true` has a doubt already, as it reads nothing.
  if (!canOnlyPass || check.body.type === "BooleanLiteral") return [];
  return [{ node: check, message: "can only return true, and neither throws nor asserts. Return its condition." }];
}

/** Whether it is there for its yes or no, and does nothing else. */
function isQuestion(code: t.Function, calls: ContractCalls): boolean {
  const answers = resultsOf(code).some((it) => it === false || (typeof it === "object" && isComparison(it)));
  return answers && !mayThrow(code, calls) && calls.reachIn(code) !== "writes";
}

/** The functions whose answers a call gives back, or drops. */
function askedBy(call: CallSyntax, calls: ContractCalls): t.Function[] {
  const asksItsArgument = /^(every|some|forEach|map|probe|before)$/.test(lastNameOf(call.callee) ?? "");
  const isDirect = call.callee.type === "Identifier" && call.arguments.every((it) => !isFunction(it));
  const callees = isDirect ? calls.helpersOf(call).filter(({ type }) => !type.endsWith("Method")) : [];
  return [
    ...(asksItsArgument ? call.arguments.flatMap((it) => (isFunction(it) ? it : [])) : []),
    ...callees.slice(0, 1),
  ];
}

/** Why a statement that is only this expression does nothing, and what to do. */
function whyIdle(node: t.Node, calls: ContractCalls, isInvariant: boolean): string | undefined {
  if (
    (node.type === "NewExpression" || (isCall(node) && !isMember(node.callee))) &&
    /^([A-Z]\w*)?(Error|Concern)$/.test(lastNameOf(node.callee) ?? "")
  )
    return `makes ${quoted(node)} and does not throw it. Put \`throw\` before it.`;
  if (isLog(node) && isCall(node) && lastNameOf(node.callee) === "assert")
    return "uses console.assert, which only prints. Use the `assert` of squall-fuzz.";
  if (isMember(node)) return `names ${quoted(node)} and does nothing with it. Call it, if it is a function.`;
  const isDropped = isComparison(node) || (isCall(node) && askedBy(node, calls).some((it) => isQuestion(it, calls)));
  const advice = isInvariant ? "Return it, or give it to assert." : "Give it to assert.";
  return isDropped ? `drops the answer of ${quoted(node)}, so that cannot fail. ${advice}` : undefined;
}

export function idleStatements(code: t.Node, calls: ContractCalls, isInvariant: boolean): IdleCheck[] {
  return nodesIn(code).flatMap((node) => {
    const message = node.type === "ExpressionStatement" && whyIdle(bare(node.expression), calls, isInvariant);
    return message ? { node, message } : [];
  });
}

/** A step's value is only recorded, so a handler that returns a verdict on a contract has not checked it. */
export function returnedVerdicts(call: t.Function, calls: ContractCalls): IdleCheck[] {
  const results = resultsOf(call);
  // In `ready() > 0n && pay()` the comparison is a condition.
  if (results.some((it) => typeof it === "object" && !isComparison(it))) return [];
  return results.flatMap((node) =>
    typeof node === "object" && isComparison(node) && calls.reachIn(node) !== "nothing"
      ? { node, message: `returns ${quoted(node)}, and a handler does not fail by returning false. Give it to assert.` }
      : [],
  );
}
