// The Test Explorer's items: folders, files, suites, and then invariants and repros. A contract stands as a suite.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type {
  CatalogueChange,
  ContractEntry,
  ReproEntry,
  Site,
  SuiteFileEntry,
  TestSelection,
} from "../../engine/protocol/editor.js";
import { contractNameOf, isSuiteFile } from "../../engine/protocol/file-names.js";
import { folderOf, toRange } from "../places.js";
import { label } from "../text.js";

export type Node =
  | { readonly kind: "folder" }
  | ({ readonly kind: "target" } & TestSelection)
  | ({ readonly kind: "repro" } & ReproEntry);

export const childrenOf = (items: vscode.TestItemCollection): vscode.TestItem[] => [...items].map(([, item]) => item);

export const descendantsOf = (item: vscode.TestItem): vscode.TestItem[] =>
  childrenOf(item.children).flatMap((child) => [child, ...descendantsOf(child)]);

/** Names may hold any punctuation. */
const idOf = (...parts: string[]): string => JSON.stringify(parts);

const ordinal = (at: number): string => String(at).padStart(6, "0");

export class TestTree {
  private readonly nodes = new WeakMap<vscode.TestItem, Node>();
  private readonly files = new Map<string, { item: vscode.TestItem; inputs: readonly string[] }>();
  private readonly repros = new Map<string, { item: vscode.TestItem; entry: ReproEntry }>();
  /** By their manifests, which `files` has too. */
  private readonly contracts = new Map<string, ContractEntry>();

  constructor(readonly controller: vscode.TestController) {}

  nodeOf(item: vscode.TestItem): Node {
    return this.nodes.get(item) ?? { kind: "folder" };
  }

  /** The file, and those that it is seen to use. */
  inputsOf(file: string): string[] {
    const suiteFile = this.suiteFileOf(file) ?? file;
    return [...new Set([file, suiteFile, ...(this.files.get(suiteFile)?.inputs ?? [])])];
  }

  contractAt(manifest: string): ContractEntry | undefined {
    return this.contracts.get(manifest);
  }

  /** The Wasm and Solidity files that have been run by themselves. */
  get codeFiles(): string[] {
    return [...this.files.keys()].filter((file) => !isSuiteFile(file) && !this.contracts.has(file));
  }

  get allContracts(): ContractEntry[] {
    return [...this.contracts.values()];
  }

  /** The sources and manifests of all of them. */
  get contractInputs(): string[] {
    return this.allContracts.flatMap(({ inputs }) => inputs);
  }

  /** Whether a suite is seen to deploy a Wasm of the contract's name. */
  hasSuite({ library }: ContractEntry): boolean {
    const isItsWasm = (path: string): boolean =>
      path.endsWith(".wasm") && contractNameOf(path).replaceAll("-", "_") === library;
    return [...this.files.values()].some(({ inputs }) => inputs.some(isItsWasm));
  }

  suiteFileOf(repro: string): string | undefined {
    return this.repros.get(repro)?.entry.suite?.file;
  }

  reproItem(file: string): vscode.TestItem | undefined {
    return this.repros.get(file)?.item;
  }

  has({ file, suite = "", invariant }: TestSelection): boolean {
    const item = this.contractItem(file) ?? this.files.get(file)?.item.children.get(idOf("suite", suite));
    return (invariant === undefined ? item : item?.children.get(idOf("invariant", invariant))) !== undefined;
  }

  /** Makes what is missing, since a run may report what the text does not show. */
  itemFor({ file, suite, invariant }: TestSelection, site?: Site): vscode.TestItem {
    const contract = this.contractItem(file);
    if (contract) return contract;
    const node = { kind: "target", file, suite, invariant } as const;
    if (suite === undefined) {
      const item = this.child(this.folder(dirname(file)), idOf("file", file), basename(file), file, node);
      if (!this.files.has(file)) this.files.set(file, { item, inputs: [] });
      return item;
    }
    const parent = this.itemFor(invariant === undefined ? { file } : { file, suite });
    const id = invariant === undefined ? idOf("suite", suite) : idOf("invariant", invariant);
    const known = parent.children.get(id);
    if (known && (!site || known.uri?.fsPath === site.file)) return known;
    // An item cannot change its file.
    parent.children.delete(id);
    const item = this.child(parent.children, id, invariant ?? suite, site?.file ?? file, node);
    item.range = site && toRange(site.range);
    return item;
  }

