// The part of a suite's source that some of its declarations rest on, as text that only a change of meaning changes.
// Names are matched with no regard to scope. That may take in too much, which costs a confirmation, and never too little.
import { argumentsForReplay, calleeOf, declaredNameOf, namesDefinedBy } from "./inert.js";
import type { Imported, SuiteModule, SuiteModules } from "./suite-modules.js";
import { child, children, isNode, nameOf, type SyntaxNode, textOf } from "./syntax-tree.js";

/** What to do with a statement such as `handler("name", …)`. Undefined says that it declares nothing. */
export type Selection = (kind: string, name: string) => "keep" | "drop" | undefined;

export interface Slice {
  readonly text: string;
  /** Something that the slice reads from outside the source. */
  readonly unseenInput: string | undefined;
}

interface SlicePosition {
  readonly module: SuiteModule;
  /** Inside a handler or an invariant, where everything counts. */
  readonly isVerbatim: boolean;
}

/** These are nothing once all that they hold is left out. */
const HOLDERS = new Map([
  ["VariableDeclaration", ["declarations"]],
  ["ExportNamedDeclaration", ["declaration", "specifiers"]],
  ["ImportDeclaration", ["specifiers"]],
  ["Program", ["body"]],
]);

class Slicer {
  private readonly usedNames = new Set<string>();
  /** Each with the names that are imported from it, as two may define the same one. */
  private readonly modules = new Map<SuiteModule, Set<string>>();
  /** Those of which any export may be used without being named. */
  private readonly wholeModules = new Set<SuiteModule>();
  private unseenInput: string | undefined;

  constructor(
    private readonly all: SuiteModules,
    private readonly select: Selection,
  ) {}

  /** Each pass takes in the definitions of the names that the last one met, until there are no more. */
  slice(entry: SuiteModule): Slice {
    this.modules.set(entry, new Set());
    const reach = (): number => this.usedNames.size + this.modules.size + this.wholeModules.size;
    for (;;) {
      const before = reach();
      const parts = [...this.modules].flatMap(([module, imported]) => {
        const program = this.node(module.program, { module, isVerbatim: false });
        return program === undefined ? [] : { program, imported: [...imported].sort() };
      });
      if (reach() > before) continue;
      const parameters = this.usedNames.has("parameters") ? "`parameters`" : undefined;
      return { text: JSON.stringify(parts), unseenInput: this.unseenInput ?? parameters };
    }
  }

  /** Undefined for what is left out. */
  private node(node: SyntaxNode, place: SlicePosition): unknown {
    const text = textOf(node);
    // A Wasm counts by its contents, wherever it is kept.
    if (text !== undefined) return /\.wasm$/i.test(text) ? ".wasm" : JSON.stringify(text);
    if (node.type === "EmptyStatement") return undefined;
    if (node.type === "Identifier") this.usedNames.add(node.name as string);
    if (nameOf(child(node, "object") ?? child(node, "init")) === "process") this.unseenInput ??= "`process`";
    // Its importer gives it another name.
    if (node.type === "ExportDefaultDeclaration")
      this.usedNames.add(nameOf(child(child(node, "declaration"), "id")) ?? "");
    if (node.type === "BigIntLiteral") return `${BigInt(node.value as string)}n`;
    if (!place.isVerbatim && this.isUnused(node, place)) return undefined;
    if (!place.isVerbatim && node.type === "ExpressionStatement") return this.statement(node, place);
    if (child(node, "source")) return this.importing(node, place);
    const isRequire = calleeOf(node) === "require" || child(node, "callee")?.type === "Import";
    if (isRequire) this.follow(declaredNameOf(node), place, true, true);
    return this.fields(node, place);
  }

  private isUnused(node: SyntaxNode, { module }: SlicePosition): boolean {
    if (this.wholeModules.has(module)) return false;
    // Nothing mentions the name in `export { value as default }`.
    const isUsed = (name: string): boolean => name === "default" || this.usedNames.has(name);
    return namesDefinedBy(node)?.every((name) => !isUsed(name)) ?? false;
  }

