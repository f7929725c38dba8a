// Ghosts that an invariant judges by, and that no code of the suite's could update.
import type * as t from "@babel/types";
import { isParticipant } from "../../core/chain/participant.js";
import type { Ghost } from "../../core/suite/ghosts.js";
import { isRecord } from "../../core/values/plain-data.js";
import { isAssertion, isComparison, judgedBy } from "./failures.js";
import type { IdleCheck } from "./idle-checks.js";
import { bindingOf, initialOf, isReference, referencesIn, type VariableBinding } from "./scope.js";
import type { SetUpVariables } from "./set-up-variables.js";
import { ancestorsOf, bare, fileOf, isCall, isMember, lastNameOf, parentOf } from "./source-file.js";

const MUTATORS = /^(push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|set|add|delete|clear)$/;

const isFixed = (value: unknown): boolean => typeof value !== "object" || value === null || isParticipant(value);

/** A collection whose parts cannot be changed through a copy of them. */
function isFlat(value: unknown): boolean {
  if (value instanceof Map) return [...value].flat().every(isFixed);
  if (Array.isArray(value) || value instanceof Set) return [...(value as unknown[])].every(isFixed);
  return isRecord(value) && Object.values(value).every(isFixed);
}

/** The expression with the type assertions around it, and what that is part of. */
function useOf(node: t.Node): { readonly parent?: t.Node; readonly child: t.Node } {
  return [...ancestorsOf(node)].find(({ parent }) => bare(parent) === parent) ?? { child: node };
}

function isAssigned(member: t.Node): boolean {
  const { parent, child } = useOf(member);
  if (!parent) return false;
  if (parent.type === "ObjectProperty") return parentOf(parent)?.type === "ObjectPattern";
  if (parent.type === "UnaryExpression") return parent.operator === "delete";
  if (/^(Assignment|For(In|Of))/.test(parent.type)) return "left" in parent && parent.left === child;
  return ["UpdateExpression", "ArrayPattern", "RestElement"].includes(parent.type);
}

/** When in doubt, as where the ghost or its collection is handed on, it may. */
function mayUpdate(reference: t.Identifier, holdsCollection: boolean): boolean {
  const { parent: value } = useOf(reference);
  if (!value || !isMember(value) || lastNameOf(value) !== "value" || isAssigned(value)) return true;
  if (!holdsCollection) return false;
  const { parent, child } = useOf(value);
  if (parent?.type === "SpreadElement" || parent?.type === "ForOfStatement") return false;
  if (!parent || !isMember(parent) || parent.object !== child) return true;
  return isAssigned(parent) || MUTATORS.test(lastNameOf(parent) ?? "");
}

/** To demand that something stay equal to a ghost is only the stricter if the ghost never changes. */
function isDemandedEqual(reference: t.Identifier): boolean {
  const test = [...ancestorsOf(reference)].find(({ parent }) => isComparison(parent) || isAssertion(parent))?.parent;
  const isOpen = (side: t.Node): boolean => !side.type.endsWith("Literal") && lastNameOf(side) !== "undefined";
  if (test && isComparison(test)) return /^[=!]=/.test(test.operator) && [test.left, test.right].every(isOpen);
  return test !== undefined && isAssertion(test) && judgedBy(test).length === 2 && judgedBy(test).every(isOpen);
}

function isNeverUpdated(binding: VariableBinding, variables: SetUpVariables): boolean {
  const { node, name } = binding;
  const initial = initialOf(binding);
  const isGhost = parentOf(name) === node && initial && isCall(initial) && lastNameOf(initial.callee) === "ghost";
  const values = isGhost ? variables.valuesOf(name).map((ghost) => (ghost as Ghost<unknown> | undefined)?.value) : [];
  if (values.length === 0 || !values.every((value) => isFixed(value) || isFlat(value))) return false;
  const uses = fileOf(name)
    .nodes.filter(isReference)
    .filter((it) => it !== name && it.name === name.name && bindingOf(it) === binding);
  return !uses.some((use) => mayUpdate(use, !values.every(isFixed)));
}

/** @param code A function that ran as part of an invariant. */
export function idleGhosts(code: t.Node, variables: SetUpVariables): IdleCheck[] {
  const judgedGhosts = referencesIn(code).flatMap((it) => (isDemandedEqual(it) ? [] : (bindingOf(it) ?? [])));
  return [...new Set(judgedGhosts)]
    .filter((binding) => isNeverUpdated(binding, variables))
    .map(({ name }) => ({
      node: name,
      message: `judges by the ghost \`${name.name}\`, which nothing updates. Set it in a handler's \`call\`, or make it a plain constant.`,
    }));
}
