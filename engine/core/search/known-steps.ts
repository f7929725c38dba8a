// The first steps of a case that an earlier case has taken and judged. They are only the way to a state.
import type { FeedbackCollector, TakenStep } from "../guide/feedback-collector.js";
import type { RandomChoice, ScriptedStep, Whole } from "../guide/script.js";
import type { StepRecord } from "../suite/log.js";
import type { Invariant, Suite } from "../suite/suite.js";
import type { Chooser, Chosen } from "./chooser.js";
import type { KeptState, KeptStates } from "./kept-states.js";
import type { Playthrough } from "./playthrough.js";

const areSame = (made: readonly RandomChoice[], scripted: readonly Whole[]): boolean =>
  made.length === scripted.length && made.every(({ value }, at) => value === scripted[at]);

/**
 * A known step counts in no tally, so a report is the same whether it was played or its state had been kept. One that
 * goes otherwise than it did is judged like any other, and so is every step after it.
 */
export class KnownSteps {
  private length: number;
  private state: KeptState | undefined;
  private readonly invariants: readonly Invariant[];

  /**
   * @param invariants Those to check on the way. One may carry something from each step to the next. And the corpus
   * drops refused steps with their gaps, so a step may meet another time than the one at which it was judged.
   */
  constructor(
    private readonly play: Playthrough,
    private readonly steps: readonly ScriptedStep[],
    invariants: Suite["invariants"],
    private readonly kept: KeptStates | undefined,
    private readonly collector: FeedbackCollector | undefined,
  ) {
    this.length = steps.length;
    this.invariants = invariants.filter(({ selected, costly }) => selected && !costly);
  }

  /** Goes to the furthest state that is kept, and gives the number of steps up to it. */
  resume(chooser: Pick<Chooser, "skip">): number {
    const states = this.kept?.along(this.steps) ?? [];
    this.state = states.at(-1);
    if (this.state) this.play.resume(this.state.point);
    for (const { taken } of states) this.collector?.passOver(taken);
    chooser.skip(states.length);
    return states.length;
  }

  includes(turn: number): boolean {
    return turn < this.length;
  }

  /** For a step that has just been taken. If it went as before, the case goes on with no more said of it. */
  confirm(turn: number, chosen: Chosen, record: StepRecord): boolean {
    const planned = this.steps[turn] as ScriptedStep;
    if (!this.wentAsPlanned(planned, chosen, record)) {
      this.length = turn;
      return false;
    }
    const taken: TakenStep = { choices: chosen.step.draw?.choices ?? [], bias: planned.bias, scripted: planned };
    this.collector?.passOver(taken);
    this.state = this.kept?.add(this.state, planned, taken, this.play.keep());
    return true;
  }

  private wentAsPlanned(planned: ScriptedStep, chosen: Chosen, { outcome }: StepRecord): boolean {
    const { play } = this;
    const { step, role, gapChoices, isRepeat, dependsOnLength } = chosen;
    if (role === "new" || dependsOnLength || outcome.kind !== "success") return false;
    const hasSameValues = areSame(gapChoices, planned.gap) && areSame(step.draw?.choices ?? [], planned.args);
    if ((!isRepeat && !hasSameValues) || play.checkOutcome(step.handler, outcome)) return false;
    const isUneventful = (invariant: Invariant): boolean => {
      const result = play.check(invariant);
      return typeof result === "string" && result !== "unknown";
    };
    return this.invariants.every(isUneventful) && play.swallowed.length === 0;
  }
}
