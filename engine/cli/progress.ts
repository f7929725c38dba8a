import { createLogUpdate } from "log-update";
import type { LearningProgress, Progress } from "../protocol/events.js";
import type { Report } from "../protocol/report.js";
import { run, type RunOptions } from "../run/run.js";
import { learningText, progressText } from "../wording/text.js";
import { isFancy } from "../terminal/text.js";

const BAR_WIDTH = 20;
const REDRAW_MILLISECONDS = 100;
/** Where a line cannot be redrawn, as in a CI log. */
const NEW_LINE_MILLISECONDS = 5000;

const describe = (progress: Progress): string =>
  [`${Math.floor(progress.done * 100)}%`, ...progressText(progress)].join("  ");

/** Shows progress on stderr. */
export class ProgressLine {
  private readonly redraw: ReturnType<typeof createLogUpdate> | undefined;
  private shownAt: number;

  constructor(color: boolean) {
    // Hiding the cursor would install a handler that exits on Ctrl-C.
    this.redraw = isFancy(process.stderr, color) ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
    this.shownAt = this.redraw ? -Infinity : performance.now();
  }

  update(progress: Progress): void {
    this.show(progress.done, describe(progress));
  }

  updateLearning(progress: LearningProgress): void {
    this.show(progress.total > 0 ? progress.open / progress.total : 0, learningText(progress));
  }

  clear(): void {
    this.redraw?.clear();
  }

  /** @param done From 0 to 1. */
  private show(done: number, text: string): void {
    if (performance.now() - this.shownAt < (this.redraw ? REDRAW_MILLISECONDS : NEW_LINE_MILLISECONDS)) return;
    this.shownAt = performance.now();
    const bar = "█".repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    if (this.redraw) this.redraw(`${bar} ${text}`);
    else console.error(text);
  }
}

/** For commands that print nothing else while they run. */
export async function runWithProgress(
  paths: readonly string[],
  options: RunOptions,
  color: boolean,
): Promise<Report[]> {
  const progress = new ProgressLine(color);
  const onEvent: RunOptions["onEvent"] = (event) => {
    if (event.type === "progress") progress.update(event);
    else if (event.type === "learning") progress.updateLearning(event);
    else if (event.type === "output") process.stderr.write(event.text);
  };
  try {
    return await run(paths, { ...options, onEvent });
  } finally {
    progress.clear();
  }
}
