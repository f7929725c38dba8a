// Builds a lane by calling the contract: the call that opens an order, and those that can follow it.
import { paymentOf, stageOf } from "./behaviour.js";
import { findHeeded, readingOf } from "./calibration.js";
import { type ClockName, clocksFor } from "./clocks.js";
import type { Layout } from "./layout.js";
import { type Deed, dialOf, isOpener, type Lane, type Move, openerOf, type Setting, slotsOf } from "./model.js";
import type { Candidate } from "./orders.js";
import { deadlineSlots } from "./perform.js";
import { Preparations } from "./preparations.js";
import { draftMove, LATE, succeeds, TERMS } from "./solve.js";
import type { Purpose } from "./sources.js";
import { isAmong, type Stage } from "./taxonomy.js";

export interface Choices {
  readonly clock?: ClockName;
  /** In seconds. */
  readonly term?: number;
  readonly prepare: boolean;
}

/** A function that is met again, under another clock or in another lane, gets few tries. */
export const MOST_TRIES = 200;
export const FEW_TRIES = 16;
/** Past so many failed tries in all, every function gets few. It is a count, so that any machine stops at the same place. */
const MOST_FAILED_TRIES = 1200;
/** A longer payload alone makes a refusal cost a little more. */
const FURTHER = 1.1;

const purposeOf = (stage: Stage): Purpose =>
  stage === "deposit"
    ? { stage, origin: "own", destination: "foreign" }
    : { stage, origin: "foreign", destination: "own" };

export class LaneBuilder {
  readonly preparations: Preparations;
  /** By function: its refusal that got furthest. */
  readonly refusals = new Map<string, Deed>();
  private failedTries = 0;

  constructor(
    private readonly candidates: readonly Candidate[],
    readonly setting: Setting,
    private readonly choices: Choices,
  ) {
    this.preparations = new Preparations(choices.prepare ? candidates : [], setting);
  }

  /** @param guess It decides which chain is taken for this one. */
  open(candidate: Candidate, guess: Stage, isSecondGuess = false): Lane | undefined {
    const { bridge, chains } = this.setting;
    for (const layout of candidate.layouts) {
      const move = draftMove(layout, this.laneFor(layout), purposeOf(guess), this.setting);
      if (!this.solved(move, isSecondGuess || layout !== candidate.layouts[0] ? MOST_TRIES / 4 : MOST_TRIES)) continue;
      const isNotice = paymentOf(move.honest, bridge) === "none" && !candidate.given && this.hasFillBesides(candidate);
      const stage = isNotice ? "deposit" : stageOf(move, candidate, bridge);
      if (stage === "refund") return undefined;
      const again = stage !== guess && !isSecondGuess && !isNotice && this.open(candidate, stage, true);
      if (again) return again;
      move.stage = stage;
      if (!isNotice) {
        for (const { role, path } of slotsOf(move)) {
          if (role === "origin chain" || role === "destination chain")
            chains[purposeOf(stage)[role === "origin chain" ? "origin" : "destination"]].push(
              move.honest.values.get(path),
            );
        }
      }
      return move.lane;
    }
    return candidate.named === undefined && !isSecondGuess ? this.open(candidate, "fill", true) : undefined;
  }

  follow(lane: Lane, followers: readonly Candidate[], mostTries: number): void {
    // What may be a prelude comes first. A refund is the least particular, so it has the last say on the opening.
    const turnOf = ({ named }: Candidate): number => ["fill", "refund"].indexOf(named ?? "");
    const ordered = followers.toSorted((left, right) => turnOf(left) - turnOf(right));
    const unsolved = ordered.flatMap((candidate) => {
      const preludes = this.preludesIn(lane);
      return this.add(lane, candidate, preludes, mostTries) ? [] : [{ candidate, known: preludes.length }];
    });
    const preludes = this.preludesIn(lane);
    for (const { candidate, known } of unsolved)
      if (preludes.length > known) this.add(lane, candidate, preludes, mostTries / 4);
  }

