// The runs that the panel can show, and that commands can take a finding from.
import * as vscode from "vscode";
import type { Progress, SuiteStart } from "../engine/protocol/events.js";
import type { ReportedFinding } from "../engine/protocol/jobs.js";
import type { MutationReport } from "../engine/protocol/mutation.js";
import type { RunStatus, RunView } from "../engine/protocol/panel.js";
import type { Report } from "../engine/protocol/report.js";
import { everyFinding } from "../engine/wording/every-finding.js";
import { isReplayable } from "../engine/wording/replayable.js";
import { standingOf } from "../engine/wording/standing.js";
import { digestsOf, type FileDigests } from "../server/code-digest.js";
import type { Snapshot } from "./places.js";

const MOST_KEPT = 200;

export interface Run {
  view: RunView;
  /** A later run of the same title in the same file takes its place. */
  readonly title: string;
  readonly snapshot: Snapshot;
  readonly isReplay: boolean;
  /** Of its code, as that was when it began. */
  readonly digests: FileDigests;
}

export interface Scoring {
  readonly report: MutationReport;
  readonly snapshot: Snapshot;
}

export interface KnownFinding extends ReportedFinding {
  readonly snapshot: Snapshot;
}

export function statusOf({ report, fault }: RunView): RunStatus {
  if (!report) return fault === undefined ? "running" : "failed";
  return standingOf(report);
}

const isTrouble = ({ view }: Run): boolean => view.findings.length > 0 || !["running", "held"].includes(statusOf(view));

export class Runs {
  /** The newest first. */
  all: readonly Run[] = [];
  shown: Run | undefined;
  /** It is on show in place of a run. `selected` is the id of a survivor. */
  scoring: (Scoring & { readonly selected?: string | undefined }) | undefined;
  faults: readonly string[] = [];
  isBusy = false;
  /** What is being done before a search, such as a build. */
  activity: string | undefined;
  /** Whether the run on show is one of the present batch that must not be replaced by the next. */
  private isPinned = false;
  private count = 0;
  private countBeforeBatch = 0;
  private readonly changes = new vscode.EventEmitter<{ readonly isTrouble: boolean }>();
  private readonly progresses = new vscode.EventEmitter<Progress & { readonly id: number }>();
  readonly onChange = this.changes.event;
  readonly onProgress = this.progresses.event;

  /** @param earlier Those of earlier windows, the newest first. */
  constructor(
    earlier: readonly Run[],
    private readonly onFinished: (run: Run) => void,
  ) {
    this.all = earlier.map((run) => ({ ...run, view: { ...run.view, id: this.count++ } }));
    this.shown = this.all.find((run) => run.view.findings.length > 0) ?? this.all[0];
    this.countBeforeBatch = this.count;
  }

  /** The findings and warnings that can be replayed and exported. Those of the run on show come first. */
  get findings(): KnownFinding[] {
    return [...new Set([this.shown ?? [], this.all].flat())].flatMap(({ view: { report }, snapshot }) =>
      report
        ? everyFinding([...report.findings, ...report.warnings])
            .filter(isReplayable)
            .map((finding) => ({ report, finding, snapshot }))
        : [],
    );
  }

  /** Those since the last batch began. */
  get latest(): Run[] {
    return this.all.filter(({ view }) => view.id >= this.countBeforeBatch);
  }

  /** An earlier verdict leaves the screen, so that it is not taken for this batch's. */
  beginBatch(): void {
    this.countBeforeBatch = this.count;
    this.shown = undefined;
    this.scoring = undefined;
    this.faults = [];
    this.isPinned = false;
    this.isBusy = true;
    this.changes.fire({ isTrouble: false });
  }

  endBatch(): void {
    this.isPinned = false;
    this.isBusy = false;
    this.activity = undefined;
    this.changes.fire({ isTrouble: false });
  }

  add(title: string, start: SuiteStart, snapshot: Snapshot, isReplay = false): Run {
    this.activity = undefined;
    const digests = digestsOf(start.wasm.map(({ file }) => snapshot.path(file)));
    const run = { view: { id: this.count++, start, findings: [] }, title, snapshot, isReplay, digests };
    const isReplaced = (it: Run): boolean =>
      it.title === title && it.snapshot.path(it.view.start.file) === snapshot.path(start.file);
    this.all = [run, ...this.all.filter((it) => !isReplaced(it))].slice(0, MOST_KEPT);
    this.update(run, {});
    return run;
  }

  addFinished(title: string, report: Report, snapshot: Snapshot, isReplay = false): void {
    this.finish(this.add(title, report, snapshot, isReplay), report);
  }

  finish(run: Run, report: Report): void {
    this.update(run, { report, findings: report.findings });
    this.onFinished(run);
  }

  update(run: Run, change: Partial<RunView>): void {
    run.view = { ...run.view, ...change };
    // Whoever asked for a search wants to see it, and not a replay that passed after it.
    const isAside = run.isReplay && !isTrouble(run) && this.shown?.isReplay === false;
    // One contract may have several runs, and a finding in the second matters more than a doubt in the first.
    const isFirstFinding = (change.findings ?? []).length > 0 && this.shown?.view.findings.length === 0;
    if ((!this.isPinned && !isAside) || isFirstFinding) {
      this.shown = run;
      this.isPinned = this.isBusy && isTrouble(run);
    }
    this.changes.fire({ isTrouble: isTrouble(run) });
  }

  noteProgress({ view: { id } }: Run, progress: Progress): void {
    this.activity = undefined;
    this.progresses.fire({ ...progress, id });
  }

  noteActivity(text: string): void {
    if (text === this.activity) return;
    this.activity = text;
    this.changes.fire({ isTrouble: false });
  }

  noteFault(text: string): void {
    this.faults = [...new Set([...this.faults, text])];
    this.changes.fire({ isTrouble: true });
  }

  show(run: Run | undefined): void {
    this.shown = run;
    this.scoring = undefined;
    // What went wrong with an earlier batch says nothing of this run.
    if (!this.isBusy) this.faults = [];
    this.isPinned = this.isBusy;
    this.changes.fire({ isTrouble: false });
  }

  showScoring(scoring: Scoring, selected?: string): void {
    this.shown = undefined;
    if (!this.isBusy) this.faults = [];
    this.scoring = { ...scoring, selected };
    // A score is what was asked for, so it opens the panel as a failure does.
    this.changes.fire({ isTrouble: true });
  }
}
