// Builds a lifecycle by calling the contract: the call that opens an order, and those that can follow it.
import { inProbe, NO_WAIT } from "../bridge.js";
import { type ClockName, clocksFor } from "../calls/clocks.js";
import { deadlineFields } from "../calls/deadlines.js";
import {
  emptyLifecycle,
  fieldsOf,
  isOpener,
  type LifecycleKind,
  openerOf,
  type OrderLifecycle,
  type Transition,
} from "../calls/lifecycle.js";
import type { PerformedCall } from "../calls/order-call.js";
import { paymentOf, tookEffect } from "../calls/payments.js";
import { perform } from "../calls/perform.js";
import type { FunctionCandidate } from "../interface/candidates.js";
import type { ArgumentLayout } from "../interface/layout.js";
import { collects, ORDER_SCORE } from "../interface/rules.js";
import { scoreOf } from "../interface/score.js";
import type { BridgeFacts, CallPurpose } from "../sources/value-source.js";
import { isAmong, type OrderStage } from "../taxonomy.js";
import { clockFitOf, findItsDeadline } from "./calibration.js";
import { stageOf } from "./classify.js";
import { Preparations } from "./preparations.js";
import { AFTER_DEADLINE, draftTransition, succeeds, TERMS } from "./solve-transition.js";

export interface RecoveryOptions {
  readonly clock?: ClockName;
  /** In seconds. */
  readonly term?: number;
  readonly prepare: boolean;
}

/** A function that is met again, under another clock or in another lifecycle, gets few tries. */
export const MOST_TRIES = 200;
export const FEW_TRIES = 16;
/**
 * Past so many failed tries in all, a function that has failed before gets few, and past five times as many all do. It
 * is a count, so that any machine stops at the same place.
 */
const MOST_FAILED_TRIES = 1200;
/** A longer payload alone makes a refusal cost a little more. */
const FURTHER = 1.1;

const purposeOf = (stage: OrderStage): CallPurpose =>
  stage === "deposit"
    ? { stage, origin: "own", destination: "foreign" }
    : { stage, origin: "foreign", destination: "own" };

export class LifecycleBuilder {
  readonly preparations: Preparations;
  /** By function: its refusal that got furthest. */
  readonly refusals = new Map<string, PerformedCall>();
  private readonly failed = new Set<string>();
  private failedTries = 0;

  constructor(
    private readonly candidates: readonly FunctionCandidate[],
    readonly facts: BridgeFacts,
    private readonly options: RecoveryOptions,
  ) {
    this.preparations = new Preparations(options.prepare ? candidates : [], facts);
  }

  /** @param guess What the function is taken for, which decides which of its chains is taken for this one. */
  open(candidate: FunctionCandidate, guess: OrderStage, isSecondGuess = false): OrderLifecycle | undefined {
    const { bridge } = this.facts;
    for (const layout of candidate.layouts) {
      const opener = draftTransition(layout, this.lifecycleFor(layout), purposeOf(guess), this.facts);
      const isLikeliest = !isSecondGuess && layout === candidate.layouts[0];
      if (!this.solved(opener, isLikeliest ? MOST_TRIES : MOST_TRIES / 4)) continue;
      // Only a guess at what its bytes hold made it seem to take an order.
      const outside = scoreOf(
        layout.fields.filter(({ isEncoded }) => !isEncoded),
        true,
      );
      if (!opener.readsPayload && candidate.named === undefined && outside.total < ORDER_SCORE) return undefined;
      const stage = stageOf(opener, candidate, bridge);
      if (stage !== "message handler" && this.onlyAnnounces(opener, candidate)) {
        opener.stage = "deposit";
        return opener.lifecycle;
      }
      if (stage === "refund" || this.collectsNothing(opener, candidate)) return undefined;
      const corrected = stage !== guess && !isSecondGuess ? this.open(candidate, stage, true) : undefined;
      if (corrected) return corrected;
      opener.stage = stage;
      this.rememberChains(opener);
      return opener.lifecycle;
    }
    return candidate.named === undefined && !isSecondGuess ? this.open(candidate, "fill", true) : undefined;
  }

