// A template is one violation at one function. Each is rehearsed, so that a refusal is known to be of the tampering.
import type { Now } from "../../../core/index.js";
import { says, type Topic } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import { deadlinesOf } from "../calls/deadlines.js";
import { fieldsOf, type OrderLifecycle, type Transition } from "../calls/lifecycle.js";
import { type CallHistory, historyOf, type PlannedCall } from "../calls/order-call.js";
import { isTokensRefusal, tookEffect } from "../calls/payments.js";
import { rehearse, type RehearsedCall, type ScriptedCall } from "../calls/rehearsal.js";
import type { Recovery } from "../recovery/recover.js";
import type { StuckFunction } from "../recovery/unsolved.js";
import { type IntentViolation, isChain, type OrderStage, VIOLATIONS_AT } from "../taxonomy.js";
import { doubtAbout } from "./missing-fields.js";
import type { OrderSituation } from "./oracle.js";
import { ORACLES, proofOf } from "./oracles.js";
import { type ScriptContext, SCRIPTS } from "./scripts.js";

export interface Template {
  readonly function: string;
  readonly violation: IntentViolation;
  /** Those that it judges. */
  readonly transitions: Transition[];
  /** In each, every call but the last took effect. */
  readonly sequences: RehearsedCall[][];
  /** Why it does not apply. */
  exemption?: string;
  /** Why it applies and cannot be tried. */
  doubt?: string;
  /** Whether a rehearsal showed the violation. */
  isBreached: boolean;
}

/** These wait for the deadline, so they rest on how the clock was read. */
const OF_TIME: readonly IntentViolation[] = ["fill_expired", "early_refund"];
const OF_DEADLINES: readonly IntentViolation[] = ["deposit_expired", ...OF_TIME];
const OF_CHAINS: readonly IntentViolation[] = ["deposit_wrong_chain", "fill_wrong_chain"];
const OF_REPLAY: readonly IntentViolation[] = ["deposit_replay", "fill_replay", "refund_replay"];

export const invariantNameOf = (template: Template): string => `${template.function}.${template.violation}`;

export function situationOf(planned: PlannedCall, history: CallHistory, now: Now): OrderSituation {
  const orderHistory = historyOf(history, planned.order);
  return { ...planned, orderHistory, now, deadlines: deadlinesOf(planned, orderHistory, now) };
}

/** Adds the script to the template's sequences, or gives why it could not be tried. */
function rehearseInto(
  template: Template,
  script: readonly ScriptedCall[],
  bridge: BridgeUnderTest,
): string | undefined {
  const rehearsal = rehearse(bridge, script);
  const history = rehearsal.map(({ call }) => call).slice(0, script.length - 1);
  const failed = history.find((call) => !tookEffect(call));
  const last = rehearsal[script.length - 1]?.call;
  if (failed || !last) {
    const cause = failed?.outcome.error?.message ?? `${failed?.transition.name ?? ""} had no effect`;
    return `the honest sequence failed: ${cause}`;
  }
  if (!last.request) return `the tampered value did not reach the call: ${last.outcome.error?.message ?? ""}`;
  const oracle = ORACLES[template.violation];
  const situation = situationOf(last, history, last.now);
  if (!oracle.applies(situation, bridge)) return "the tampered value did not reach the call";
  if (isTokensRefusal(last.outcome.error, bridge)) {
    template.doubt ??= `the bridge let the call through, and only a token stopped it: ${last.outcome.error?.message ?? ""}`;
    return template.doubt;
  }
  const proof = tookEffect(last) ? proofOf(template.violation, situation, last, bridge) : undefined;
  if (proof?.doubt !== undefined) return (template.doubt ??= proof.doubt);
  template.isBreached ||= proof !== undefined && proof.excuse === undefined;
  template.sequences.push(rehearsal);
  return undefined;
}

