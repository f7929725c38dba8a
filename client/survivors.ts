// Marks the mutants that survived on their lines of Rust, each line with a lens that shows a sequence.
import * as vscode from "vscode";
import type { Anchor } from "../engine/protocol/editor.js";
import type { Mutant } from "../engine/protocol/mutation.js";
import { survivalText, survivorsOf } from "../engine/wording/mutation.js";
import { counted, namer } from "../engine/wording/text.js";
import { relocate } from "../server/anchor.js";
import { normalPath } from "../server/paths.js";
import { toRange } from "./places.js";
import type { Scoring } from "./runs.js";
import { label } from "./text.js";

export interface Survivor {
  readonly scoring: Scoring;
  readonly mutant: Mutant;
  readonly anchor: Anchor;
}

/** Past this many on one line, the rest share a lens. */
const MOST_LENSES = 3;

const pathOf = ({ uri }: vscode.TextDocument): string => normalPath(uri.fsPath);

function diagnosticOf({ scoring: { report }, mutant, anchor }: Survivor, source: string): vscode.Diagnostic {
  const message = namer(report.suites[mutant.suite ?? 0]?.addresses ?? {})(survivalText(mutant));
  const diagnostic = new vscode.Diagnostic(
    toRange(relocate(anchor, source).range),
    message,
    vscode.DiagnosticSeverity.Information,
  );
  return Object.assign(diagnostic, { source: "squall" });
}

export class Survivors implements vscode.CodeLensProvider, vscode.Disposable {
  /** By what was scored. A later score of the same takes its place. */
  private readonly bySubject = new Map<string, readonly Survivor[]>();
  private readonly diagnostics = vscode.languages.createDiagnosticCollection("squall-survivors");
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changes.event;
  private readonly listeners = [
    vscode.languages.registerCodeLensProvider({ scheme: "file", pattern: "**/*.rs" }, this),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (this.in(pathOf(document)).length > 0) this.mark(pathOf(document));
    }),
  ];

  note(subject: string, scoring: Scoring): void {
    const earlier = this.bySubject.get(subject) ?? [];
    const survivors = survivorsOf(scoring.report).flatMap((mutant) => {
      const anchor = scoring.snapshot.anchor(mutant.location);
      return anchor ? { scoring, mutant, anchor } : [];
    });
    this.bySubject.set(subject, survivors);
    for (const file of new Set([...earlier, ...survivors].map(({ anchor }) => anchor.file))) this.mark(file);
    this.changes.fire();
  }

  withId(id: unknown): Survivor | undefined {
    return [...this.bySubject.values()].flat().findLast(({ mutant }) => mutant.id === id);
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const lines = new Map<number, Mutant[]>();
    for (const { anchor, mutant } of this.in(pathOf(document))) {
      const { line } = relocate(anchor, document.getText()).range.start;
      lines.set(line, [...(lines.get(line) ?? []), mutant]);
    }
    return [...lines].flatMap(([line, mutants]) =>
      mutants.slice(0, MOST_LENSES + 1).map(({ id, description }, at) => {
        const text = at < MOST_LENSES ? label(description) : counted(mutants.length - MOST_LENSES, "more", "more");
        const title = at === 0 ? `$(bug) Survived: ${text}` : text;
        return new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
          title,
          command: "squall.showSurvivor",
          arguments: [id],
        });
      }),
    );
  }

  dispose(): void {
    vscode.Disposable.from(this.diagnostics, this.changes, ...this.listeners).dispose();
  }

  private in(file: string): Survivor[] {
    return [...this.bySubject.values()].flat().filter(({ anchor }) => anchor.file === file);
  }

  private mark(file: string): void {
    const edited = vscode.workspace.textDocuments.find((document) => pathOf(document) === file)?.getText();
    const diagnostics = this.in(file).map((it) => diagnosticOf(it, edited ?? it.scoring.snapshot.text(file)));
    this.diagnostics.set(vscode.Uri.file(file), diagnostics);
  }
}