  /** Adds to the lifecycle each of these functions that can be called for one of its orders. */
  follow(lifecycle: OrderLifecycle, followers: readonly FunctionCandidate[], mostTries: number): void {
    // What may be a prerequisite comes first. A refund accepts almost any opening call, so fills decide that before it.
    const turnOf = ({ named }: FunctionCandidate): number => ["fill", "refund"].indexOf(named ?? "");
    const ordered = followers.toSorted((left, right) => turnOf(left) - turnOf(right));
    const unsolved: { candidate: FunctionCandidate; known: number }[] = [];
    for (const candidate of ordered) {
      const known = this.prerequisitesIn(lifecycle);
      if (!this.add(lifecycle, candidate, known, mostTries)) unsolved.push({ candidate, known: known.length });
    }
    // A function that was added later may be what one of those needed first.
    const prerequisites = this.prerequisitesIn(lifecycle);
    for (const { candidate, known } of unsolved)
      if (prerequisites.length > known) this.add(lifecycle, candidate, prerequisites, mostTries / 4);
  }

  /** Gives the lifecycle, with its followers, under the clock that fits the contract's answers best. */
  calibrate(first: OrderLifecycle, followers: readonly FunctionCandidate[]): OrderLifecycle {
    const { bridge } = this.facts;
    this.follow(first, followers, MOST_TRIES);
    let best = { lifecycle: first, ...clockFitOf(first, bridge) };
    const clocks = deadlineFields(openerOf(first)).length > 0 ? first.clock.candidates : [];
    for (const clock of clocks.filter((it) => it !== first.clock.chosen)) {
      const transition = best.isExact ? undefined : this.copy(first, clock);
      if (!transition || !this.solved(transition, FEW_TRIES)) continue;
      this.follow(transition.lifecycle, followers, FEW_TRIES);
      const fit = clockFitOf(transition.lifecycle, bridge);
      if (fit.isExact || fit.support > best.support) best = { lifecycle: transition.lifecycle, ...fit };
    }
    const { lifecycle } = best;
    const missing = followers.filter(({ name }) => !lifecycle.transitions.some((it) => it.name === name));
    if (lifecycle !== first) this.follow(lifecycle, missing, MOST_TRIES);
    return lifecycle;
  }

  /** The same opener in a lifecycle of its own, still to be solved. */
  copy(lifecycle: OrderLifecycle, clock: ClockName, kind?: LifecycleKind): Transition {
    const { plan, stage } = openerOf(lifecycle);
    const transition = draftTransition(
      plan.layout,
      this.lifecycleFor(plan.layout, clock, kind),
      purposeOf(stage),
      this.facts,
    );
    transition.lifecycle.term.chosen = lifecycle.term.chosen;
    for (const [path, decision] of transition.plan.sources)
      decision.chosen = plan.sources.get(path)?.chosen ?? decision.chosen;
    for (const [choicePoint, decision] of transition.plan.branches)
      decision.chosen = plan.branches.get(choicePoint)?.chosen ?? decision.chosen;
    if (transition.plan.sender && plan.sender) transition.plan.sender.chosen = plan.sender.chosen;
    return transition;
  }

  solved(transition: Transition, wanted: number): boolean {
    const limit = this.failed.has(transition.name) ? MOST_FAILED_TRIES : 5 * MOST_FAILED_TRIES;
    const mostTries = this.failedTries < limit ? wanted : Math.min(wanted, FEW_TRIES);
    const { isAccepted, call } = this.preparations.solve(transition, mostTries);
    if (isAccepted) return true;
    this.failedTries += mostTries;
    this.failed.add(transition.name);
    const furthest = this.refusals.get(transition.name)?.outcome.progress ?? -1;
    if (call.transition === transition && call.outcome.progress > furthest * FURTHER)
      this.refusals.set(transition.name, call);
    return false;
  }

  /** A call that moves no tokens, where another is named as the fill, only tells the contract of an order. */
  private onlyAnnounces({ honest }: Transition, candidate: FunctionCandidate): boolean {
    const isTheFill = (other: FunctionCandidate): boolean =>
      other !== candidate && other.named === "fill" && other.score.total < candidate.score.total;
    return paymentOf(honest, this.facts.bridge) === "none" && !candidate.given && this.candidates.some(isTheFill);
  }

  /** A withdrawal that gets through and pays nothing has not found its order, so no template may hold on it. */
  private collectsNothing({ honest }: Transition, { name, given }: FunctionCandidate): boolean {
    const hasDeposit = this.candidates.some(({ named, takesOrder }) => named === "deposit" && takesOrder);
    return collects(name) && hasDeposit && !given && paymentOf(honest, this.facts.bridge) === "none";
  }

