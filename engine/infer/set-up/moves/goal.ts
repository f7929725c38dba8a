// Something to reach: a function that is to take effect, perhaps with some of its arguments fixed.
import type { FunctionForm } from "../../../contract/interface.js";
import type { Gap } from "../../../core/time/gap.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { type Assignment, LIKELIEST } from "../../solver/index.js";
import type { DeployedContract } from "../wiring/roster.js";
import type { Attempt } from "./attempt.js";
import type { MoveKind } from "./kinds.js";
import type { Move } from "./move.js";

/** Moves from the trail's end, and how far the goal's own call then gets. */
export interface Approach {
  readonly route: readonly Move[];
  /** Its move has any gap that comes after the route. */
  readonly attempt: Attempt;
}

export interface Achievement extends Approach {
  readonly kind: MoveKind;
  readonly isRepeat: boolean;
  /** The route as it was found, with the moves that have since been kept on the trail. */
  readonly enablers: readonly Move[];
  /** The earlier moves of the trail that worked on the same entries, as the stages of one order do. */
  readonly history: readonly Move[];
  /** The trail that the route begins from. */
  readonly after: readonly Move[];
}

export class Goal {
  /** The one that got furthest. */
  approach: Approach | undefined;
  achievement: Achievement | undefined;
  /** How its call ended before set-up was changed, for want of a later try. */
  formerRefusal: Attempt | undefined;
  /** The most effort that it has been given, and whether anything that it looked at has changed since. */
  effort = -1;
  isStale = true;
  /** Whether the table that it last looked in was empty. */
  isBare = false;
  /** How often it has been pursued, and the work that took. */
  visits = 0;
  spent = 0;
  /** The enablers that did not help, each with the refusal that it was tried on. */
  readonly triedEnablers = new Set<string>();
  /** Where the solver is to begin. */
  start: Assignment;
  /** In place of the solver's, for a claim that a Merkle tree has. */
  args: Fields | undefined;

  /**
   * @param pins What sets it apart from the function's other goals.
   * @param isRepeat Whether it only does again, with another token or as another user, what a goal has done.
   */
  constructor(
    readonly contract: DeployedContract,
    readonly form: FunctionForm,
    readonly pins: Assignment = LIKELIEST,
    readonly isRepeat = false,
  ) {
    this.start = pins;
  }

  /** What is pinned overrides the assignment, in every item of a list. */
  move(assignment: Assignment, gap?: Gap): Move {
    const free = [...assignment].filter(([id]) => !this.pins.has(id.replace(/@\d+$/, "")));
    return {
      contract: this.contract.name,
      form: this.form,
      assignment: new Map([...free, ...this.pins]),
      args: this.args,
      gap,
    };
  }

  /** After the ledger has been set up in another way. */
  reopen(): void {
    this.start = (this.achievement ?? this.approach)?.attempt.move.assignment ?? this.start;
    this.formerRefusal = this.achievement ? undefined : (this.approach?.attempt ?? this.formerRefusal);
    this.achievement = undefined;
    this.approach = undefined;
    this.isStale = true;
    this.spent = 0;
    this.triedEnablers.clear();
  }
}
