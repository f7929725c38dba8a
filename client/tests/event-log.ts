// What a job says besides its results, for the run's output and the status bar.
import type { JobEvent } from "../../engine/protocol/jobs.js";
import { buildText, isBuildEvent } from "../../engine/wording/build-text.js";
import { learningText, printable } from "../../engine/wording/text.js";
import type { Runs } from "../runs.js";
import { warn } from "../text.js";

export class EventLog {
  private learningStage: string | undefined;

  constructor(
    private readonly print: (text: string) => void,
    private readonly runs: Runs,
  ) {}

  tell(event: JobEvent): void {
    if (event.type === "output") this.print(event.text);
    else if (event.type === "saved") this.print(`Saved ${printable(event.file)}\n`);
    else if (event.type === "not-saved") warn(`The finding of "${event.source}" could not be saved: ${event.reason}`);
    else if (isBuildEvent(event)) {
      const text = buildText(event);
      if (event.type === "building" || event.type === "built") this.runs.noteActivity(text);
      if (text !== "") this.print(`${text}\n`);
    } else if (event.type === "learning") {
      this.runs.noteActivity(learningText(event));
      // The output cannot redraw a line, so it gets one for each stage.
      if (event.stage !== this.learningStage) this.print(`${learningText(event)}\n`);
      this.learningStage = event.stage;
    }
  }
}
