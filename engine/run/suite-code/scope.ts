// Which declaration a name in a suite stands for.
import type * as t from "@babel/types";
import { ancestorsOf, bare, isFunction, isMember, nodesIn, parentOf } from "./source-file.js";

export interface VariableBinding {
  readonly name: t.Identifier;
  readonly kind: "parameter" | "variable" | "function" | "class" | "import";
  /** The function that has the parameter, the variable's declarator, or the whole declaration. */
  readonly node: t.Node;
}

/** The variables that a parameter or a declarator makes. */
export function namesIn(pattern: t.Node | null): t.Identifier[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern];
    case "ObjectPattern":
      return pattern.properties.flatMap((it) => namesIn(it.type === "RestElement" ? it : it.value));
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "AssignmentPattern":
      return namesIn(pattern.left);
    case "RestElement":
      return namesIn(pattern.argument);
    default:
      return [];
  }
}

export function bindingsOf(statement: t.Node | null | undefined): VariableBinding[] {
  switch (statement?.type) {
    case "VariableDeclaration":
      return statement.declarations.flatMap((node) =>
        namesIn(node.id).map((name): VariableBinding => ({ name, kind: "variable", node })),
      );
    case "FunctionDeclaration":
    case "ClassDeclaration": {
      const kind = statement.type === "ClassDeclaration" ? "class" : "function";
      return statement.id ? [{ name: statement.id, kind, node: statement }] : [];
    }
    case "ImportDeclaration":
      return statement.specifiers.map(({ local }) => ({ name: local, kind: "import", node: statement }));
    case "ExportNamedDeclaration":
      return bindingsOf(statement.declaration);
    default:
      return [];
  }
}

function declaredBy(scope: t.Node): VariableBinding[] {
  const parameters = (patterns: readonly (t.Node | null)[]): VariableBinding[] =>
    patterns.flatMap(namesIn).map((name) => ({ name, kind: "parameter", node: scope }));
  if (isFunction(scope)) return parameters(scope.params);
  switch (scope.type) {
    case "Program":
    case "BlockStatement":
      return scope.body.flatMap(bindingsOf);
    case "SwitchCase":
      return scope.consequent.flatMap(bindingsOf);
    case "ForStatement":
      return bindingsOf(scope.init);
    case "ForOfStatement":
    case "ForInStatement":
      return bindingsOf(scope.left);
    case "CatchClause":
      return parameters([scope.param ?? null]);
    default:
      return [];
  }
}

const scopes = new WeakMap<t.Node, Map<string, VariableBinding>>();

/** Undefined for a global. */
export function bindingOf(reference: t.Identifier): VariableBinding | undefined {
  for (const { parent } of ancestorsOf(reference)) {
    const scope = scopes.get(parent) ?? new Map(declaredBy(parent).map((it) => [it.name.name, it]));
    scopes.set(parent, scope);
    const binding = scope.get(reference.name);
    if (binding) return binding;
  }
  return undefined;
}

/** False for the name of a member or a key, which stands for no variable. */
export function isReference(node: t.Node): node is t.Identifier {
  const parent = parentOf(node);
  if (node.type !== "Identifier" || !parent) return false;
  if (isMember(parent)) return parent.object === node || parent.computed;
  return !("key" in parent) || parent.key !== node || ("computed" in parent && parent.computed === true);
}

export const referencesIn = (root: t.Node): t.Identifier[] => nodesIn(root).filter(isReference);

/** What a variable begins as. For a part of a pattern it is the whole, and for a loop's variable the list. */
export function initialOf({ node }: VariableBinding): t.Node | undefined {
  if (node.type !== "VariableDeclarator") return undefined;
  const loop = [...ancestorsOf(node)][1]?.parent;
  const initial = node.init ?? (loop?.type === "ForOfStatement" ? loop.right : undefined);
  return initial && bare(initial);
}

/** The function that a name was declared as, in its own file. */
export function functionNamed(reference: t.Identifier): t.Function | undefined {
  const binding = bindingOf(reference);
  const node = binding?.kind === "function" ? binding.node : binding && initialOf(binding);
  return isFunction(node) ? node : undefined;
}