  apply({ suiteFiles, contracts, repros, removed, outdated }: CatalogueChange): void {
    for (const file of removed) this.remove(file);
    for (const entry of suiteFiles) this.fill(entry);
    for (const entry of contracts) this.fillContract(entry);
    const changed = new Set([...suiteFiles, ...contracts].map(({ file }) => file).concat(removed));
    const affected = [...this.repros.values()].filter(({ entry }) => changed.has(entry.suite?.file ?? ""));
    for (const entry of [...affected.map((it) => it.entry), ...repros]) this.place(entry);
    this.markOutdated(outdated);
  }

  markOutdated(files: readonly string[]): void {
    const items = files.flatMap((file) => this.files.get(file)?.item ?? this.reproItem(file) ?? []);
    if (items.length > 0) this.controller.invalidateTestResults(items);
  }

  remove(file: string): void {
    this.contracts.delete(file);
    for (const known of [this.files, this.repros]) {
      this.detach(known.get(file)?.item);
      known.delete(file);
    }
  }

  private fill({ file, problem, suites, inputs }: SuiteFileEntry): void {
    const item = this.itemFor({ file });
    item.error = problem && label(problem);
    this.files.set(file, { item, inputs });
    const listed = suites.flatMap(({ name: suite, site, invariants }) => [
      { site, item: this.itemFor({ file, suite }, site) },
      ...invariants.map((it) => ({ site: it.site, item: this.itemFor({ file, suite, invariant: it.name }, it.site) })),
    ]);
    listed.forEach((it, at) => ([it.item.range, it.item.sortText] = [toRange(it.site.range), ordinal(at)]));
    const kept = new Set(listed.map((it) => it.item));
    for (const old of descendantsOf(item)) {
      if (!kept.has(old) && this.nodeOf(old).kind === "target") old.parent?.children.delete(old.id);
    }
  }

  private contractItem(manifest: string): vscode.TestItem | undefined {
    return this.contracts.has(manifest) ? this.files.get(manifest)?.item : undefined;
  }

  /** It takes the place of its crate's folder. */
  private fillContract(entry: ContractEntry): void {
    const { file, name, site, inputs } = entry;
    const old = this.files.get(file)?.item;
    // An item cannot change its file.
    if (old?.uri?.fsPath !== site.file) this.detach(old);
    const crate = dirname(file);
    const siblings = this.folder(folderOf(crate)?.uri.fsPath === crate ? crate : dirname(crate));
    const item = this.child(siblings, idOf("contract", file), name, site.file, { kind: "target", file, suite: name });
    item.label = label(name);
    item.range = toRange(site.range);
    this.contracts.set(file, entry);
    this.files.set(file, { item, inputs });
  }

  /** One whose suite is not known goes in its folder, where running it says what is wrong. */
  private place(entry: ReproEntry): void {
    const { file, suite } = entry;
    const old = this.reproItem(file);
    const id = idOf("repro", file);
    const owner =
      suite &&
      (this.contractItem(suite.file) ?? this.files.get(suite.file)?.item.children.get(idOf("suite", suite.name)));
    const item = this.child(owner?.children ?? this.folder(dirname(file)), id, basename(file), file, {
      kind: "repro",
      ...entry,
    });
    item.sortText = `repro ${file}`;
    item.description = "repro";
    this.repros.set(file, { item, entry });
    if (old !== item) this.detach(old);
  }

  /** With the folders that this leaves empty. */
  private detach(item: vscode.TestItem | undefined): void {
    if (!item) return;
    const { parent } = item;
    const siblings = parent?.children ?? this.controller.items;
    if (siblings.get(item.id) === item) siblings.delete(item.id);
    if (parent && siblings.size === 0 && this.nodeOf(parent).kind === "folder") this.detach(parent);
  }

  private folder(path: string): vscode.TestItemCollection {
    const owner = folderOf(path);
    const isTop = owner?.uri.fsPath === path;
    if (isTop && vscode.workspace.workspaceFile === undefined) return this.controller.items;
    const siblings = owner && !isTop ? this.folder(dirname(path)) : this.controller.items;
    return this.child(siblings, idOf("folder", path), isTop ? owner.name : basename(path), path, { kind: "folder" })
      .children;
  }

  private child(
    siblings: vscode.TestItemCollection,
    id: string,
    name: string,
    path: string,
    node: Node,
  ): vscode.TestItem {
    let item = siblings.get(id);
    if (!item) siblings.add((item = this.controller.createTestItem(id, label(name), vscode.Uri.file(path))));
    this.nodes.set(item, node);
    return item;
  }
}
