import type { Observation } from "./declarations.js";
import type { StepRecord } from "./log.js";
import { noteLook } from "../verdict/activity.js";

/** What an invariant or a watch receives. */
export class StepObservation implements Observation {
  constructor(
    private readonly steps: readonly StepRecord[],
    private readonly latest: StepRecord | undefined,
    readonly before: Observation["before"],
    readonly isKnown: Observation["isKnown"],
    readonly isDue: Observation["isDue"],
  ) {}

  get step(): StepRecord | undefined {
    noteLook();
    return this.latest;
  }

  /** A copy, because an invariant that reversed it would mislead the next. */
  get log(): StepRecord[] {
    noteLook();
    return [...this.steps];
  }
}
