// The arguments with which a test called a function, as choices from which the solver can go on.
import type { Form } from "../../../contract/interface.js";
import type { Fields } from "../../../core/values/plain-data.js";
import type { Assignment, ParameterChoice } from "../../solver/parameter.js";
import { isSame, itemIdOf, lengthIdOf } from "../../values/index.js";
import type { Goal } from "../moves/goal.js";
import type { MoveRunner } from "../moves/move-runner.js";

const MOST_SUGGESTED = 3;
/** Each choice of a union's case, or of an option, brings up the choices inside it. */
const DEEPEST_CHOICE = 3;

/** What each parameter of the solver would have to be, by its id. */
function wantedBy(goal: Goal, args: Fields, nameOf: (address: unknown) => string | undefined): Map<string, unknown> {
  const wanted = new Map<string, unknown>();
  const want = (id: string, value: unknown): void => {
    if (!wanted.has(id) && value !== undefined) wanted.set(id, value);
  };

  function visit(form: Form, value: unknown, path: string, index?: number): void {
    const parts = (forms: readonly Form[], values: unknown, step: (at: number) => string, position = index): void =>
      forms.forEach((part, at) =>
        visit(part, (values as unknown[] | undefined)?.[at], `${path}.${step(at)}`, position),
      );
    if (form.kind === "optional") {
      want(`${path}?`, value !== undefined);
      if (value !== undefined) visit(form.item, value, path, index);
    } else if (form.kind === "list" || form.kind === "map") {
      const items = Array.isArray(value) || value instanceof Map ? [...(value as unknown[])] : [];
      want(lengthIdOf(path), items.length);
      for (const [at, item] of items.entries()) {
        if (form.kind === "map") parts([form.key, form.item], item, String, at);
        else visit(form.item, item, `${path}.0`, at);
      }
    } else if (form.kind === "tuple") parts(form.items, value, String);
    else if (form.kind === "record") {
      for (const { name, form: part } of form.fields)
        visit(part, (value as Fields | undefined)?.[name], `${path}.${name}`, index);
    } else if (form.kind === "union") {
      const { tag = "", values } = (value ?? {}) as { tag?: string; values?: unknown[] };
      want(`${path}|`, tag);
      parts(form.cases.get(tag) ?? [], values, (at) => `${tag}${at || ""}`);
    } else {
      const leaf = form.kind === "address" ? nameOf(value) : value;
      want(path, leaf);
      if (index !== undefined) want(itemIdOf(path, index), leaf);
    }
  }

  for (const { name, form } of goal.form.inputs) visit(form, args[name], name);
  return wanted;
}

function assignmentFor(runner: MoveRunner, goal: Goal, wanted: ReadonlyMap<string, unknown>): Assignment {
  const choices = new Map<string, ParameterChoice>([...wanted].map(([id, operand]) => [id, { operand }]));
  for (let depth = 0; depth < DEEPEST_CHOICE; depth++) {
    // A flag, an enum, an option and a union take no operand, and have all their values among their candidates.
    for (const { id, candidates, fromOperand } of runner.choose(goal.move(choices)).parameters) {
      const rank = fromOperand || !wanted.has(id) ? -1 : candidates.findIndex((it) => isSame(it, wanted.get(id)));
      if (rank >= 0) choices.set(id, { rank });
    }
  }
  return choices;
}

/** The latest first, after those that select the goal's own action. */
export function recordedAssignments(runner: MoveRunner, goal: Goal): Assignment[] {
  const calls = runner.draft.test?.recordedCalls ?? [];
  const disagreements = (wanted: ReadonlyMap<string, unknown>): number =>
    [...goal.pins].filter(([id, pin]) => "operand" in pin && !isSame(pin.operand, wanted.get(id))).length;
  return calls
    .filter((call) => call.contract === goal.contract.name && call.function === goal.form.name)
    .map(({ args }) => wantedBy(goal, args, (address) => runner.roster.nameOf(address)))
    .sort((left, right) => disagreements(left) - disagreements(right))
    .slice(0, MOST_SUGGESTED)
    .map((wanted) => assignmentFor(runner, goal, wanted));
}
