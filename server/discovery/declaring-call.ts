// Finds the call that declared something in the last run, in the text as it is now.
import ts from "typescript";
import type { Anchor, Site } from "../../engine/protocol/editor.js";
import { lineRange, linesOf } from "../anchor.js";

const FIRST_CALLEE = /([\w$]+)(?:<[^()]*>)?\(/;

function callsOf(callee: string, node: ts.Node, found: ts.CallExpression[] = []): ts.CallExpression[] {
  if (ts.isCallExpression(node)) {
    const name = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
    if (ts.isIdentifier(name) && name.text === callee) found.push(node);
  }
  ts.forEachChild(node, (child) => void callsOf(callee, child, found));
  return found;
}

/**
 * Undefined once the call has been deleted, commented out or given another name to declare.
 * @param anchor The line on which the call began in that run.
 */
export function declaringCall(name: string, anchor: Anchor, source: ts.SourceFile | undefined): Site | undefined {
  const [opening = "", callee] = FIRST_CALLEE.exec(anchor.text) ?? [];
  if (!source || callee === undefined) return undefined;
  const lines = linesOf(source.text);
  const lineOf = ({ expression }: ts.CallExpression): number =>
    source.getLineAndCharacterOfPosition(expression.end).line;
  const wasSpelled = ['"', "'", "`"].some((quote) => anchor.text.includes(opening + quote + name + quote));
  const isOnlyOpening = anchor.text.endsWith(opening);
  const mayDeclare = (call: ts.CallExpression): boolean => {
    const [first] = call.arguments;
    const isSameLine = lines[lineOf(call)]?.trim() === anchor.text;
    // A helper may make other names of the one that it is given.
    if (first && ts.isStringLiteralLike(first)) return first.text === name || (isSameLine && !isOnlyOpening);
    return !wasSpelled && (isSameLine || !isOnlyOpening);
  };
  const distance = (line: number): number => Math.abs(line + 1 - anchor.line);
  const [nearest] = callsOf(callee, source)
    .filter(mayDeclare)
    .map(lineOf)
    .sort((left, right) => distance(left) - distance(right));
  return nearest === undefined ? undefined : { file: anchor.file, range: lineRange(lines, nearest) };
}
