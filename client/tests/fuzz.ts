// Runs suites, and passes what the engine says to the tree, the panel and the language server.
import picocolors from "picocolors";
import type * as vscode from "vscode";
import type { TestSelection } from "../../engine/protocol/editor.js";
import type { LearningProgress, SuiteStart } from "../../engine/protocol/events.js";
import type { JobEvent, JobOptions } from "../../engine/protocol/jobs.js";
import type { Report } from "../../engine/protocol/report.js";
import { findingText } from "../../engine/terminal/finding-text.js";
import { savedText } from "../../engine/terminal/replay-text.js";
import { headingText, summaryText } from "../../engine/terminal/report-text.js";
import { learningText, printable } from "../../engine/wording/text.js";
import { EngineError } from "../engine.js";
import { pathFrom, rootOf, Snapshot } from "../places.js";
import type { Run } from "../runs.js";
import { setting } from "../settings.js";
import { summariseRun } from "../summaries.js";
import { warn } from "../text.js";
import type { Session } from "./session.js";
import { SuiteResults } from "./suite-results.js";
import { childrenOf, descendantsOf, type TestTree } from "./tree.js";

export const COLORS = picocolors.createColors(true);

export function itemsOf(target: TestSelection, tree: TestTree): vscode.TestItem[] {
  const item = tree.itemFor(target);
  const below = descendantsOf(item).filter((it) => tree.nodeOf(it).kind === "target");
  // A file takes its state from its suites.
  return target.suite === undefined ? below : [item, ...below];
}

class FuzzJob {
  private readonly snapshot: Snapshot;
  private readonly begun = new Set<string>();
  private learningStage: string | undefined;
  private current: { readonly results: SuiteResults; readonly run: Run } | undefined;

  constructor(
    private readonly session: Session,
    private readonly target: TestSelection,
    private readonly options: JobOptions,
  ) {
    const { tree } = session.services;
    const repros = descendantsOf(tree.itemFor({ file: target.file })).filter((it) => tree.nodeOf(it).kind === "repro");
    const files = [...tree.inputsOf(target.file), ...repros.flatMap(({ uri }) => uri?.fsPath ?? [])];
    this.snapshot = new Snapshot(rootOf(target.file), files);
  }

  /** Gives the suites that a mistake in another kept from running. */
  async perform(): Promise<TestSelection[]> {
    const { session, snapshot, target } = this;
    const { file, suite, invariant } = target;
    const workers = setting("workers", file) ?? undefined;
    const save = setting("saveFindings", file);
    const input = {
      file: pathFrom(snapshot.root, file),
      options: { ...this.options, suite, invariant, workers, save },
    };
    const listening = { token: session.token, onEvent: (event: JobEvent): void => this.hear(event) };
    try {
      await session.services.engine.perform(snapshot.root, "run", input, listening);
      if (this.current) throw new Error("It was stopped before it could report.");
      return [];
    } catch (error) {
      return this.fail(error);
    }
  }

  private fail(error: unknown): TestSelection[] {
    const { session, snapshot, target, current } = this;
    const { tree, runs } = session.services;
    const why = error instanceof EngineError ? error.why : "stopped";
    if (why === "stopped" && !current) return [];
    const fileItem = tree.itemFor({ file: target.file });
    const rest = childrenOf(fileItem.children)
      .map((item) => tree.nodeOf(item))
      .flatMap((node) => (node.kind === "target" && !this.begun.has(node.suite ?? "") ? node : []));
    const isWholeFile = target.suite === undefined;
    const retries = why === "fault" && isWholeFile && (current || rest.length > 1) ? rest : [];
    const own = current && why !== "crash" ? current.results.items : retries.length > 0 ? [] : itemsOf(target, tree);
    // The file may have suites that only a run can name, and they have not run.
    const fault = session.abandon([...own, ...(isWholeFile ? [fileItem] : [])], error, snapshot);
    if (current) runs.update(current.run, { fault });
    else runs.noteFault(fault);
    return retries;
  }

  /** The output cannot redraw a line, so it gets one for each stage. */
  private tellOfLearning(progress: LearningProgress): void {
    if (progress.stage !== this.learningStage) this.session.print(`${learningText(progress)}\n`);
    this.learningStage = progress.stage;
  }

  private hear(event: JobEvent): void {
    const { session, snapshot, current } = this;
    if (event.type === "output") session.print(event.text);
    else if (event.type === "saved") session.print(`Saved ${printable(event.file)}\n`);
    else if (event.type === "not-saved") warn(`The finding of "${event.source}" could not be saved: ${event.reason}`);
    else if (event.type === "learning") this.tellOfLearning(event);
    else if (event.type === "suite-started") this.begin(event);
    if (!current) return;
    const { results, run } = current;
    const terms = run.view.start;
    if (event.type === "progress") session.services.runs.noteProgress(run, event);
    else if (event.type === "replayed") {
      session.print(`${savedText(event.replay, COLORS)}\n`);
      session.noteReplay(event.replay, terms, snapshot);
    } else if (event.type === "finding") {
      session.print(`${findingText(event.finding, terms, COLORS)}\n`);
      results.noteFinding(event.finding);
      session.services.runs.update(run, { findings: [...run.view.findings, event.finding] });
    } else if (event.type === "suite-finished") this.finish(event.report, results, run);
  }

  private begin(start: SuiteStart): void {
    const { session, snapshot } = this;
    const { runs, server } = session.services;
    this.begun.add(start.suite);
    session.print(`${headingText(start, COLORS)}\n`);
    const results = new SuiteResults(session, start, snapshot, this.target.invariant);
    this.current = { results, run: runs.add(start.suite, start, snapshot) };
    const wasm = start.wasm.map(({ file }) => snapshot.path(file));
    void server.ask("squall/staleWasm", { root: snapshot.root, wasm }).then((warnings) => warnings.forEach(warn));
  }

  private finish(report: Report, results: SuiteResults, run: Run): void {
    const { session, snapshot, target } = this;
    const { runs, history, server } = session.services;
    this.current = undefined;
    session.print(`${summaryText(report, COLORS)}\n\n`);
    results.noteReport(report);
    session.lines.add(report, snapshot);
    runs.finish(run, report);
    const summary = summariseRun(report, snapshot, history.summaryOf({ file: target.file, suite: report.suite }));
    history.noteSummary(summary);
    history.noteSeed(target.file, report, { ...this.options, invariant: target.invariant });
    void server.ask("squall/suiteRan", summary);
  }
}

export async function fuzz(session: Session, target: TestSelection, options: JobOptions): Promise<void> {
  for (const rest of await new FuzzJob(session, target, options).perform()) await fuzz(session, rest, options);
}
