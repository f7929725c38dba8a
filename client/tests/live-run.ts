// One suite's run as it goes, in the run's output and in the panel.
import picocolors from "picocolors";
import type { SuiteStart } from "../../engine/protocol/events.js";
import type { JobEvent } from "../../engine/protocol/jobs.js";
import { foundText } from "../../engine/terminal/finding-text.js";
import { savedText } from "../../engine/terminal/replay-text.js";
import { headingText, summaryText } from "../../engine/terminal/report-text.js";
import { inEditorWords } from "../../engine/wording/editor-words.js";
import type { Snapshot } from "../places.js";
import type { Run } from "../runs.js";
import type { Session } from "./session.js";

export const COLORS = picocolors.createColors(true);

export class LiveRun {
  readonly run: Run;

  constructor(
    private readonly session: Session,
    private readonly start: SuiteStart,
    private readonly snapshot: Snapshot,
  ) {
    session.print(`${headingText(start, COLORS)}\n`);
    this.run = session.services.runs.add(start.suite, start, snapshot);
  }

  hear(event: JobEvent): void {
    const { session, start, snapshot, run } = this;
    const { runs } = session.services;
    if (event.type === "progress") runs.noteProgress(run, event);
    else if (event.type === "replayed") {
      session.print(`${savedText(event.replay, COLORS)}\n`);
      session.noteReplay(event.replay, start, snapshot);
    } else if (event.type === "finding") {
      session.print(`${foundText(event.finding, start, COLORS)}\n`);
      runs.update(run, { findings: [...run.view.findings, event.finding] });
    } else if (event.type === "suite-finished") {
      session.print(`${inEditorWords(summaryText(event.report, COLORS))}\n\n`);
      session.lines.add(event.report, snapshot);
      runs.finish(run, event.report);
    }
  }

  /** There will be no report. */
  fail(fault: string): void {
    this.session.services.runs.update(this.run, { fault });
  }
}
