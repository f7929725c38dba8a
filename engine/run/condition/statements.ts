// Interprets the body of a function.
import type * as t from "@babel/types";
import { and, isFalse, isTrue, not, or, TRUE } from "../../core/values/terms.js";
import type { Term } from "../../protocol/report.js";
import { Expressions } from "./expressions.js";
import type { Interpretation } from "./interpretation.js";
import { entriesOf } from "./lists.js";
import { isTruthy } from "./operators.js";
import { pinTest } from "./pin.js";
import { Closure, LocalScope } from "./scope.js";
import { either, NotUnderstood } from "./values.js";

/** A way in which a statement does not go on to the next. Of a list, the first whose `when` is true is taken. */
interface Exit {
  /** A branch ends by throwing, or by not being understood. */
  readonly kind: "return" | "continue" | "end";
  readonly when: Term;
  readonly value?: unknown;
}

type Code = () => Exit[];

const goesOn = (exits: readonly Exit[]): Term => not(or(...exits.map(({ when }) => when)));
const onlyIf = (test: Term, exits: readonly Exit[]): Exit[] =>
  exits.map((exit) => ({ ...exit, when: and(test, exit.when) }));

function guarded({ branches }: Interpretation, guard: Term, code: Code): Exit[] {
  if (isFalse(guard)) return [];
  return branches.under(guard, code)?.value ?? [{ kind: "end", when: TRUE }];
}

function inOrder(run: Interpretation, parts: Iterable<Code>): Exit[] {
  const exits: Exit[] = [];
  for (const part of parts) {
    exits.push(...guarded(run, goesOn(exits), part));
    if (isFalse(goesOn(exits))) break;
  }
  return exits;
}

/** The exits from a loop, given those from one turn of it. */
const beyondTurn = (exits: readonly Exit[]): Exit[] =>
  exits.flatMap((exit, at) => {
    const skips = exits.slice(0, at).filter(({ kind }) => kind === "continue");
    return exit.kind === "continue" ? [] : onlyIf(goesOn(skips), [exit]);
  });

function conditional(run: Interpretation, { test, consequent, alternate }: t.IfStatement, scope: LocalScope): Exit[] {
  const answer = run.branches.decided(isTruthy(run, new Expressions(run, scope).value(test)));
  const yes = guarded(run, answer, () => execute(run, consequent, scope));
  const no = alternate ? guarded(run, not(answer), () => execute(run, alternate, scope)) : [];
  return [...onlyIf(answer, yes), ...(isFalse(goesOn(yes)) ? no : onlyIf(not(answer), no))];
}

function forOf(run: Interpretation, { left, right, body }: t.ForOfStatement, scope: LocalScope): Exit[] {
  const pattern = left.type === "VariableDeclaration" && left.kind !== "var" ? left.declarations[0]?.id : undefined;
  if (!pattern) throw new NotUnderstood("a loop with no variable of its own");
  const turn = (item: unknown): Exit[] => {
    const inner = new LocalScope(scope);
    new Expressions(run, inner).bind(pattern, item);
    return beyondTurn(execute(run, body, inner));
  };
  const turns = entriesOf(run, new Expressions(run, scope).value(right)).map(({ when, item }): Code => {
    const ifListed = (): Exit[] => guarded(run, when, () => turn(item));
    return () => onlyIf(when, ifListed());
  });
  return inOrder(run, turns);
}

/** The number of turns is pinned. */
function* turnsOf(
  run: Interpretation,
  { init, test, update, body }: t.ForStatement,
  outer: LocalScope,
): Iterable<Code> {
  let scope = new LocalScope(outer);
  const progress = { turns: 0, isOver: false };
  if (init?.type !== "VariableDeclaration" || !test) throw new NotUnderstood("a loop with no counter");
  yield () => execute(run, init, scope);
  const turn = (): Exit[] => {
    scope = scope.copy(run.branches.guards);
    const expressions = new Expressions(run, scope);
    if (update && progress.turns++ > 0) expressions.value(update);
    progress.isOver = !pinTest(run, isTruthy(run, expressions.value(test)));
    return progress.isOver ? [] : beyondTurn(execute(run, body, scope));
  };
  while (!progress.isOver) yield turn;
}

function block(run: Interpretation, { body }: t.BlockStatement, outer: LocalScope): Exit[] {
  const scope = new LocalScope(outer);
  for (const node of body)
    if (node.type === "FunctionDeclaration" && node.id)
      scope.declare(node.id.name, new Closure(node, scope), run.branches.guards);
  return inOrder(
    run,
    body.map((node) => () => execute(run, node, scope)),
  );
}

function execute(run: Interpretation, node: t.Statement, scope: LocalScope): Exit[] {
  const expressions = new Expressions(run, scope);
  switch (node.type) {
    case "EmptyStatement":
    case "FunctionDeclaration":
      return [];
    case "ExpressionStatement":
      expressions.value(node.expression);
      return [];
    case "VariableDeclaration":
      if (node.kind !== "const" && node.kind !== "let") throw new NotUnderstood(node.kind);
      for (const { id, init } of node.declarations) expressions.bind(id, init ? expressions.value(init) : undefined);
      return [];
    case "ReturnStatement":
      return [{ kind: "return", when: TRUE, value: node.argument ? expressions.value(node.argument) : undefined }];
    case "ContinueStatement":
      // One with a label is never reached, as a labelled statement is not understood.
      return [{ kind: "continue", when: TRUE }];
    case "ThrowStatement":
      // No `try` is understood, so nothing catches it.
      return run.branches.fail();
    case "BlockStatement":
      return block(run, node, scope);
    case "IfStatement":
      return conditional(run, node, scope);
    case "ForOfStatement":
      return forOf(run, node, scope);
    case "ForStatement":
      return inOrder(run, turnsOf(run, node, scope));
    default:
      throw new NotUnderstood(node.type);
  }
}

export function callClosure(run: Interpretation, closure: Closure, self: unknown, args: unknown[]): unknown {
  const { node } = closure;
  const { guards } = run.branches;
  if (node.async || node.generator) throw new NotUnderstood("a function that pauses");
  const scope = new LocalScope(closure.scope);
  if (node.type !== "ArrowFunctionExpression") scope.declare("this", self, guards);
  if (node.type === "FunctionExpression" && node.id) scope.declare(node.id.name, closure, guards);
  const expressions = new Expressions(run, scope);
  expressions.bindItems(node.params, args);
  if (node.body.type !== "BlockStatement") return expressions.value(node.body);

  const exits: Exit[] = [...block(run, node.body, scope), { kind: "return", when: TRUE }];
  const reachable = exits.slice(0, exits.findIndex(({ when }) => isTrue(when)) + 1);
  // Where a branch has ended the invariant is broken or undecided, whatever this gives.
  const returns = reachable.filter(({ kind }) => kind === "return");
  const last = returns.pop() ?? run.branches.end();
  return returns.reduceRight((otherwise, { when, value }) => either(when, value, otherwise), last.value);
}
