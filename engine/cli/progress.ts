import { createLogUpdate } from "log-update";
import type { BuildEvent, LearningProgress, MutationProgress, Progress } from "../protocol/events.js";
import type { Report } from "../protocol/report.js";
import type { ReplayOptions } from "../run/repro/replay.js";
import { run, type RunOptions } from "../run/run.js";
import { buildText, isBuildEvent } from "../wording/build-text.js";
import { mutationProgressText } from "../wording/mutation.js";
import { learningText, progressText } from "../wording/text.js";
import { isFancy } from "../terminal/text.js";

const BAR_WIDTH = 20;
const REDRAW_MILLISECONDS = 100;
/** Where a line cannot be redrawn, as in a CI log. */
const NEW_LINE_MILLISECONDS = 5000;

const describe = (progress: Progress): string =>
  [`${Math.floor(progress.done * 100)}%`, ...progressText(progress)].join("  ");

const barOf = (done: number): string => "█".repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");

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

  updateMutation(progress: MutationProgress): void {
    this.show(progress.done / progress.total, mutationProgressText(progress));
  }

  /** What Cargo is doing is shown as progress. The rest stays on the screen. */
  updateBuild(event: BuildEvent): void {
    const text = buildText(event);
    if (event.type === "building" && (this.redraw ?? event.activity)) return this.show(undefined, text);
    this.clear();
    if (!this.redraw) this.shownAt = performance.now();
    if (text !== "") console.error(text);
  }

  clear(): void {
    this.redraw?.clear();
  }

  /** @param done From 0 to 1, if that is known. */
  private show(done: number | undefined, text: string): void {
    // Cargo may say nothing more for a minute, so what it said last is not dropped.
    const redrawAfter = done === undefined ? 0 : REDRAW_MILLISECONDS;
    if (performance.now() - this.shownAt < (this.redraw ? redrawAfter : NEW_LINE_MILLISECONDS)) return;
    this.shownAt = performance.now();
    if (this.redraw) this.redraw(done === undefined ? text : `${barOf(done)} ${text}`);
    else console.error(text);
  }
}

/** The options with which a replay builds as the command does, and shows that. */
export function buildingWithProgress({
  build,
  color,
}: {
  readonly build?: boolean;
  readonly color: boolean;
}): Pick<ReplayOptions, "build" | "onEvent"> {
  const progress = new ProgressLine(color);
  return { build, onEvent: (event) => progress.updateBuild(event) };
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
    else if (isBuildEvent(event)) progress.updateBuild(event);
    else if (event.type === "output") process.stderr.write(event.text);
  };
  try {
    return await run(paths, { ...options, onEvent });
  } finally {
    progress.clear();
  }
}
