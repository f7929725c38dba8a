// The moves that are kept: each later search begins from the state that they leave.
import type { PlanAction } from "../../../contract/set-up-plan.js";
import type { Checkpoint } from "../../../core/chain/stage.js";
import type { Attempt } from "./attempt.js";
import { kindOf, type MoveKind } from "./kinds.js";
import type { Move } from "./move.js";
import type { MoveRunner } from "./move-runner.js";

const LONGEST_HISTORY = 6;

export interface KeptMove {
  readonly move: Move;
  readonly attempt: Attempt;
  readonly kind: MoveKind;
  /** The state that it met. */
  readonly before: Checkpoint;
  /** What had to follow it, for the contracts that it made. */
  readonly adoptions: readonly PlanAction[];
}

export class Trail {
  kept: KeptMove[] = [];

  constructor(private readonly runner: MoveRunner) {}

  get moves(): Move[] {
    return this.kept.map(({ move }) => move);
  }

  /**
   * Plays a move at the trail's end, and keeps it if it takes effect.
   * @param isTraced Whether its operands will be wanted.
   */
  keep(move: Move, isTraced = false): KeptMove | undefined {
    const { runner } = this;
    const { stage } = runner.draft.ledger.port;
    if (!runner.canPlay(move)) return undefined;
    const before = stage.save();
    const attempt = runner.withoutNeeds(() => runner.play(move));
    runner.forgetPath();
    if (!attempt.tookEffect) {
      stage.restore(before);
      stage.chain.release(before.chain);
      return undefined;
    }
    if (isTraced) this.from(before, () => attempt.traced());
    const kind = kindOf(runner, attempt);
    const kept = { move, attempt, kind, before, adoptions: runner.deployer.adoptChildren(attempt.call) };
    this.kept.push(kept);
    return kept;
  }

  /** On a ledger that has just been set up again. Those that no longer take effect are dropped. */
  replay(moves: readonly Move[], isTraced = false): void {
    this.kept = [];
    this.runner.forgetPath();
    for (const move of moves) this.keep(move, isTraced);
  }

  /** Puts other moves in place of those from this one on, and says whether they all took effect. */
  replayFrom(at: number, moves: readonly Move[]): boolean {
    const { stage } = this.runner.draft.ledger.port;
    const [first] = this.kept.splice(at);
    if (first) {
      stage.restore(first.before);
      stage.chain.release(first.before.chain);
    }
    return moves.map((move) => this.keep(move)).every((kept) => kept !== undefined);
  }

  /** The latest of the moves, other than deposits, that wrote an entry which this one writes too. */
  historyOf({ writes }: Attempt): Move[] {
    const ids = writes.map(({ key }) => key.id);
    const isStage = ({ kind, attempt }: KeptMove): boolean =>
      (kind === "setting" || kind === "other") && attempt.writes.some(({ key }) => ids.includes(key.id));
    return this.kept
      .filter(isStage)
      .map(({ move }) => move)
      .slice(-LONGEST_HISTORY);
  }

  /** Runs code on an earlier state, and comes back. */
  from<T>(state: Checkpoint | undefined, code: () => T): T {
    const { runner } = this;
    return runner.branch(() => {
      if (state) runner.draft.ledger.port.stage.restore(state);
      return runner.withoutNeeds(code);
    });
  }
}
