// The language server. It reads source text, and never runs it.
import {
  CompletionRequest,
  createConnection,
  DefinitionRequest,
  DidChangeWatchedFilesNotification,
  DocumentFormattingRequest,
  HoverRequest,
  InlayHintRequest,
  ProposedFeatures,
  TextDocuments,
  TextDocumentSyncKind,
  WatchKind,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { ServerOptions, ToServer } from "../engine/protocol/editor.js";
import { OUR_FILES_GLOB } from "../engine/protocol/file-names.js";
import { formatRepro } from "../engine/repro/format.js";
import { Crates } from "../engine/chains/soroban/cargo/crates.js";
import { isEvmCode, isReproFile, pathOf } from "./paths.js";
import { Publisher } from "./publisher.js";
import { staleWarning } from "./stale-warning.js";
import { complete } from "./repros/completion.js";
import { outcomeHints, reproLenses } from "./repros/hints.js";
import { definition, hover } from "./repros/reference.js";
import { findRustFunction } from "./rust/functions.js";
import { contractLenses } from "./rust/lenses.js";
import { findSolidityFunction } from "./solidity/functions.js";
import { suiteLenses } from "./suites/lenses.js";
import { documentSymbols, workspaceSymbols } from "./suites/symbols.js";
import { refreshDeclarations } from "./types/kept-declarations.js";
import { Workspace } from "./workspace.js";

const connection = createConnection(ProposedFeatures.all);
const documents = new TextDocuments(TextDocument);
const workspace = new Workspace();
const crates = new Crates();
const publisher = new Publisher(connection, workspace);
/** Looks at the disk happen in turn. */
let looking = Promise.resolve();

function look(work: () => void): Promise<void> {
  const done = looking.then(work).then(() => publisher.soon());
  return (looking = done.catch((error: unknown) => connection.console.error(String(error))));
}

function refreshViews(): void {
  void connection.sendRequest("workspace/codeLens/refresh");
  void connection.languages.inlayHint.refresh();
}

function answer<Name extends keyof ToServer>(
  name: Name,
  handler: (input: ToServer[Name]["input"]) => ToServer[Name]["output"] | Promise<ToServer[Name]["output"]>,
): void {
  connection.onRequest(name, (input: unknown): unknown => handler(input as ToServer[Name]["input"]));
}

connection.onInitialize(({ workspaceFolders, initializationOptions }) => {
  const { typesFolder } = (initializationOptions ?? {}) as ServerOptions;
  if (typesFolder !== undefined) publisher.writeTypesTo(typesFolder);
  void look(() => workspace.scan((workspaceFolders ?? []).map(({ uri }) => pathOf(uri))));
  return {
    capabilities: {
      textDocumentSync: TextDocumentSyncKind.Incremental,
      codeLensProvider: {},
      documentSymbolProvider: { label: "Squall" },
      workspaceSymbolProvider: true,
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    },
  };
});

connection.onInitialized(() => {
  void look(() => undefined).then(() => publisher.now());
  // For repros alone: in TypeScript, Squall would be a rival of the user's formatter.
  const documentSelector = [{ scheme: "file", language: "squall" }];
  void connection.client.register(CompletionRequest.type, { documentSelector, triggerCharacters: [" ", "("] });
  void connection.client.register(HoverRequest.type, { documentSelector });
  void connection.client.register(DefinitionRequest.type, { documentSelector });
  void connection.client.register(InlayHintRequest.type, { documentSelector });
  void connection.client.register(DocumentFormattingRequest.type, { documentSelector });
  void connection.client.register(DidChangeWatchedFilesNotification.type, {
    watchers: [
      { globPattern: "**/*.{ts,mts,cts,js,mjs,cjs,wasm,rs,toml,sol,json}", kind: WatchKind.Change },
      { globPattern: "**/remappings.txt", kind: WatchKind.Change },
      { globPattern: OUR_FILES_GLOB, kind: WatchKind.Change },
      { globPattern: "**", kind: WatchKind.Create | WatchKind.Delete },
    ],
  });
  connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    const [come, gone] = [added, removed].map((folders) => folders.map(({ uri }) => pathOf(uri)));
    void look(() => workspace.scan([...workspace.folders.filter((it) => !gone?.includes(it)), ...(come ?? [])]));
  });
});