function addTransition(template: Template, transition: Transition, scriptContext: ScriptContext): void {
  const scripts = SCRIPTS[template.violation](transition, scriptContext);
  if (typeof scripts === "string") {
    template.exemption ??= scripts;
    return;
  }
  if ("missing" in scripts) {
    template.exemption ??= scripts.exemption;
    template.doubt ??= doubtAbout(scripts, transition, scriptContext.bridge);
    return;
  }
  const timeDoubt = OF_TIME.includes(template.violation) ? transition.lifecycle.timeDoubt : undefined;
  const doubts = timeDoubt
    ? [timeDoubt]
    : scripts.map((script) => rehearseInto(template, script, scriptContext.bridge));
  if (doubts.includes(undefined)) template.transitions.push(transition);
  else template.doubt ??= doubts[0] ?? "no other value could be made up for the field";
}

/** A contract's own errors may speak of a guard whose field no rule knew. Skipping it would pass it. */
function doubtFromErrors(
  violation: IntentViolation,
  lifecycles: readonly OrderLifecycle[],
  { shape }: BridgeUnderTest,
): string | undefined {
  const transitions = lifecycles.flatMap((lifecycle) => lifecycle.transitions);
  const isSided = (transition: Transition): boolean =>
    fieldsOf(transition).some(({ role }) => role !== "chain" && isChain(role));
  const doubtFrom = (topic: Topic, field: string): string | undefined => {
    const error = shape.errors.find((name) => says(name, topic));
    return (
      error && `the contract has the error ${error}, and no field was taken for its ${field}. Name it in \`fields\`.`
    );
  };
  if (OF_CHAINS.includes(violation) && !transitions.some(isSided))
    return doubtFrom("wrong chain", "origin or destination");
  if (OF_DEADLINES.includes(violation) && !transitions.some(({ honest }) => honest.deadlines))
    return doubtFrom("too late", "deadline");
  return undefined;
}

export function stuckReason({ candidate, call }: StuckFunction, { obstacle }: BridgeUnderTest): string {
  if (obstacle !== undefined) return `the bridge could not be set up: ${obstacle}`;
  if (!call) return `no order could be opened for ${candidate.name}`;
  return `no honest call of ${candidate.name} succeeded: ${call.outcome.error?.message ?? (call.outcome.changedState ? "it paid nothing" : "it changed nothing")}`;
}

export function templatesOf({ lifecycles, stuck }: Recovery, scriptContext: ScriptContext): Template[] {
  const canLapse = scriptContext.bridge.port.lifetimes !== undefined;
  const violationsAt = (stage: OrderStage): IntentViolation[] =>
    VIOLATIONS_AT[stage].filter((it) => canLapse || it !== "lapsed_replay");
  const isOnlyLocal = ({ name }: Transition): boolean =>
    lifecycles.every(({ isLocal, transitions }) => isLocal || transitions.every((it) => it.name !== name));
  const templates = new Map<string, Template>();
  const templateFor = (name: string, violation: IntentViolation): Template => {
    const key = `${name}.${violation}`;
    const template = templates.get(key) ?? {
      function: name,
      violation,
      transitions: [],
      sequences: [],
      isBreached: false,
    };
    templates.set(key, template);
    return template;
  };
  for (const transition of lifecycles.flatMap(({ transitions }) => transitions)) {
    const isReplayed = (): boolean => OF_REPLAY.some((it) => templates.get(`${transition.name}.${it}`)?.isBreached);
    for (const violation of violationsAt(transition.stage)) {
      // A local lifecycle exists only to let a fill and a refund meet, unless the function works in no other.
      if (transition.lifecycle.isLocal && !isOnlyLocal(transition) && violation !== "fill_and_refund") continue;
      const template = templateFor(transition.name, violation);
      if (violation === "lapsed_replay" && isReplayed()) template.exemption = "a replay needs no lapse";
      else addTransition(template, transition, scriptContext);
    }
  }
  for (const template of templates.values())
    template.doubt ??=
      doubtFromErrors(template.violation, lifecycles, scriptContext.bridge) ?? scriptContext.bridge.port.stateDoubt;
  for (const it of stuck) {
    const takesSecret = it.candidate.layouts[0].fields.some(({ role }) => role === "secret");
    for (const violation of violationsAt(it.stage).filter((each) => takesSecret || each !== "wrong_preimage"))
      templateFor(it.candidate.name, violation).doubt = stuckReason(it, scriptContext.bridge);
  }
  return [...templates.values()];
}
