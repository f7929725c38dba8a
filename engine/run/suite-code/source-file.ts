// A file of the user's suite as a syntax tree, with the ways to move about in it.
import { createRequire } from "node:module";
import type * as t from "@babel/types";
import { displayPath } from "../../core/location.js";
import type { SourceLocation } from "../../protocol/report.js";

export type CallSyntax = t.CallExpression | t.OptionalCallExpression;
export type Member = t.MemberExpression | t.OptionalMemberExpression;

const LONGEST_QUOTE = 60;
const FUNCTIONS = /^(ArrowFunctionExpression|Function(Expression|Declaration)|(Object|Class|ClassPrivate)Method)$/;
const WRAPPERS = /^TS(As|Satisfies|NonNull)Expression$|^TSTypeAssertion$/;

const parents = new WeakMap<t.Node, t.Node>();
const files = new WeakMap<t.Node, SourceFile>();

/** The parser is loaded only for a suite of the user's. */
export function parseSource(source: string, errorRecovery = false): t.File {
  const { parse } = createRequire(import.meta.url)("@babel/parser") as typeof import("@babel/parser");
  return parse(source, { sourceType: "module", plugins: ["typescript"], errorRecovery, attachComment: false });
}

const isNode = (value: unknown): value is t.Node => typeof (value as t.Node | null | undefined)?.type === "string";

export const childrenOf = (node: t.Node): t.Node[] => Object.values(node).flat().filter(isNode);

/** The node and all that is inside it, in the order of the text. @param enters Whether to look inside a part. */
export function nodesIn(root: t.Node, enters: (part: t.Node) => boolean = () => true): t.Node[] {
  const nodes: t.Node[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    if (node === root || enters(node)) for (const child of childrenOf(node).reverse()) pending.push(child);
  }
  return nodes;
}

export class SourceFile {
  /** A node's place in this list is its id. */
  readonly nodes: readonly t.Node[];
  readonly comments: readonly t.Comment[];

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    const { program, comments } = parseSource(text, true);
    this.comments = comments ?? [];
    this.nodes = nodesIn(program);
    for (const node of this.nodes) {
      files.set(node, this);
      for (const child of childrenOf(node)) parents.set(child, node);
    }
  }
}

export const fileOf = (node: t.Node): SourceFile => files.get(node) as SourceFile;
export const parentOf = (node: t.Node): t.Node | undefined => parents.get(node);

/** Innermost first, each with its child on the way down to `node`. */
export function* ancestorsOf(node: t.Node): Generator<{ readonly parent: t.Node; readonly child: t.Node }> {
  let child = node;
  for (let parent = parentOf(child); parent; parent = parentOf(child)) {
    yield { parent, child };
    child = parent;
  }
}

export const isFunction = (node: t.Node | null | undefined): node is t.Function => FUNCTIONS.test(node?.type ?? "");

export const isCall = (node: t.Node): node is CallSyntax =>
  node.type === "CallExpression" || node.type === "OptionalCallExpression";

export const isMember = (node: t.Node): node is Member =>
  node.type === "MemberExpression" || node.type === "OptionalMemberExpression";

export function functionAround(node: t.Node): t.Function | undefined {
  for (const { parent } of ancestorsOf(node)) if (isFunction(parent)) return parent;
  return undefined;
}

export const isInside = (node: t.Node, outer: t.Node): boolean =>
  node === outer || [...ancestorsOf(node)].some(({ parent }) => parent === outer);

/** Without what runs only when a function inside it is called. */
export const ownNodesOf = (root: t.Node): t.Node[] => nodesIn(root, (part) => !isFunction(part));

/** An expression without the type assertions around it. */
export function bare(node: t.Node): t.Node {
  return WRAPPERS.test(node.type) ? bare((node as t.TSAsExpression).expression) : node;
}

/** The name of a variable, or the last one in `a.b.c`. It is undefined where that is computed. */
export function lastNameOf(expression: t.Node): string | undefined {
  const node = bare(expression);
  if (node.type === "Identifier") return node.name;
  if (!isMember(node)) return undefined;
  if (node.property.type === "StringLiteral") return node.property.value;
  return node.computed ? undefined : lastNameOf(node.property);
}

/** The first name in `a.b.c`. */
export function firstNameOf(expression: t.Node): string | undefined {
  const node = bare(expression);
  return isMember(node) ? firstNameOf(node.object) : node.type === "Identifier" ? node.name : undefined;
}

export const locate = (node: t.Node): SourceLocation => ({
  file: displayPath(fileOf(node).path),
  line: node.loc?.start.line ?? 1,
});

/** Its text on one line, for a message. */
export function quoted(node: t.Node): string {
  const text = fileOf(node)
    .text.slice(node.start ?? 0, node.end ?? 0)
    .replace(/\s+/g, " ");
  return `\`${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}\``;
}
