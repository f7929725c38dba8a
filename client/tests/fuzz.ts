// Runs suites, and passes what the engine says to the tree, the panel and the language server.
import type * as vscode from "vscode";
import type { TestSelection } from "../../engine/protocol/editor.js";
import type { SuiteStart } from "../../engine/protocol/events.js";
import { isEvmCode } from "../../engine/protocol/file-names.js";
import type { JobEvent, JobOptions } from "../../engine/protocol/jobs.js";
import type { Report } from "../../engine/protocol/report.js";
import { EngineError } from "../engine.js";
import { pathFrom, rootOf, Snapshot } from "../places.js";
import { setting } from "../settings.js";
import { summariseRun } from "../summaries.js";
import { warn } from "../text.js";
import { LiveRun } from "./live-run.js";
import type { Session } from "./session.js";
import { SuiteResults } from "./suite-results.js";
import { childrenOf, descendantsOf, type TestTree } from "./tree.js";

export function itemsOf(target: TestSelection, tree: TestTree): vscode.TestItem[] {
  const item = tree.itemFor(target);
  const below = descendantsOf(item).filter((it) => tree.nodeOf(it).kind === "target");
  // A file takes its state from its suites.
  return target.suite === undefined ? below : [item, ...below];
}

const BRIDGE_OPTIONS: JobOptions = { pack: "intents", workers: 1, auth: undefined };

class FuzzJob {
  private readonly snapshot: Snapshot;
  private readonly begun = new Set<string>();
  private current: { readonly results: SuiteResults; readonly live: LiveRun } | undefined;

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
      // With no suite, Solidity can be run only as a bridge. Each worker would work that out for itself.
      options: { ...this.options, suite, only: invariant, workers, save, ...(isEvmCode(file) && BRIDGE_OPTIONS) },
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
    if (current) current.live.fail(fault);
    else runs.noteFault(fault);
    return retries;
  }

  private hear(event: JobEvent): void {
    const { session, current } = this;
    session.log.tell(event);
    if (event.type === "suite-started") this.begin(event);
    if (!current) return;
    current.live.hear(event);
    if (event.type === "finding") current.results.noteFinding(event.finding);
    else if (event.type === "suite-finished") this.finish(event.report, current.results, current.live);
  }

  private begin(start: SuiteStart): void {
    const { session, snapshot } = this;
    const { server } = session.services;
    this.begun.add(start.suite);
    const results = new SuiteResults(session, start, snapshot, this.target.invariant);
    this.current = { results, live: new LiveRun(session, start, snapshot) };
    const wasm = start.wasm.map(({ file }) => snapshot.path(file));
    void server.ask("squall/staleWasm", { root: snapshot.root, wasm }).then((warnings) => warnings.forEach(warn));
  }

  private finish(report: Report, results: SuiteResults, { run }: LiveRun): void {
    const { session, target } = this;
    const { history, server } = session.services;
    this.current = undefined;
    results.noteReport(report);
    const summary = summariseRun(report, run, history.summaryOf({ file: target.file, suite: report.suite }));
    history.noteSummary(summary);
    history.noteSeed(target.file, report, this.options, target.invariant);
    void server.ask("squall/suiteRan", summary);
  }
}

export async function fuzz(session: Session, target: TestSelection, options: JobOptions): Promise<void> {
  for (const rest of await new FuzzJob(session, target, options).perform()) await fuzz(session, rest, options);
}