connection.onDidChangeWatchedFiles(({ changes }) => {
  const paths = new Set(changes.map(({ uri }) => pathOf(uri)));
  // A build or an install makes thousands of files, and of those only a Wasm matters.
  const matters = (path: string): boolean =>
    path.endsWith(".wasm") || !/[\\/](target|node_modules|\.git)[\\/]/.test(path.slice(workspace.rootOf(path).length));
  const relevant = [...paths].filter(matters);
  if (relevant.some((path) => !/\.(ts|squall|wasm|rs)$/.test(path))) crates.forget();
  if (relevant.some((path) => /\.(json|toml|txt|lock|yaml)$/.test(path))) workspace.inspections.forgetProblems();
  if (relevant.length > 0) void look(() => workspace.changedOnDisk(relevant));
  const wasm = new Set(relevant.filter((path) => path.endsWith(".wasm")));
  if (wasm.size > 0) void look(() => refreshDeclarations(wasm, workspace.allOutlines));
});

documents.onDidChangeContent(({ document }) => {
  workspace.edit(pathOf(document.uri), document.getText());
  publisher.soon();
});
documents.onDidClose(({ document }) => {
  workspace.edit(pathOf(document.uri), undefined);
  publisher.soon();
});

connection.onCodeLens(async ({ textDocument }) => {
  await looking;
  const path = pathOf(textDocument.uri);
  if (path.endsWith(".rs")) return contractLenses(path, workspace.contracts);
  return isReproFile(path) ? reproLenses(path, workspace) : suiteLenses(path, workspace.outlinesUsing(path));
});
connection.onDocumentSymbol(async ({ textDocument }) => {
  await looking;
  return documentSymbols(pathOf(textDocument.uri), workspace.outlinesUsing(pathOf(textDocument.uri)));
});
connection.onWorkspaceSymbol(({ query }) => workspaceSymbols(query, workspace.allOutlines));
connection.onCompletion(({ textDocument, position }) => complete(pathOf(textDocument.uri), position, workspace));
connection.onHover(({ textDocument, position }) => hover(pathOf(textDocument.uri), position, workspace));
connection.onDefinition(({ textDocument, position }) => definition(pathOf(textDocument.uri), position, workspace));
connection.languages.inlayHint.on(({ textDocument }) => outcomeHints(pathOf(textDocument.uri), workspace));
connection.onDocumentFormatting(({ textDocument }) => {
  const document = documents.get(textDocument.uri);
  if (!document) return [];
  const text = document.getText();
  const newText = formatRepro(document.getText());
  const range = { start: document.positionAt(0), end: document.positionAt(text.length) };
  return newText === text ? [] : [{ range, newText }];
});

answer("squall/suiteRan", (summary) => {
  workspace.noteRun(summary);
  publisher.soon();
  refreshViews();
  return null;
});
answer("squall/contractRan", (summary) => {
  workspace.contracts.noteRun(summary);
  publisher.soon();
  return null;
});
answer("squall/savedContracts", async ({ root }) => {
  await looking;
  return workspace.contracts.saved(root);
});
answer("squall/replayed", (summary) => {
  workspace.replays.set(summary.file, summary);
  publisher.soon();
  refreshViews();
  return null;
});
answer("squall/settle", async ({ rescan }) => {
  if (rescan) crates.forget();
  await (rescan ? look(() => workspace.scan()) : looking);
  publisher.now();
  return null;
});
answer("squall/contractFunction", (query) =>
  query.code !== undefined && isEvmCode(query.code)
    ? findSolidityFunction(query, query.code, workspace)
    : findRustFunction(query, workspace, crates),
);
answer("squall/staleWasm", ({ root, wasm }) =>
  wasm
    .filter((path) => !isEvmCode(path))
    .flatMap((path) => staleWarning(path, wasm, [root, ...workspace.folders]) ?? []),
);

documents.listen(connection);
connection.listen();