  private rememberChains(opener: Transition): void {
    const { chains } = this.facts;
    const { origin, destination } = purposeOf(opener.stage);
    for (const { role, path } of fieldsOf(opener)) {
      if (role === "origin chain") chains[origin].push(opener.honest.values.get(path));
      if (role === "destination chain") chains[destination].push(opener.honest.values.get(path));
    }
  }

  private lifecycleFor({ fields }: ArgumentLayout, clock = this.options.clock, kind?: LifecycleKind): OrderLifecycle {
    const deadline = fields.find(({ role }) => role === "deadline");
    const likelyClocks = deadline ? clocksFor(deadline) : (["timestamp"] as const);
    const { term } = this.options;
    return emptyLifecycle(clock ? [clock] : likelyClocks, term ? [term] : TERMS, kind);
  }

  private prerequisitesIn({ transitions }: OrderLifecycle): Transition[] {
    const paysNobody = ({ honest }: Transition): boolean =>
      isAmong(["none", "takes"], paymentOf(honest, this.facts.bridge));
    return transitions.filter((it) => !isOpener(it) && it.stage !== "refund" && paysNobody(it));
  }

  private add(
    lifecycle: OrderLifecycle,
    candidate: FunctionCandidate,
    prerequisites: readonly Transition[],
    mostTries: number,
  ): boolean {
    const solveAs = (guess: OrderStage, layout: ArgumentLayout, tries: number): Transition | undefined => {
      const isForHere = lifecycle.isLocal || openerOf(lifecycle).stage === "message handler";
      const sides = purposeOf(isForHere ? "fill" : "deposit");
      const purpose = { ...sides, stage: guess, opening: openerOf(lifecycle).honest };
      const transition = draftTransition(layout, lifecycle, purpose, this.facts, prerequisites);
      // A payout that comes before its order is paid for would come from the spare funds.
      transition.prerequisite.chosen = prerequisites.find((it) => it.stage === "deposit");
      if (!this.solved(transition, tries)) return undefined;
      transition.stage = stageOf(transition, candidate, this.facts.bridge);
      return transition;
    };

    const guess = candidate.named === "refund" ? "refund" : "fill";
    for (const layout of candidate.layouts) {
      let transition = solveAs(guess, layout, layout === candidate.layouts[0] ? mostTries : mostTries / 4);
      if (!transition) continue;
      const isFunded = paymentOf(openerOf(lifecycle).honest, this.facts.bridge) === "takes";
      if (isFunded && this.collectsNothing(transition, candidate)) {
        this.refusals.set(candidate.name, transition.honest);
        continue;
      }
      if (this.ignoresOrder(transition, candidate)) transition.stage = "step";
      // It was tried as the solver's call. If the solver's needless signature stayed, it would excuse an early refund.
      if (transition.stage === "refund" && guess !== "refund") {
        const byDepositor = solveAs("refund", layout, mostTries);
        if (byDepositor?.stage === "refund") transition = byDepositor;
      }
      if (transition.stage === "refund" && transition.timing.chosen.from === "opening") this.postpone(transition);
      findItsDeadline(transition, this.facts.bridge);
      lifecycle.transitions.push(transition);
      return true;
    }
    return false;
  }

  /** A call that pays nobody, is told of no order, and works as well with none, has only its name to link it to one. */
  private ignoresOrder(transition: Transition, { takesOrder, given }: FunctionCandidate): boolean {
    const { bridge } = this.facts;
    const namesOrder =
      takesOrder || given !== undefined || fieldsOf(transition).some(({ role }) => role === "uniqueness");
    if (namesOrder || paymentOf(transition.honest, bridge) !== "none") return false;
    const history = [openerOf(transition.lifecycle).honest];
    return inProbe(bridge, NO_WAIT, () => tookEffect(perform(bridge, { transition, order: 1 }, history)));
  }

  /** A refund that needs no wait is still honest only after one. */
  private postpone(transition: Transition): void {
    const early = transition.timing.chosen;
    transition.timing.chosen = AFTER_DEADLINE;
    const late = succeeds(transition, this.facts.bridge);
    if (late) transition.honest = late;
    else transition.timing.chosen = early;
  }
}
