// Turns an analysis into handlers, invariants and sequences.
import type { AuthorityGate } from "../../../contract/index.js";
import { assert, Concern, type Declarations, type Ghost, type LoggedStep, spell } from "../../../core/index.js";
import type { Transition } from "../calls/lifecycle.js";
import type { PerformedCall } from "../calls/order-call.js";
import { isTokensRefusal, tookEffect } from "../calls/payments.js";
import { perform } from "../calls/perform.js";
import { honestPath, rehearse, type RehearsedCall, tamperedPath } from "../calls/rehearsal.js";
import { assemble } from "../interface/layout.js";
import { scriptNear } from "../recovery/calibration.js";
import { VIOLATIONS } from "../taxonomy.js";
import type { BridgeAnalysis } from "../templates/analysis.js";
import { ORACLES, proofOf } from "../templates/oracles.js";
import { invariantNameOf, situationOf, type Template } from "../templates/templates.js";
import { type CallLog, callLogOf } from "./call-log.js";
import { actorsOf, argumentsFor, plannedCallOf, type StepArgs, stepOf } from "./steps.js";

/** With its payload spelled out. */
function callText({ transition: { name, plan }, values, request }: PerformedCall): string {
  const args = assemble(plan.layout, {
    valueAt: (path) => values.get(path),
    branchAt: (choicePoint) => plan.branches.get(choicePoint)?.chosen,
    encode: (_, value) => value,
  });
  const value = request?.attached ? `{value: ${spell(request.attached)}}` : "";
  return `${name}${value}(${spell(args).slice(1, -1)})`;
}

export class Declarer {
  private readonly played = new Set<string>();

  constructor(
    private readonly context: Declarations,
    private readonly analysis: BridgeAnalysis,
    private readonly log: Ghost<CallLog>,
  ) {}

  /** @param accepted Templates whose violation is as intended. */
  declare(accepted: readonly string[]): void {
    const { transitions, templates } = this.analysis;
    for (const name of new Set(transitions.map((transition) => transition.name))) this.handler(name);
    for (const template of templates) {
      const name = invariantNameOf(template);
      this.invariant(
        name,
        accepted.includes(name)
          ? { ...template, transitions: [], doubt: undefined, exemption: "the suite accepts it" }
          : template,
      );
    }
    if (!accepted.includes("gated_fill")) this.gates();
    for (const transition of transitions) this.explore(transition);
  }

  private transitionsOf(name: string): Transition[] {
    return this.analysis.transitions.filter((transition) => transition.name === name);
  }

  private handler(name: string): void {
    const { analysis, log } = this;
    const transitions = this.transitionsOf(name);
    const { bridge } = analysis;
    const callers = transitions
      .flatMap((it) => analysis.tamperings.get(it) ?? [])
      .flatMap(({ caller }) => caller ?? []);
    // A tampered call must not be refused for a signature that the honest one did not need.
    const signers = [
      ...new Set([...Object.values(bridge.parties), ...callers]),
      ...new Set(transitions.flatMap(({ honest }) => honest.outcome.authorizers)),
    ];
    this.context.handler(name, {
      actors: actorsOf(transitions, analysis),
      panics: "reject",
      signers: () => signers,
      args: () => argumentsFor(transitions, log.value().history, analysis),
      call: (actor, args) => {
        const { history } = log.value();
        const planned = plannedCallOf(transitions, actor, args, history, analysis);
        const call = planned && perform(bridge, planned, history);
        if (!call || call.outcome.error) return undefined;
        log.value = callLogOf({ history: tookEffect(call) ? [...history, call] : history, latest: call });
        return call.outcome.outputs.find(({ path }) => path === "return")?.value;
      },
    });
  }

  private sequence(name: string, rehearsal: readonly RehearsedCall[]): void {
    const isNew = (rehearsed: RehearsedCall): boolean =>
      rehearsal.find(({ call }) => call.order === rehearsed.call.order) === rehearsed;
    const steps = rehearsal.map((rehearsed) => stepOf(rehearsed, this.analysis, isNew(rehearsed)));
    const key = spell(steps);
    if (this.played.has(key)) return;
    this.played.add(key);
    this.context.sequence(`${name} ${this.played.size}`, steps);
  }

