// One run of the Test Explorer's. Every item that it takes on ends in a state, and only a verdict makes one green.
import * as vscode from "vscode";
import type { Replay } from "../../engine/protocol/report.js";
import type { ReportTerms } from "../../engine/wording/text.js";
import { EngineError } from "../engine.js";
import type { Snapshot } from "../places.js";
import type { Services } from "../services.js";
import { summariseReplay } from "../summaries.js";
import { inform } from "../text.js";
import { LineHits } from "./coverage.js";
import { restate } from "./earlier-results.js";
import { EventLog } from "./event-log.js";
import { messageAt, replayMessages } from "./messages.js";

export class Session {
  private readonly stopping = new vscode.CancellationTokenSource();
  readonly token = this.stopping.token;
  readonly log: EventLog;
  readonly lines = new LineHits();
  private readonly states = new Map<vscode.TestItem, "queued" | "started" | "done">();
  /** The suites that have had a verdict of their own. */
  private readonly judged = new Set<vscode.TestItem>();

  constructor(
    readonly services: Services,
    readonly testRun: vscode.TestRun,
    private readonly showsCoverage: boolean,
  ) {
    this.log = new EventLog((text) => this.print(text), services.runs);
    testRun.token.onCancellationRequested(() => this.stop());
  }

  stop(): void {
    this.stopping.cancel();
  }

  print(text: string): void {
    this.testRun.appendOutput(text.replace(/\r?\n/g, "\r\n"));
  }

  isDone(item: vscode.TestItem): boolean {
    return this.states.get(item) === "done";
  }

  enqueue(items: readonly vscode.TestItem[]): void {
    for (const item of items) {
      this.states.set(item, "queued");
      this.testRun.enqueued(item);
    }
  }

  start(items: readonly vscode.TestItem[]): void {
    for (const item of items) {
      this.states.set(item, "started");
      this.testRun.started(item);
    }
  }

  conclude(item: vscode.TestItem, state: "passed" | "skipped", seconds?: number): void;
  conclude(item: vscode.TestItem, state: "failed" | "errored", messages: readonly vscode.TestMessage[]): void;
  conclude(item: vscode.TestItem, state: string, detail?: number | readonly vscode.TestMessage[]): void {
    this.states.set(item, "done");
    if (state !== "skipped") this.remember(item, state, detail);
    if (typeof detail === "object") this.testRun[state === "failed" ? "failed" : "errored"](item, detail);
    else if (state === "passed") this.testRun.passed(item, detail && detail * 1000);
    else this.testRun.skipped(item);
  }

  /** Gives the reason to each of these that has no result. Only the first shows it beside the code. */
  abandon(items: readonly vscode.TestItem[], error: unknown, snapshot?: Snapshot): string {
    const text = error instanceof Error ? error.message : String(error);
    const location = error instanceof EngineError ? error.fault.location : undefined;
    items
      .filter((item) => !this.isDone(item))
      .forEach((item, at) =>
        this.conclude(item, "errored", [messageAt(text, at === 0 ? location : undefined, snapshot)]),
      );
    this.print(`${text}\n`);
    return text;
  }

  noteReplay(replay: Replay, terms: ReportTerms, snapshot: Snapshot): void {
    const { tree, server } = this.services;
    void server.ask("squall/replayed", summariseReplay(replay, terms, snapshot));
    const item = tree.reproItem(snapshot.path(replay.file));
    if (!item) return;
    const messages = replayMessages(replay, terms, snapshot);
    const isClean = (replay.status === "fixed" || replay.status === "passed") && messages.length === 0;
    if (isClean) this.conclude(item, "passed");
    else this.conclude(item, replay.status === "violated" ? "failed" : "errored", messages);
  }

  get unfinished(): vscode.TestItem[] {
    return [...this.states.keys()].filter((item) => !this.isDone(item));
  }

  end(): void {
    for (const item of this.unfinished) {
      if (this.states.get(item) === "queued") this.conclude(item, "skipped");
      else this.conclude(item, "errored", [messageAt("The run ended with no result for this.")]);
    }
    this.restateFailures();
    const files = this.showsCoverage ? this.lines.toFiles() : [];
    for (const file of files) this.testRun.addCoverage(file);
    const { advice } = this.lines;
    if (this.showsCoverage && advice !== undefined && files.length === 0) inform(advice);
    this.testRun.end();
    this.stopping.dispose();
  }

  private remember(item: vscode.TestItem, state: string, detail?: number | readonly vscode.TestMessage[]): void {
    const { tree, history } = this.services;
    const node = tree.nodeOf(item);
    if (node.kind !== "target" || node.suite === undefined || node.invariant !== undefined) return;
    const suite = { file: node.file, suite: node.suite };
    this.judged.add(item);
    if (typeof detail !== "object") return history.forgetFailure(suite);
    const reasons = detail.flatMap(({ message }) => (typeof message === "string" ? message : []));
    history.noteFailure({ ...suite, state: state === "failed" ? "failed" : "errored", reasons });
  }

  /**
   * VS Code drops an item's own state whenever one below it is run, and shows that of its children instead. One repro or
   * invariant that passes says nothing of its suite, which must keep what its last run gave it.
   */
  private restateFailures(): void {
    const { tree, history } = this.services;
    for (const parent of new Set([...this.states.keys()].flatMap((item) => item.parent ?? []))) {
      const node = tree.nodeOf(parent);
      if (node.kind !== "target" || node.suite === undefined || this.judged.has(parent)) continue;
      const failure = history.failureOf({ file: node.file, suite: node.suite });
      if (failure) restate(this.testRun, parent, failure);
    }
  }
}
