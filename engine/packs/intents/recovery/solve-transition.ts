// Finds how to make one function's honest call, by handing its decisions to the solver.
import type { Compared } from "../../../contract/index.js";
import {
  type Assignment,
  LIKELIEST,
  type Parameter,
  type Solution,
  solve,
  type SolveOptions,
  type Trial,
  valueOf,
} from "../../../infer/solver/index.js";
import { type BridgeUnderTest, operandsOf } from "../bridge.js";
import { deadlineFields } from "../calls/deadlines.js";
import { type Decision, decisionOf } from "../calls/decision.js";
import { isOpener, openerOf, type OrderLifecycle, type Timing, type Transition } from "../calls/lifecycle.js";
import type { PerformedCall } from "../calls/order-call.js";
import { mainTransfers } from "../calls/payments.js";
import {
  honestPath,
  lastOf,
  rehearse,
  type RehearsedCall,
  type ScriptedCall,
  takesEffect,
  tamperedPath,
} from "../calls/rehearsal.js";
import type { ArgumentLayout } from "../interface/layout.js";
import { planArguments } from "../sources/argument-plan.js";
import { forgedSignature } from "../sources/signature-sources.js";
import type { BridgeFacts, CallPurpose } from "../sources/value-source.js";

const HOUR = 3600;
const DAY = 24 * HOUR;
/** How long an honest order may have to last, in seconds, the likeliest first. */
export const TERMS = [HOUR, 2 * HOUR, 600, DAY, 2 * DAY, 60, 30 * DAY];

const TRIES_TO_PAY = 48;
const FORGERY_MARK = 0x7e;

const AT_OPENING: Timing = { from: "opening", seconds: 0 };
export const AFTER_DEADLINE: Timing = { from: "last", seconds: 0 };
const EARLY = [AT_OPENING, ...[60, 360, 1800].map((seconds) => ({ ...AT_OPENING, seconds }))];
const LATE: readonly Timing[] = [
  AFTER_DEADLINE,
  { from: "fill", seconds: 0 },
  ...[HOUR, DAY, 7 * DAY, 31 * DAY].map((seconds) => ({ ...AFTER_DEADLINE, seconds })),
];

export interface TransitionTrial extends Trial {
  /** The call that is sought, or the one before it that was refused. */
  readonly call: PerformedCall;
  readonly isAccepted: boolean;
}

/** It is not yet among its lifecycle's transitions, unless it is the first. */
export function draftTransition(
  layout: ArgumentLayout,
  lifecycle: OrderLifecycle,
  purpose: CallPurpose,
  facts: BridgeFacts,
  prerequisites: readonly Transition[] = [],
): Transition {
  const isFirst = lifecycle.transitions.length === 0;
  const timings = purpose.stage === "refund" ? [...LATE, ...EARLY] : [...EARLY, ...LATE];
  const transition = {
    name: layout.entry.name,
    lifecycle,
    stage: purpose.stage,
    plan: planArguments(layout, purpose, facts),
    timing: decisionOf("timing", isFirst ? [AT_OPENING] : timings, { blamedBy: ["blames the time"] }),
    prerequisite: decisionOf("prerequisite", [undefined, ...prerequisites], { blamedBy: ["blames the status"] }),
    heldTo: isFirst ? "opening" : "fill",
    readsPayload: true,
  } as Transition;
  if (isFirst) lifecycle.transitions.push(transition);
  return transition;
}

function decisionsOf(transition: Transition): Decision[] {
  const { plan, lifecycle, timing, prerequisite } = transition;
  const decisions: Decision[] = [...new Set(plan.sources.values()), ...plan.branches.values()];
  if (plan.sender) decisions.push(plan.sender);
  if (!isOpener(transition)) decisions.push(timing, prerequisite);
  else if (deadlineFields(transition).length > 0) decisions.push(lifecycle.clock, lifecycle.term);
  return decisions;
}

/** What is chosen now comes first, so the solver begins from it and goes back to it where it can. */
function asParameter({ candidates, chosen, ...clues }: Decision, id: string): Parameter {
  return { ...clues, id, candidates: [chosen, ...candidates.filter((it) => it !== chosen)] };
}

/** By parameter's id: the values of a call's fields. */
function valuesSent(call: PerformedCall, parameters: ReadonlyMap<Decision, Parameter>): Map<string, unknown> {
  const sent = new Map<string, unknown>();
  for (const [path, decision] of call.transition.plan.sources) {
    const parameter = parameters.get(decision);
    if (parameter && call.values.has(path)) sent.set(parameter.id, call.values.get(path));
  }
  return sent;
}

/** What the script's refused call compares, in the state that it met. */
function comparisonsIn(script: readonly ScriptedCall[], bridge: BridgeUnderTest): readonly Compared[] {
  let comparisons: readonly Compared[] = [];
  rehearse(bridge, script, ({ request, outcome }) => {
    if (request && outcome.error) comparisons = operandsOf(bridge, request).comparisons;
  });
  return comparisons;
}