  private judge(template: Template, step: LoggedStep): boolean | undefined {
    const { analysis } = this;
    const { history: all, latest } = this.log.value();
    const call = step.outcome.kind === "success" ? latest : undefined;
    const history = all.filter((it) => it !== call);
    const planned = plannedCallOf(
      this.transitionsOf(step.handler),
      step.actor,
      step.args as object as StepArgs,
      history,
      analysis,
    );
    if (!planned || !template.transitions.includes(planned.transition) || step.calls.length === 0) return undefined;
    if (isTokensRefusal(step.outcome.error, analysis.bridge)) return undefined;
    const oracle = ORACLES[template.violation];
    const situation = situationOf(planned, history, step);
    if (!oracle.applies(situation, analysis.bridge)) return undefined;
    const proof = call && tookEffect(call) ? proofOf(template.violation, situation, call, analysis.bridge) : undefined;
    if (proof?.doubt !== undefined) return undefined;
    // What a rehearsal broke has not held, whatever else is refused.
    if (!call || !proof) return template.isBreached || template.doubt !== undefined ? undefined : true;
    const message = `${proof.text}.\nThe last call: ${callText(call)}`;
    if (proof.excuse === undefined) assert.fail(message);
    if (template.isBreached) return undefined;
    throw new Concern(
      call.tampering?.copy?.field.path ?? step.handler,
      `${proof.text}. ${proof.excuse}\nThe last call: ${callText(call)}`,
      { warning: true },
    );
  }

  private invariant(name: string, template: Template): void {
    const { transitions, doubt, exemption, sequences } = template;
    const isExempt = transitions.length === 0 && doubt === undefined;
    this.context.invariant(
      name,
      ({ step }) =>
        transitions.length > 0 && step?.handler === template.function ? this.judge(template, step) : undefined,
      {
        source: VIOLATIONS[template.violation],
        optional: isExempt,
        undecided: isExempt ? exemption : (doubt ?? "its sequences did not go as they did when they were rehearsed"),
      },
    );
    if (transitions.length > 0) {
      for (const rehearsal of sequences) this.sequence(name, rehearsal);
    }
  }

  private gates(): void {
    const { gates, stuck } = this.analysis;
    const gated = (name: string, { kind, text }: AuthorityGate): Concern =>
      new Concern(name, `only a stored authority can fill, by ${kind}: ${text}`, { warning: true });
    // No step reaches these, so their source alone speaks for them.
    const unreached = stuck.flatMap(({ candidate, stage }) =>
      stage === "fill" && candidate.facts?.gate ? [gated(candidate.name, candidate.facts.gate)] : [],
    );
    if (gates.size + unreached.length === 0) return;
    const judge = (step: LoggedStep | undefined): boolean | undefined => {
      if (!step && unreached[0]) throw unreached[0];
      const fill = step?.outcome.kind === "success" && [...gates.keys()].find(({ name }) => name === step.handler);
      const gate = fill && gates.get(fill);
      if (!gate) return fill ? true : undefined;
      throw gated(fill.name, gate);
    };
    this.context.invariant("gated_fill", ({ step }) => judge(step), {
      source: "If one authority alone can fill, it can hold up every order.",
      optional: true,
      undecided: "no fill succeeded",
    });
  }

  /** The honest path, both sides of the deadline, and the tampering that only shows what the contract checks. */
  private explore(transition: Transition): void {
    const tamperings = this.analysis.tamperings.get(transition)?.filter(({ breaks }) => !breaks) ?? [];
    const scripts = [
      honestPath(transition),
      ...(transition.lifecycle.isLocal ? [] : [-1, 0, 1].flatMap((offset) => [scriptNear(transition, offset) ?? []])),
      ...tamperings.map((tampering) => tamperedPath(transition, tampering)),
    ];
    for (const script of scripts.filter((it) => it.length > 0))
      this.sequence(transition.name, rehearse(this.analysis.bridge, script));
  }
}
