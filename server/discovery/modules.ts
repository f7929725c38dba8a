// A suite's file and the helper files that it imports.
import { dirname } from "node:path";
import ts from "typescript";
import { normalPath } from "../paths.js";
import type { Evaluator } from "./evaluator.js";
import { memberOf, VariableScope, UNKNOWN, type Value } from "./value.js";

export type SourceReader = (path: string) => ts.SourceFile | undefined;

const hasModifier = (node: ts.Node, kind: ts.SyntaxKind): boolean =>
  ts.canHaveModifiers(node) && (ts.getModifiers(node)?.some((it) => it.kind === kind) ?? false);

const namesIn = (name: ts.BindingName): string[] =>
  ts.isIdentifier(name) ? [name.text] : name.elements.flatMap((it) => ("name" in it ? namesIn(it.name) : []));

export class Modules {
  /** Every path that was looked for, as one that appears changes the result too. */
  readonly sought = new Set<string>();
  readonly loaded = new Map<string, Value>();

  constructor(
    private readonly read: SourceReader,
    private readonly evaluator: Evaluator,
    private readonly packages: ReadonlyMap<string, Value>,
    /** Told of an import whose code cannot be seen, and so may declare anything. */
    private readonly onUnseen: () => void,
  ) {}

  load(source: ts.SourceFile): Value {
    const known = this.loaded.get(source.fileName);
    if (known) return known;
    const fields = new Map<string, Value>();
    const scope = new VariableScope();
    const module = { fields, isPartial: true };
    this.loaded.set(source.fileName, module);
    for (const it of source.statements) if (ts.isImportDeclaration(it)) this.bindImport(it, scope);
    const values = this.evaluator.runFile(source, scope);
    source.statements.forEach((statement, at) => {
      for (const [name, value] of this.exportsOf(statement, values[at] ?? UNKNOWN, scope)) fields.set(name, value);
    });
    return module;
  }

  private import(specifier: ts.Expression): Value {
    const name = ts.isStringLiteral(specifier) ? specifier.text : "";
    const stem = normalPath(dirname(specifier.getSourceFile().fileName), name);
    const spellings = [stem.replace(/\.([cm]?)js$/, ".$1ts"), stem, `${stem}.ts`, `${stem}.js`, `${stem}/index.ts`];
    if (name.startsWith(".")) {
      for (const path of spellings.filter((it) => /\.[cm]?[jt]s$/.test(it))) {
        this.sought.add(normalPath(path));
        const source = this.read(normalPath(path));
        if (source) return this.load(source);
      }
    }
    const known = this.packages.get(name);
    if (!known && !/^(node:|squall-fuzz\/)/.test(name)) this.onUnseen();
    return known ?? UNKNOWN;
  }

  private bindImport({ importClause: clause, moduleSpecifier }: ts.ImportDeclaration, scope: VariableScope): void {
    if (clause?.phaseModifier === ts.SyntaxKind.TypeKeyword) return;
    const module = this.import(moduleSpecifier);
    const bindings = clause?.namedBindings;
    if (clause?.name) scope.declare(clause.name.text, module.fields?.get("default") ?? module);
    if (bindings && ts.isNamespaceImport(bindings)) scope.declare(bindings.name.text, module);
    else
      for (const { name, propertyName } of bindings?.elements ?? [])
        scope.declare(name.text, memberOf(module, (propertyName ?? name).text));
  }

  private exportsOf(statement: ts.Statement, value: Value, scope: VariableScope): [string, Value][] {
    const local = (name: string): Value => scope.get(name) ?? UNKNOWN;
    if (ts.isExportAssignment(statement) || hasModifier(statement, ts.SyntaxKind.DefaultKeyword))
      return [["default", value]];
    if (ts.isExportDeclaration(statement) && !statement.isTypeOnly) {
      const { exportClause: clause, moduleSpecifier } = statement;
      const module = moduleSpecifier && this.import(moduleSpecifier);
      if (!clause) return [...(module?.fields ?? [])];
      if (ts.isNamespaceExport(clause)) return [[clause.name.text, module ?? UNKNOWN]];
      return clause.elements.map(({ name, propertyName = name }) => [
        name.text,
        module ? memberOf(module, propertyName.text) : local(propertyName.text),
      ]);
    }
    if (!hasModifier(statement, ts.SyntaxKind.ExportKeyword)) return [];
    if (ts.isFunctionDeclaration(statement) && statement.name) return [[statement.name.text, value]];
    const declarations = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
    return declarations.flatMap(({ name }) => namesIn(name)).map((name) => [name, local(name)]);
  }
}
