// Gives each client the types of the Wasm that set-up really gave it, whatever the source says of its path or its type.
import { basename } from "node:path";
import ts from "typescript";
import type { CheckRequest } from "../messages.js";
import type { ClientSite } from "../../../protocol/suite-types.js";
import { clientFunction, codeModule, methodsOf, UNTYPED } from "./contract-modules.js";
import { calleeName, isNamedSuite, lineOf, nodesIn, parse, withCalls } from "./syntax.js";
import type { UserFile, UserFiles } from "./user-files.js";

const WRITTEN_BY_INIT = "Written by `squall init` from the contract's spec";

export interface Binding {
  /** The codes that each bound call's client may have. */
  readonly clients: readonly (readonly number[])[];
  /** Whether another suite may run the same lines with other Wasm. */
  readonly mayVary: boolean;
}

interface BoundCall {
  readonly file: UserFile;
  readonly call: ts.CallExpression;
  /** Empty for a call that set-up did not make. */
  readonly codes: readonly number[];
}

/** Whether steps may run this `world.contract` too, on an address whose code set-up did not see here. */
function mayRunInSteps(call: ts.CallExpression, address: ts.Expression): boolean {
  const enclosing = ts.findAncestor(call, ts.isFunctionLike);
  const isInBody = enclosing && ts.isCallExpression(enclosing.parent) && calleeName(enclosing.parent) === "suite";
  if (isInBody || ts.isStringLiteralLike(address)) return false;
  const isLocal = (node: ts.Node): boolean =>
    (ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node)) &&
    node.name.getText() === address.getText() &&
    ts.findAncestor(node, ts.isFunctionLike) !== undefined;
  return !ts.isIdentifier(address) || nodesIn(call.getSourceFile()).some(isLocal);
}

/** A contract may have a function of the same name, which takes one record. */
function makesClient(call: ts.CallExpression): boolean {
  const [first, second] = call.arguments;
  if (!first || ts.isObjectLiteralExpression(first)) return false;
  if (calleeName(call) === "contract") return !mayRunInSteps(call, first);
  return (
    ["deploy", "adopt", "upgrade"].includes(calleeName(call) ?? "") &&
    (second !== undefined || ts.isSpreadElement(first))
  );
}

function boundCalls(file: UserFile, sites: readonly ClientSite[]): BoundCall[] {
  return nodesIn(file.source).flatMap((call): BoundCall | [] => {
    if (!ts.isCallExpression(call) || !ts.isPropertyAccessExpression(call.expression) || !makesClient(call)) return [];
    const line = lineOf(call.expression.name);
    const [first] = call.arguments;
    // A stack trace's column is not the source's, so two deployments on one line are told apart by name.
    const name =
      ["deploy", "adopt"].includes(calleeName(call) ?? "") && first && ts.isStringLiteralLike(first)
        ? first.text
        : undefined;
    const own = sites.filter((site) => site.location.line === line && (name ?? site.name) === site.name);
    // A deployment that this suite did not make may be of any Wasm.
    const isSkipped = /\bworld\.(deploy|adopt)$/.test(call.expression.getText()) && !call.typeArguments;
    return own.length > 0 || isSkipped ? { file, call, codes: [...new Set(own.map(({ code }) => code))] } : [];
  });
}

/** The file from which a call's first type argument is imported. */
function declarationsNamedBy({ file, call }: BoundCall): UserFile | undefined {
  const name = call.typeArguments?.[0]?.getText().split(".")[0];
  const statement = file.source.statements
    .filter(ts.isImportDeclaration)
    .find(({ importClause }) => importClause && nodesIn(importClause).some((it) => it.getText() === name));
  return statement && file.imports.get((statement.moduleSpecifier as ts.StringLiteral).text);
}

/** What `squall init` wrote may be older than the Wasm. One that fits none of this suite's is left as it is. */
function refresh(declarations: UserFile, bound: readonly BoundCall[], request: CheckRequest): void {
  const stem = basename(declarations.path).replace(/\.contract\.d\.ts$/, "");
  const named = bound.filter((it) => declarationsNamedBy(it) === declarations).flatMap(({ codes }) => codes);
  const [code] = named.length > 0 ? named : request.clients.filter(({ name }) => name === stem).map((it) => it.code);
  const methods = declarations.source.statements.find(ts.isInterfaceDeclaration)?.name.text;
  if (code === undefined || methods === undefined) return;
  const text = `export * from "${codeModule(code)}"; export type ${methods} = ${methodsOf(code, request)};`;
  declarations.source = parse(declarations.source.fileName, text);
}

/** Rewrites the files' sources. */
export function bindClients(files: UserFiles, request: CheckRequest): Binding {
  const sites = request.clients.map((site) => ({ ...site, file: files.at(site.location.file) }));
  const sitesIn = (file: UserFile): ClientSite[] => sites.filter((site) => site.file === file);
  const bound = files.all.flatMap((file) => boundCalls(file, sitesIn(file)));
  const isFixed = ({ file, call }: BoundCall): boolean =>
    (file === files.all[0] && !request.hasSiblings) ||
    call.arguments.slice(0, 2).every(ts.isStringLiteralLike) ||
    ts.findAncestor(call, isNamedSuite) !== undefined;
  for (const file of files.all) {
    if (file.path.endsWith(".d.ts") && file.source.text.includes(WRITTEN_BY_INIT)) refresh(file, bound, request);
  }
  for (const file of new Set(bound.map((it) => it.file))) {
    const own = bound.filter((it) => it.file === file);
    const callees = new Map(own.map(({ call, codes }) => [call, codes.length > 0 ? clientFunction(codes) : UNTYPED]));
    file.source = parse(file.source.fileName, withCalls(file.source, callees));
  }
  const made = bound.filter(({ codes }) => codes.length > 0);
  return { clients: made.map(({ codes }) => codes), mayVary: !made.every(isFixed) };
}
