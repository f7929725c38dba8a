// Adds to a suite's source the probes that tell what it runs. Every line stays where it was.
import type * as t from "@babel/types";
import { isComparison } from "./failures.js";
import { bindingOf, bindingsOf, isReference, namesIn } from "./scope.js";
import {
  ancestorsOf,
  type CallSyntax,
  functionAround,
  isCall,
  isFunction,
  lastNameOf,
  parentOf,
  type SourceFile,
} from "./source-file.js";

export const PROBES_MODULE = "squall-fuzz/probes";
const PROBES = "$squall";
const CAUGHT = "$squallCaught";

/** What instrumented code calls. Each number is a node's id. */
export interface Probes {
  /** It gives no arguments, and is spread after a call's own, so that it runs only when the call is really made. It also goes before a comparison. */
  call(id: number): readonly [];
  enter(id: number): void;
  variable(id: number, read: () => unknown): void;
  caught(id: number, thrown: unknown): void;
}

/** After another spread, V8 would no longer name a misspelt method in its error. */
export const isProbed = (node: t.Node): node is CallSyntax =>
  isCall(node) &&
  node.callee.type !== "Import" &&
  !["require", "eval"].includes(lastNameOf(node.callee) ?? "") &&
  node.arguments.every(({ type }) => type !== "SpreadElement");

/** One that begins a statement could be taken for a call of the line above, once it is in brackets. */
export function isProbedComparison(node: t.Node): boolean {
  const statement =
    isComparison(node) && [...ancestorsOf(node)].find(({ parent }) => parent.type.endsWith("Statement"));
  return isComparison(node) && !(statement && statement.parent.start === node.start);
}

/** Whether instrumented code reaches its probes by this name. */
export const isProbes = (name: string): boolean => /^\$squall\d+$/.test(name);

/** The id that a function's first probe gives, if it is one of the suite's own. */
export function probeIn(code: unknown): { readonly file: number; readonly id: number } | undefined {
  const [, file, id] = /\$squall(\d+)\.enter\((\d+)\)/.exec(String(code)) ?? [];
  return id === undefined ? undefined : { file: Number(file), id: Number(id) };
}

/** Only a variable that a function inside its own refers to can outlive set-up. Classes show which objects are the user's. */
function capturedNames({ nodes }: SourceFile): Set<t.Node> {
  const captured = new Set<t.Node>();
  for (const reference of nodes.filter(isReference)) {
    const binding = bindingOf(reference);
    if (!binding) continue;
    const isExported = parentOf(parentOf(binding.node) ?? reference)?.type === "ExportNamedDeclaration";
    if (binding.kind === "class" || isExported || functionAround(reference) !== functionAround(binding.name))
      captured.add(binding.name);
  }
  return captured;
}

interface Insertion {
  readonly at: number;
  readonly text: string;
}

/** @param index The file's number among those of its suite. */
export function instrument(file: SourceFile, index: number): string {
  const probes = `${PROBES}${index}`;
  const ids = new Map(file.nodes.map((node, id) => [node, id]));
  const captured = capturedNames(file);
  // Where several fall on one place, inner nodes close first and outer ones open first.
  const opening: Insertion[] = [];
  const closing: Insertion[] = [];
  const open = (at: number, text: string): void => void opening.push({ at, text });
  const close = (at: number, text: string): void => void closing.push({ at, text });
  const variables = (names: readonly t.Identifier[]): string[] =>
    names.filter((it) => captured.has(it)).map((it) => `${probes}.variable(${ids.get(it)}, () => ${it.name})`);
  const startOf = (node: t.Node): number => node.start ?? 0;
  const endOf = (node: t.Node): number => node.end ?? 0;

  for (const [node, id] of ids) {
    if (isProbed(node)) {
      const comma = node.arguments.length > 0 && node.extra?.trailingComma === undefined ? ", " : "";
      close(endOf(node) - 1, `${comma}...${probes}.call(${id})`);
    } else if (isProbedComparison(node)) {
      open(startOf(node), `(${probes}.call(${id}), `);
      close(endOf(node), ")");
    } else if (isFunction(node)) {
      const first = [`${probes}.enter(${id})`, ...variables(node.params.flatMap(namesIn))].join(", ");
      if (node.body.type === "BlockStatement") open(startOf(node.body) + 1, `${first};`);
      else {
        open(startOf(node.body), `(${first}, `);
        close(endOf(node.body), ")");
      }
    } else if (node.type === "CatchClause" && (node.param?.type ?? "Identifier") === "Identifier") {
      const name = node.param?.type === "Identifier" ? node.param.name : CAUGHT;
      if (!node.param) open(startOf(node.body), `(${name}) `);
      open(startOf(node.body) + 1, `${probes}.caught(${id}, ${name});`);
    } else if (/^(Program|BlockStatement|SwitchCase)$/.test(parentOf(node)?.type ?? "")) {
      const declaration = node.type === "ExportNamedDeclaration" ? node.declaration : node;
      const declared = bindingsOf(node).filter(({ kind }) => kind === "variable" || kind === "class");
      const watched = variables(declared.map(({ name }) => name));
      const isAmbient = declaration && "declare" in declaration && declaration.declare;
      if (watched.length > 0 && !isAmbient) close(endOf(node), `;${watched.join(", ")};`);
    }
  }
  const pieces = [`const ${probes} = require(${JSON.stringify(PROBES_MODULE)}).probesOf(${index});`];
  let copied = 0;
  for (const { at, text } of [...closing.reverse(), ...opening].sort((left, right) => left.at - right.at)) {
    pieces.push(file.text.slice(copied, at), text);
    copied = at;
  }
  return pieces.join("") + file.text.slice(copied);
}
