// The Rust lines that a run reached, for VS Code's coverage view.
import * as vscode from "vscode";
import type { Report } from "../../engine/protocol/report.js";
import type { Snapshot } from "../places.js";

const RUST_ADVICE =
  'To see Rust lines, build the Wasm with debug = "line-tables-only" and strip = "none". The panel has its coverage by function.';

const details = new WeakMap<vscode.FileCoverage, vscode.StatementCoverage[]>();

export const loadDetails = (_: vscode.TestRun, file: vscode.FileCoverage): Promise<vscode.FileCoverageDetail[]> =>
  Promise.resolve(details.get(file) ?? []);

/** A line is hit if it was in any suite. */
export class LineHits {
  private readonly files = new Map<string, Map<number, boolean>>();
  /** What to say if there are no lines. Undefined until a suite has reported. */
  advice: string | undefined;

  add({ chain, coverage = [] }: Report, snapshot: Snapshot): void {
    if (this.advice !== RUST_ADVICE)
      this.advice = chain === undefined ? RUST_ADVICE : "Only Rust has coverage by line.";
    for (const { file, lines } of coverage.flatMap(({ sources }) => sources)) {
      const hits = this.files.get(snapshot.path(file)) ?? new Map<number, boolean>();
      for (const [line, hit] of lines) hits.set(line, hit > 0 || hits.get(line) === true);
      this.files.set(snapshot.path(file), hits);
    }
  }

  toFiles(): vscode.FileCoverage[] {
    return [...this.files].map(([path, hits]) => {
      const lines = [...hits].map(
        ([line, isHit]) => new vscode.StatementCoverage(isHit, new vscode.Position(Math.max(0, line - 1), 0)),
      );
      const file = vscode.FileCoverage.fromDetails(vscode.Uri.file(path), lines);
      details.set(file, lines);
      return file;
    });
  }
}