  /** Gives the lane, with its followers, under the clock that fits the contract's answers best. */
  calibrate(first: Lane, followers: readonly Candidate[]): Lane {
    const { bridge } = this.setting;
    this.follow(first, followers, MOST_TRIES);
    let best = { lane: first, ...readingOf(first, bridge) };
    const clocks = deadlineSlots(openerOf(first)).length > 0 ? first.clock.options : [];
    for (const clock of clocks.filter((it) => it !== first.clock.chosen)) {
      const move = best.isExact ? undefined : this.copy(first, clock, false);
      if (!move || !this.solved(move, FEW_TRIES)) continue;
      this.follow(move.lane, followers, FEW_TRIES);
      const reading = readingOf(move.lane, bridge);
      if (reading.isExact || reading.support > best.support) best = { lane: move.lane, ...reading };
    }
    const { lane } = best;
    const missing = followers.filter(({ name }) => !lane.moves.some((it) => it.name === name));
    if (lane !== first) this.follow(lane, missing, MOST_TRIES);
    return lane;
  }

  /** The same opening in a lane of its own, still to be solved. */
  copy(lane: Lane, clock: ClockName, isLocal: boolean): Move {
    const { recipe, stage } = openerOf(lane);
    const move = draftMove(recipe.layout, this.laneFor(recipe.layout, clock, isLocal), purposeOf(stage), this.setting);
    move.lane.term.chosen = lane.term.chosen;
    for (const [path, dial] of move.recipe.sources) dial.chosen = recipe.sources.get(path)?.chosen ?? dial.chosen;
    for (const [fork, dial] of move.recipe.ways) dial.chosen = recipe.ways.get(fork)?.chosen ?? dial.chosen;
    return move;
  }

  solved(move: Move, wanted: number): boolean {
    const mostTries = this.failedTries < MOST_FAILED_TRIES ? wanted : Math.min(wanted, FEW_TRIES);
    const { isSuccess, deed } = this.preparations.solve(move, mostTries);
    if (isSuccess) return true;
    this.failedTries += mostTries;
    const furthest = this.refusals.get(move.name)?.effect.progress ?? -1;
    if (deed.move === move && deed.effect.progress > furthest * FURTHER) this.refusals.set(move.name, deed);
    return false;
  }

  /** A call that moves no tokens, where another is named as the fill, only tells the contract of an order. */
  private hasFillBesides(candidate: Candidate): boolean {
    return this.candidates.some(
      (it) => it !== candidate && it.named === "fill" && it.score.total < candidate.score.total,
    );
  }

  private laneFor({ slots }: Layout, clock = this.choices.clock, isLocal = false): Lane {
    const deadline = slots.find(({ role }) => role === "deadline");
    const { term } = this.choices;
    const clocks = clock ? [clock] : deadline ? clocksFor(deadline) : (["timestamp"] as const);
    return { moves: [], clock: dialOf("clock", clocks), term: dialOf("term", term ? [term] : TERMS), isLocal };
  }

  private preludesIn({ moves }: Lane): Move[] {
    const paysNobody = ({ honest }: Move): boolean =>
      isAmong(["none", "takes"], paymentOf(honest, this.setting.bridge));
    return moves.filter((it) => !isOpener(it) && it.stage !== "refund" && paysNobody(it));
  }

  private add(lane: Lane, candidate: Candidate, preludes: readonly Move[], mostTries: number): boolean {
    const { bridge } = this.setting;
    const stage = candidate.named === "refund" ? "refund" : "fill";
    const purpose: Purpose = { ...purposeOf(lane.isLocal ? "fill" : "deposit"), stage, opening: openerOf(lane).honest };
    return candidate.layouts.some((layout, at) => {
      const move = draftMove(layout, lane, purpose, this.setting, preludes);
      // A payout that comes before its order is paid for would come from the spare funds.
      move.prelude.chosen = preludes.find((it) => it.stage === "deposit");
      if (!this.solved(move, at === 0 ? mostTries : mostTries / 4)) return false;
      move.stage = stageOf(move, candidate, bridge);
      if (move.stage === "refund" && move.timing.chosen.from === "opening") this.postpone(move);
      findHeeded(move, bridge);
      lane.moves.push(move);
      return true;
    });
  }

  /** A refund that needs no wait is still honest only after one. */
  private postpone(move: Move): void {
    const early = move.timing.chosen;
    move.timing.chosen = LATE[0] ?? early;
    const late = succeeds(move, this.setting.bridge);
    if (late) move.honest = late;
    else move.timing.chosen = early;
  }
}