  private statement(node: SyntaxNode, place: SlicePosition): unknown {
    const call = child(node, "expression") as SyntaxNode;
    const kind = calleeOf(call);
    if (kind === "configure") {
      const options = this.value(argumentsForReplay(call), place) as unknown[];
      return options.length > 0 ? [kind, options] : undefined;
    }
    const name = declaredNameOf(call);
    const choice = kind === undefined || name === undefined ? undefined : this.select(kind, name);
    if (choice === undefined) return this.fields(node, place);
    if (choice === "drop") return undefined;
    // A suite may be renamed, or a repro pointed at one that differs only in its Wasm.
    if (kind === "suite") return [kind, this.value(children(call, "arguments").slice(1), place)];
    return [kind, this.value(argumentsForReplay(call), { ...place, isVerbatim: true })];
  }

  /** An import, or an export from another module. A module counts by its contents, and not by its path. */
  private importing(node: SyntaxNode, place: SlicePosition): unknown {
    const specifiers = children(node, "specifiers");
    const kept = specifiers.filter((it) => !this.isUnused(it, place));
    const isWhole = node.type === "ExportAllDeclaration" || kept.some(({ type }) => type.includes("Namespace"));
    const isUsed = kept.length > 0 || specifiers.length === 0;
    const specifier = textOf(child(node, "source"));
    const imported = this.follow(specifier, place, isUsed, isWhole);
    const names = kept.map((it) => nameOf(child(it, "local")) ?? "");
    if (typeof imported !== "string") for (const name of names) this.modules.get(imported)?.add(name);
    const isRenamed = (it: SyntaxNode): boolean =>
      nameOf(child(it, "imported") ?? child(it, "exported")) !== nameOf(child(it, "local"));
    const renamings = kept.filter(isRenamed).map((it) => this.fields(it, place));
    // Which of Squall's names are imported says no more than their uses do.
    const isLibrary = isUsed && typeof imported === "string" && !specifier?.startsWith("squall-fuzz");
    if (isLibrary) return [specifier, names.sort(), renamings];
    return renamings.length > 0 ? renamings : undefined;
  }

  private follow(
    specifier: string | undefined,
    { module }: SlicePosition,
    isUsed: boolean,
    isWhole: boolean,
  ): Imported {
    const imported = specifier === undefined ? "unseen" : this.all.importedBy(module, specifier);
    if (imported === "unseen" && isUsed) this.unseenInput ??= specifier ?? "a module whose name is computed";
    if (typeof imported === "string") return imported;
    if (!this.modules.has(imported)) this.modules.set(imported, new Set());
    if (isWhole) this.wholeModules.add(imported);
    return imported;
  }

  private fields(node: SyntaxNode, place: SlicePosition): unknown {
    // Formatters add and remove the quotes around a key.
    const key = node.computed ? undefined : nameOf(child(node, "key"));
    if (key !== undefined) this.usedNames.add(key);
    const entries = Object.keys(node)
      .map((field) => [field, field === "key" && key !== undefined ? key : this.value(node[field], place)] as const)
      .filter(([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0));
    const held = HOLDERS.get(node.type);
    return held && !entries.some(([field]) => held.includes(field)) ? undefined : Object.fromEntries(entries);
  }

  private value(value: unknown, place: SlicePosition): unknown {
    if (Array.isArray(value)) return value.map((it) => this.value(it, place)).filter((it) => it !== undefined);
    return isNode(value) ? this.node(value, place) : value;
  }
}

export function sliceOf(modules: SuiteModules, file: string, select: Selection): Slice {
  const entry = modules.at(file);
  if (typeof entry === "string") return { text: "", unseenInput: "syntax that Squall cannot compare" };
  return new Slicer(modules, select).slice(entry);
}
