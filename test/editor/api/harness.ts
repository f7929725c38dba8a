// A test writes a small project, and compares the Test Explorer as text.
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as vscode from "vscode";
import type { TestHandle } from "../../../client/extension.js";
import { childrenOf } from "../../../client/tests/tree.js";

export const ADD = `handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });`;
export const BUGGY = `${ADD}
  invariant("small", () => lab.total() < 2n);
  invariant("not negative", () => lab.total() >= 0n);
  configure({ cases: 8, steps: 4 });`;
export const SOUND = BUGGY.replace("< 2n", "< 9n");

export let squall: TestHandle;
export const folders = () => (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
export const command = <T = any>(name: string, ...args: unknown[]) => vscode.commands.executeCommand<T>(name, ...args);

const results = new Map<string, { state: string; messages: vscode.TestMessage[] }>();
const keyOf = (item: vscode.TestItem): string => (item.parent ? keyOf(item.parent) : "") + item.id;
export const coveredFiles: vscode.FileCoverage[] = [];
export const runCounts = { begun: 0, ended: 0 };
/** Those of the present test. A run of the test before may end after this one has begun. */
const ownRuns = new Set<vscode.TestRun>();
let count = 0;
let undoings = [] as (() => unknown)[];

suiteSetup(async () => {
  squall = (await vscode.extensions.getExtension<TestHandle>("squall.squall-fuzz")?.activate()) as TestHandle;
  const { controller } = squall.tree;
  const create = controller.createTestRun.bind(controller);
  controller.createTestRun = (...args) => {
    const run = create(...args);
    ownRuns.add(run);
    runCounts.begun++;
    for (const state of ["enqueued", "started", "passed", "failed", "errored", "skipped"] as const) {
      const original = run[state].bind(run) as (item: vscode.TestItem, detail: unknown) => void;
      run[state] = (item: vscode.TestItem, detail?: unknown) => {
        results.set(keyOf(item), { state, messages: Array.isArray(detail) ? detail : [] });
        original(item, detail);
      };
    }
    const addCoverage = run.addCoverage.bind(run);
    run.addCoverage = (file) => {
      coveredFiles.push(file);
      addCoverage(file);
    };
    const end = run.end.bind(run);
    run.end = () => {
      end();
      if (ownRuns.has(run)) runCounts.ended++;
    };
    return run;
  };
});

teardown(async () => {
  await command("squall.stop");
  for (const { isDirty, uri } of vscode.workspace.textDocuments) {
    if (isDirty) await vscode.window.showTextDocument(uri).then(() => command("workbench.action.files.revert"));
  }
  await command("workbench.action.closeAllEditors");
  for (const undo of undoings) await undo();
  undoings = [];
  ownRuns.clear();
  runCounts.begun = 0;
  runCounts.ended = 0;
  results.clear();
  await squall.server.settle(true);
});

export async function configure(name: string, value: unknown) {
  const update = (to: unknown) => vscode.workspace.getConfiguration("squall").update(name, to, true);
  undoings.push(() => update(undefined));
  await update(value);
}

export async function project(files: Record<string, string>, root = folders()[0]) {
  const folder = join(root, `tâche ${++count}`);
  const path = (name = "a.squall.ts") => join(folder, name);
  function write(name: string, text: string) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  }
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) write(name, text);
  copyFileSync(join(root, "..", "lab.wasm"), path("lab.wasm"));
  undoings.push(() => rmSync(folder, { recursive: true }));
  await squall.server.settle(true);
  const top = () => all(squall.tree.controller.items).find(({ uri }) => uri?.fsPath === folder) as vscode.TestItem;
  const item = (label: string) => all(top().children).find((it) => it.label === label) as vscode.TestItem;
  return {
    folder,
    path,
    write,
    item,
    uri: (name?: string) => vscode.Uri.file(path(name)),
    fuzz: (target = {}) => command("squall.fuzz", [{ file: path(), ...target }]),
    tree: () => render(top().children),
    messages: (label: string) => results.get(keyOf(item(label)))?.messages ?? [],
    said: (label: string) =>
      (results.get(keyOf(item(label)))?.messages ?? []).map((it) => it.message as string).join("\n"),
  };
}

const all = (items: vscode.TestItemCollection): vscode.TestItem[] =>
  childrenOf(items).flatMap((it) => [it, ...all(it.children)]);

/** A saved repro's name is shown without its hash. */
export function render(items: vscode.TestItemCollection): string[] {
  return childrenOf(items)
    .sort((left, right) => ((left.sortText ?? left.label) < (right.sortText ?? right.label) ? -1 : 1))
    .flatMap((item) => {
      const state = results.get(keyOf(item))?.state;
      const line = item.label.replace(/\.[\da-f]{8}\./, ".") + (state ? `: ${state}` : "");
      return [line, ...render(item.children).map((it) => `  ${it}`)];
    });
}

/** As the Test Explorer's buttons do. */
export function runProfile(
  profile: vscode.TestRunProfile,
  include?: vscode.TestItem[],
  exclude?: vscode.TestItem[],
  continuous = false,
) {
  const source = new vscode.CancellationTokenSource();
  undoings.unshift(() => source.cancel());
  return Promise.resolve(
    profile.runHandler(new vscode.TestRunRequest(include, exclude, profile, continuous), source.token),
  );
}
