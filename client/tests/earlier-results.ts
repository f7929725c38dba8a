// Gives the Test Explorer the failures of an earlier window. A pass is not restated, as the code may have changed since.
import * as vscode from "vscode";
import type { Failure } from "../history.js";
import type { Services } from "../services.js";
import { messageAt } from "./messages.js";

export function restate(testRun: vscode.TestRun, item: vscode.TestItem, { state, reasons }: Failure): void {
  const messages = reasons.map((text) => messageAt(`In the suite's last run: ${text}`));
  testRun[state](item, messages);
}

export class EarlierResults {
  private waiting: readonly Failure[];

  constructor(private readonly services: Services) {
    this.waiting = services.history.failures;
  }

  /** For those whose items the tree has by now, and that have not been run again. */
  show(): void {
    const { tree, history } = this.services;
    const due = this.waiting.filter((it) => history.failures.includes(it) && tree.has(it));
    this.waiting = this.waiting.filter((it) => !due.includes(it));
    if (due.length === 0) return;
    const request = new vscode.TestRunRequest([], undefined, undefined, false, true);
    const testRun = tree.controller.createTestRun(request, "From an earlier window", false);
    for (const failure of due) {
      const { file, suite } = failure;
      restate(testRun, tree.itemFor({ file, suite }), failure);
      for (const { source, warning, message } of history.summaryOf(failure)?.violations ?? []) {
        const invariant = { file, suite, invariant: source };
        const state = warning ? "errored" : "failed";
        if (tree.has(invariant)) restate(testRun, tree.itemFor(invariant), { file, suite, state, reasons: [message] });
      }
    }
    testRun.end();
  }
}
