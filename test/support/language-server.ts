// The built language server, spoken to as an editor would.
import { fork } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import {
  createMessageConnection,
  type Diagnostic,
  IPCMessageReader,
  IPCMessageWriter,
} from "vscode-languageserver/node";
import type {
  CatalogueChange,
  ContractEntry,
  ReproEntry,
  ServerOptions,
  SuiteFileEntry,
} from "../../engine/protocol/editor.js";
import { pathOf, uriOf } from "../../server/paths.js";
import { ROOT } from "./project.js";

export async function startServer(folder: string, initializationOptions: ServerOptions = {}) {
  const child = fork(join(ROOT, "build/extension/dist/editor/server.js"), ["--node-ipc"], { execArgv: [] });
  const connection = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
  const diagnostics = new Map<string, Diagnostic[]>();
  const files = new Map<string, SuiteFileEntry>();
  const contracts = new Map<string, ContractEntry>();
  const repros = new Map<string, ReproEntry>();
  const outdated: string[] = [];
  const opened = new Set<string>();
  connection.onRequest(() => null);
  connection.onNotification("textDocument/publishDiagnostics", (it: { uri: string; diagnostics: Diagnostic[] }) => {
    diagnostics.set(relative(folder, pathOf(it.uri)), it.diagnostics);
  });
  connection.onNotification("squall/catalogue", ({ suiteFiles, removed, ...change }: CatalogueChange) => {
    outdated.push(...change.outdated.map((file) => relative(folder, file)));
    for (const entry of suiteFiles) files.set(relative(folder, entry.file), entry);
    for (const entry of change.contracts) contracts.set(relative(folder, entry.file), entry);
    for (const entry of change.repros) repros.set(relative(folder, entry.file), entry);
    for (const file of removed) for (const known of [files, contracts]) known.delete(relative(folder, file));
  });
  connection.listen();
  const capabilities = { workspace: { workspaceFolders: true } };
  await connection.sendRequest("initialize", {
    capabilities,
    initializationOptions,
    workspaceFolders: [{ uri: uriOf(folder), name: "" }],
  });
  await connection.sendNotification("initialized", {});
  const send = (method: string, input: object): Promise<any> => connection.sendRequest(method, input);
  const settle = () => send("squall/settle", { rescan: false });
  const uri = (name: string) => uriOf(join(folder, name));
  let version = 0;

  return {
    files,
    contracts,
    repros,
    diagnostics,
    outdated,
    send,
    settle,
    ask: (method: string, name: string, more = {}) =>
      send(`textDocument/${method}`, { textDocument: { uri: uri(name) }, ...more }),
    /** Opens a file, or changes its text without saving it. */
    type: async (name: string, text = readFileSync(join(folder, name), "utf8")) => {
      const textDocument = { uri: uri(name), version: ++version, languageId: "", text };
      const method = opened.has(name) ? "didChange" : "didOpen";
      opened.add(name);
      await connection.sendNotification(`textDocument/${method}`, { textDocument, contentChanges: [{ text }] });
    },
    changedOnDisk: (name: string) =>
      connection.sendNotification("workspace/didChangeWatchedFiles", { changes: [{ uri: uri(name), type: 2 }] }),
    /** Such as `3: the message`. */
    problems: async (name: string) => {
      await settle();
      return (diagnostics.get(name) ?? []).map(({ range, message }) => `${range.start.line + 1}: ${message as string}`);
    },
    close() {
      connection.dispose();
      child.kill();
    },
  };
}