/** A contract may answer a call that it ignores with success. */
const didSomething = ({ outcome }: PerformedCall): boolean => !outcome.error && outcome.changedState;

/** Its honest call under the present decisions, if that takes effect. */
export function succeeds(transition: Transition, bridge: BridgeUnderTest): PerformedCall | undefined {
  const call = lastOf(bridge, honestPath(transition));
  const wasPaying = (transition.honest as PerformedCall | undefined) !== undefined && pays(transition.honest);
  return call && didSomething(call) && (pays(call) || !wasPaying) ? call : undefined;
}

const pays = (call: PerformedCall): boolean => mainTransfers(call).length > 0;

const mayPay = ({ name, stage, plan }: Transition, { source }: BridgeUnderTest): boolean =>
  stage !== "step" && plan.layout.entry.callsOthers && source.get(name)?.moves.length !== 0;

function refusesForgery(transition: Transition, bridge: BridgeUnderTest): boolean {
  const { sources, layout } = transition.plan;
  const signed = layout.fields.filter(({ path }) => sources.get(path)?.chosen.signer);
  const edits = new Map(signed.map(({ path }) => [path, (): Buffer => forgedSignature(FORGERY_MARK)]));
  return signed.length > 0 && !takesEffect(bridge, tamperedPath(transition, { name: "a forged signature", edits }));
}

function refusesOtherPayloads(transition: Transition, bridge: BridgeUnderTest): boolean {
  const garbled = honestPath(transition).map((scripted) => ({ ...scripted, garblesPayload: true }));
  const call = lastOf(bridge, garbled);
  return !call || !didSomething(call);
}

/** On success the decisions stay as they were needed, and the transition has its honest call. Otherwise nothing changes. */
export function solveTransition(transition: Transition, bridge: BridgeUnderTest, mostTries: number): TransitionTrial {
  const { lifecycle } = transition;
  const opener = openerOf(lifecycle);
  // Only a later call shows which hash, or which party, the opening call should have had. The clock is measured apart.
  const ofOpener = transition === opener ? [] : decisionsOf(opener).filter((it) => it !== lifecycle.clock);
  const decisions = [...decisionsOf(transition), ...ofOpener];
  const parameters = new Map(decisions.map((decision, at) => [decision, asParameter(decision, String(at))]));

  function apply(assignment: Assignment): void {
    for (const [decision, parameter] of parameters) decision.chosen = valueOf(parameter, assignment);
  }

  /** Those that were solved with an opening call that has now changed. */
  function affected(): Transition[] {
    const isAsItWas = ofOpener.every((decision) => decision.chosen === parameters.get(decision)?.candidates[0]);
    return isAsItWas ? [] : lifecycle.transitions.filter((it) => it !== transition);
  }

  function attempt(assignment: Assignment, isEnough: (call: PerformedCall) => boolean): TransitionTrial {
    apply(assignment);
    const script = honestPath(transition);
    const rehearsal = rehearse(bridge, script);
    const { call } = rehearsal.at(-1) as RehearsedCall;
    // Counted back from the end, as a prerequisite comes and goes.
    const depth = rehearsal.length - script.length;
    return {
      call,
      depth,
      effects: call.outcome,
      isAccepted: depth === 0 && didSomething(call) && isEnough(call) && affected().every((it) => succeeds(it, bridge)),
      sent: valuesSent(call, parameters),
      comparisons() {
        apply(assignment);
        return comparisonsIn(script, bridge);
      },
    };
  }

  const search = (isEnough: (call: PerformedCall) => boolean, options: SolveOptions): Solution<TransitionTrial> =>
    solve([...parameters.values()], (assignment) => attempt(assignment, isEnough), options);
  const mustBeInCoin = lifecycle.isNative && transition === opener;
  const first = search(({ outcome }) => outcome.isInCoin || !mustBeInCoin, { mostTries });
  // A function may accept an order that is empty or unknown, and its guards are for the one that moves tokens.
  const isIdle = first.isAccepted && !pays(first.trial.call) && mayPay(transition, bridge);
  const paying = isIdle
    ? search(pays, { mostTries: Math.min(mostTries, TRIES_TO_PAY), start: first.assignment })
    : first;
  const { assignment, trial } = paying.isAccepted ? paying : first;
  apply(trial.isAccepted ? assignment : LIKELIEST);
  if (!trial.isAccepted) return trial;
  transition.honest = trial.call;
  for (const other of affected()) other.honest = succeeds(other, bridge) ?? other.honest;
  if (transition.plan.layout.payloads.length > 0) transition.readsPayload = refusesOtherPayloads(transition, bridge);
  transition.needsSignature = refusesForgery(transition, bridge);
  return trial;
}
