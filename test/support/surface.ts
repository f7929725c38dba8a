// All that a program, a script or a setting of someone else's can depend on, a line for each.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { globSync } from "tinyglobby";
import ts from "typescript";
import { parse } from "yaml";
import { createProgram } from "../../engine/cli/program.js";
import { methodsFor } from "../../engine/chains/soroban/rpc/methods.js";
import { built, ROOT } from "./project.js";

const REPORT_TYPES = join(ROOT, "dist/types/engine/protocol/report.d.ts");

const manifest = JSON.parse(built("package.json").toString()) as {
  exports: Record<string, string | { types: string }>;
  contributes: { commands: { command: string }[]; configuration: { properties: Record<string, { type: string }> } };
};

/** Each export with its type, and the members of each type of Squall's own that one of them leads to. */
function library(): string[] {
  const entries = Object.entries(manifest.exports).flatMap(([path, to]) =>
    typeof to === "string" ? [] : [[path.replace(".", "squall-fuzz"), join(ROOT, to.types)]],
  );
  const program = ts.createProgram(
    entries.map(([, file]) => file),
    { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2023, types: [] },
  );
  const checker = program.getTypeChecker();
  const spellOut = (type: ts.Type, flags = ts.TypeFormatFlags.None) =>
    checker.typeToString(type, undefined, flags | ts.TypeFormatFlags.NoTruncation).replace(/import\(".*?"\)\./g, "");
  const exportsOf = (file: string) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file) ?? assert.fail(`${file} is not built`));
    return checker.getExportsOfModule(module ?? assert.fail(`${file} is no module`));
  };
  // The compiler spells out the report's types, whose fields are listed from its schema.
  const reportTypes = exportsOf(REPORT_TYPES)
    .filter(({ flags }) => flags & ts.SymbolFlags.TypeAlias)
    .map((it) => [spellOut(checker.getDeclaredTypeOfSymbol(it)), it.name])
    .filter(([text]) => text.startsWith("{"))
    .sort(([left], [right]) => right.length - left.length);
  const spell = (type: ts.Type, flags?: ts.TypeFormatFlags) =>
    reportTypes.reduce((spelled, [text, name]) => spelled.replaceAll(text, name), spellOut(type, flags));
  const isOwn = ({ declarations }: ts.Symbol) =>
    declarations?.some((it) => it.getSourceFile().fileName.startsWith(join(ROOT, "dist"))) ?? false;
  const isPublic = ({ valueDeclaration: it }: ts.Symbol) =>
    !it || !(ts.getCombinedModifierFlags(it) & ts.ModifierFlags.NonPublicAccessibilityModifier);
  const lines = [] as string[];
  const reached = new Set<ts.Symbol>();
  function reach(symbol: ts.Symbol | undefined) {
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const kinds = ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Class;
    if (target && target.flags & kinds && isOwn(target)) reached.add(target);
    return target;
  }
  function reachFrom(node: ts.Node): void {
    if (ts.isIdentifier(node)) reach(checker.getSymbolAtLocation(node));
    node.forEachChild(reachFrom);
  }

  for (const [entry, file] of entries) {
    for (const exported of exportsOf(file)) {
      const symbol = reach(exported) ?? exported;
      const hasValue = isOwn(symbol) && symbol.flags & ts.SymbolFlags.Value;
      lines.push(`export ${entry} ${exported.name}${hasValue ? `: ${spell(checker.getTypeOfSymbol(symbol))}` : ""}`);
      if (hasValue) symbol.declarations?.forEach(reachFrom);
    }
  }
  // A Set's iterator also visits what is added on the way.
  for (const symbol of reached) {
    if (symbol.declarations?.[0].getSourceFile().fileName.includes("/protocol/report")) continue;
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    const members = type.isUnion() ? [] : type.getProperties().filter((it) => isOwn(it) && isPublic(it));
    if (members.length === 0) lines.push(`type ${symbol.name} = ${spell(type, ts.TypeFormatFlags.InTypeAlias)}`);
    for (const member of members) {
      const name = member.name.replace(/@\d+$/, "") + (member.flags & ts.SymbolFlags.Optional ? "?" : "");
      lines.push(`type ${symbol.name}.${name}: ${spell(checker.getTypeOfSymbol(member))}`);
    }
    symbol.declarations?.forEach(reachFrom);
  }
  return [...Object.keys(manifest.exports).map((path) => `module ${path.replace(".", "squall-fuzz")}`), ...lines];
}

function commandLine(command: Command, path = command.name()): string[] {
  const operands = command.registeredArguments.map(
    (it) => ` ${it.name()}${it.variadic ? "..." : ""}${it.required ? "" : "?"}`,
  );
  return [
    `command ${path}${operands.join("")}`,
    ...command.options.map(({ flags }) => `flag ${path} ${flags}`),
    ...command.commands.flatMap((it) => commandLine(it, `${path} ${it.name()}`)),
  ];
}

function reportFields(): string[] {
  type Schema = Partial<{ properties: object; $ref: string; $defs: object }>;
  const fields = (node: unknown, path: string): string[] =>
    typeof node !== "object" || node === null
      ? []
      : Object.entries(node).flatMap(([key, value]) =>
          key === "properties" || key === "$defs"
            ? Object.entries(value as Schema).flatMap(([name, it]) => [
                `${path}.${name}`,
                ...fields(it, `${path}.${name}`),
              ])
            : fields(value, path),
        );
  return fields(JSON.parse(built("dist/report.schema.json").toString()), "field report");
}

export function surface(): string[] {
  const action = parse(built("action.yml").toString()) as Record<"inputs" | "outputs", object>;
  const engine = globSync("engine/**/*.ts", { cwd: ROOT, absolute: true })
    .map((file) => readFileSync(file, "utf8"))
    .join("\n");
  const lines = [
    ...library(),
    ...commandLine(createProgram()),
    ...reportFields(),
    ...manifest.contributes.commands.map(({ command }) => `editor command ${command}`),
    ...Object.entries(manifest.contributes.configuration.properties).map(
      ([name, { type }]) => `editor setting ${name}: ${type}`,
    ),
    ...Object.keys(action.inputs).map((name) => `action input ${name}`),
    ...Object.keys(action.outputs).map((name) => `action output ${name}`),
    ...Object.keys(methodsFor(() => "")).map((name) => `rpc ${name}`),
    ...[...engine.matchAll(/\bconst \w*ROUTE = "(.+)"/g)].map(([, route]) => `route ${route}`),
    ...[...engine.matchAll(/(?:\benv\.|VARIABLE = ")(SQUALL_\w+)/g)].map(([, name]) => `variable ${name}`),
  ];
  return [...new Set(lines)].sort();
}
