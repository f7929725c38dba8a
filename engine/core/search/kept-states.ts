// The states that known steps lead to, so that a case can begin from one. It changes nothing but the speed.
import type { TakenStep } from "../guide/feedback-collector.js";
import type { ScriptedStep, Whole } from "../guide/script.js";
import type { Suite } from "../suite/suite.js";
import type { KeptPoint, Playthrough } from "./playthrough.js";

/** Each holds a step's calls and what the checks made of them, and shares most of its ledger with the one before. */
const MOST_STATES = 256;

export interface KeptState {
  readonly point: KeptPoint;
  /** The step that led to it, as guidance remembers steps. */
  readonly taken: TakenStep;
  readonly next: Map<string, KeptState>;
}

const wholesText = (values: readonly Whole[]): string =>
  values.map((value) => (typeof value === "bigint" ? `${value}n` : value)).join();

const keyOf = ({ handler, actor, bias, gap, args, given }: ScriptedStep): string =>
  JSON.stringify([handler, actor, bias, wholesText(gap), wholesText(args), given]);

/** They form a tree, with a step on each branch. Their checkpoints lie at the bottom of the chain's stack. */
export class KeptStates {
  /** How many steps have not had to be played. */
  stepsSaved = 0;
  private readonly first = new Map<string, KeptState>();
  private count = 0;
  private topCheckpoint: number | undefined;
  private lastPlay: Playthrough | undefined;

  constructor(private readonly suite: Suite) {}

  /** @param begin Makes the case's playthrough, which must leave the checkpoints up to the given one alone. */
  beginCase(begin: (topCheckpoint: number | undefined) => Playthrough): Playthrough {
    // Any other playthrough, as for shrinking, has released them.
    if (!this.lastPlay?.isCurrent || this.count >= MOST_STATES) this.clear();
    return (this.lastPlay = begin(this.topCheckpoint));
  }

  /** The states along these steps, as far as they are kept. */
  along(steps: readonly ScriptedStep[]): KeptState[] {
    const states: KeptState[] = [];
    for (const step of steps) {
      const state = (states.at(-1)?.next ?? this.first).get(keyOf(step));
      if (!state) break;
      states.push(state);
    }
    this.stepsSaved += states.length;
    return states;
  }

  /** @param previous The state before the step. Undefined for the starting state. */
  add(previous: KeptState | undefined, step: ScriptedStep, taken: TakenStep, point: KeptPoint): KeptState {
    const state = { point, taken, next: new Map<string, KeptState>() };
    (previous?.next ?? this.first).set(keyOf(step), state);
    this.count++;
    this.topCheckpoint = point.checkpoint.chain;
    return state;
  }

  private clear(): void {
    if (this.count > 0) this.suite.stage.chain.dropHeldCalls?.();
    this.first.clear();
    this.count = 0;
    this.topCheckpoint = undefined;
  }
}
