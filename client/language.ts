// The language server, which is not started until there is something for it to read.
import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import { LanguageClient, State, TransportKind } from "vscode-languageclient/node";
import type { CatalogueChange, FromServer, ServerOptions, ToServer } from "../engine/protocol/editor.js";
import { OUR_FILES_GLOB } from "../engine/protocol/file-names.js";
import { isReproFile, isSuiteFile } from "../server/paths.js";
import { PLUGIN } from "../server/types/folder-module.js";
import type { History } from "./history.js";

interface TypeScriptExtension {
  getAPI(version: 0): { configurePlugin(name: string, options: ServerOptions): void } | undefined;
}

async function configureTypeScript(options: ServerOptions): Promise<void> {
  const extension = vscode.extensions.getExtension<TypeScriptExtension>("vscode.typescript-language-features");
  (await extension?.activate())?.getAPI(0)?.configurePlugin(PLUGIN, options);
}

const MANIFESTS_GLOB = "**/Cargo.toml";

/** Most Rust projects have no contract, and need no server. */
const namesTheSdk = (manifest: vscode.Uri): Promise<boolean> =>
  readFile(manifest.fsPath, "utf8").then(
    (text) => /soroban[-_]sdk/.test(text),
    () => false,
  );

export class LanguageServer {
  private readonly changes = new vscode.EventEmitter<CatalogueChange>();
  readonly onCatalogue = this.changes.event;
  private readonly client: LanguageClient;
  private readonly options: ServerOptions;
  private started: Promise<void> | undefined;

  constructor(context: vscode.ExtensionContext, history: History) {
    this.options = { typesFolder: vscode.Uri.joinPath(context.storageUri ?? context.globalStorageUri, "types").fsPath };
    const server = { module: context.asAbsolutePath("dist/editor/server.js"), transport: TransportKind.ipc };
    // A helper file may be either kind of script.
    const languages = ["typescript", "javascript", "squall", "rust"];
    const documentSelector = languages.map((language) => ({ scheme: "file", language }));
    this.client = new LanguageClient("squall", "Squall", server, {
      documentSelector,
      initializationOptions: this.options,
    });
    this.client.onNotification("squall/catalogue" satisfies keyof FromServer, (change: CatalogueChange) =>
      this.changes.fire(change),
    );
    // After a crash too, as the client starts it again.
    this.client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) return;
      for (const summary of history.summaries) void this.ask("squall/suiteRan", summary);
      for (const summary of history.contracts) void this.ask("squall/contractRan", summary);
    });
  }

  startWhenNeeded(): vscode.Disposable {
    const consider = ({ uri }: vscode.TextDocument): void => {
      if (isSuiteFile(uri.path) || isReproFile(uri.path)) void this.start();
    };
    const considerManifest = async (uri: vscode.Uri): Promise<void> => {
      if (!this.started && (await namesTheSdk(uri))) await this.start();
    };
    const search = async (): Promise<void> => {
      if (this.started) return;
      if ((await vscode.workspace.findFiles(OUR_FILES_GLOB, "**/node_modules/**", 1)).length > 0) return this.start();
      for (const uri of await vscode.workspace.findFiles(MANIFESTS_GLOB, "**/{node_modules,target}/**"))
        await considerManifest(uri);
    };
    vscode.workspace.textDocuments.forEach(consider);
    void search();
    const watcher = vscode.workspace.createFileSystemWatcher(OUR_FILES_GLOB, false, true, true);
    const manifests = vscode.workspace.createFileSystemWatcher(MANIFESTS_GLOB, false, false, true);
    return vscode.Disposable.from(
      manifests,
      manifests.onDidCreate(considerManifest),
      manifests.onDidChange(considerManifest),
      watcher,
      watcher.onDidCreate(() => this.start()),
      vscode.workspace.onDidOpenTextDocument(consider),
      vscode.workspace.onDidChangeWorkspaceFolders(search),
    );
  }

  async ask<Name extends keyof ToServer>(
    name: Name,
    input: ToServer[Name]["input"],
  ): Promise<ToServer[Name]["output"]> {
    await this.start();
    return this.client.sendRequest(name, input);
  }

  /** Resolves once the test tree shows all that the server knows. */
  async settle(rescan = false): Promise<void> {
    await this.ask("squall/settle", { rescan });
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }

  private start(): Promise<void> {
    if (!this.started) void configureTypeScript(this.options);
    return (this.started ??= this.client.start());
  }
}
