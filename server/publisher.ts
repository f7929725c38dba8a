// Tells the editor what has changed, once a burst of edits is over.
import { isDeepStrictEqual } from "node:util";
import type { Connection, Diagnostic } from "vscode-languageserver";
import type { FromServer } from "../engine/protocol/editor.js";
import { takeChange } from "./catalogue.js";
import { isReproFile, uriOf } from "./paths.js";
import { reproDiagnostics } from "./repros/diagnostics.js";
import { contractDiagnostics } from "./rust/diagnostics.js";
import { staleWarning } from "./stale-warning.js";
import { suiteDiagnostics } from "./suites/diagnostics.js";
import { ContractTypes } from "./types/contract-types.js";
import type { Workspace } from "./workspace.js";

const QUIET_MILLISECONDS = 150;

export class Publisher {
  private types: ContractTypes | undefined;
  private timer: NodeJS.Timeout | undefined;
  private published = new Map<string, Diagnostic[]>();

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
  ) {}

  writeTypesTo(folder: string): void {
    this.types = new ContractTypes(folder, this.workspace, (error) => this.connection.console.error(String(error)));
  }

  soon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.now(), QUIET_MILLISECONDS);
  }

  now(): void {
    clearTimeout(this.timer);
    const { connection, workspace } = this;
    const changed = [...workspace.changes.keys()];
    if (changed.length > 0) {
      const change: FromServer["squall/catalogue"] = takeChange(workspace);
      void connection.sendNotification("squall/catalogue" satisfies keyof FromServer, change);
      // An edit to one file can outdate the rates that another shows.
      if (change.contracts.length + change.removed.length > 0)
        void connection.sendRequest("workspace/codeLens/refresh");
    }
    const current = this.diagnostics();
    for (const file of new Set([...this.published.keys(), ...current.keys()])) {
      const diagnostics = current.get(file) ?? [];
      if (!isDeepStrictEqual(diagnostics, this.published.get(file) ?? []))
        void connection.sendDiagnostics({ uri: uriOf(file), diagnostics });
    }
    this.published = current;
    this.types?.update(changed);
  }

  private diagnostics(): Map<string, Diagnostic[]> {
    const { workspace } = this;
    const byFile = new Map<string, Diagnostic[]>();
    for (const outline of workspace.allOutlines) {
      const roots = [workspace.rootOf(outline.file), ...workspace.folders] as const;
      for (const { file, diagnostic } of suiteDiagnostics(outline, workspace, (it, all) =>
        staleWarning(it, all, roots),
      )) {
        // Suites that share a helper share its mistakes.
        const known = byFile.get(file) ?? [];
        if (!known.some((it) => isDeepStrictEqual(it, diagnostic))) byFile.set(file, [...known, diagnostic]);
      }
    }
    for (const { file, diagnostic } of contractDiagnostics(workspace.contracts, workspace.sources))
      byFile.set(file, [...(byFile.get(file) ?? []), diagnostic]);
    for (const path of workspace.sources.open.keys()) {
      if (isReproFile(path)) byFile.set(path, reproDiagnostics(path, workspace));
    }
    return byFile;
  }
}
