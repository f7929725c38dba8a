// The settings that a bridge may need before any order: routes, tokens and solvers.
import { addressOf } from "../../../core/index.js";
import { scalarKey } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import type { NamedValue } from "../../../infer/state/index.js";
import { viewAnswersOf } from "../sources/view-answers.js";
import { type BridgeUnderTest, inProbe, NO_WAIT } from "../bridge.js";
import { emptyLifecycle, type Transition } from "../calls/lifecycle.js";
import type { PerformedCall } from "../calls/order-call.js";
import { perform } from "../calls/perform.js";
import type { FunctionCandidate } from "../interface/candidates.js";
import type { ArgumentField, ArgumentLayout } from "../interface/layout.js";
import { type BridgeFacts, type ChainSide, fixed } from "../sources/value-source.js";
import { isAmong, isChain } from "../taxonomy.js";
import { draftTransition, solveTransition, succeeds, type TransitionTrial } from "./solve-transition.js";

const ROUTES: readonly (readonly [ChainSide, ChainSide])[] = [
  ["own", "foreign"],
  ["foreign", "own"],
  ["own", "own"],
];
const MOST_TRIES = 24;
const MOST_PREPARATIONS = 32;
const MOST_ROLES = 3;

const isRole = ({ name, form }: ArgumentField): boolean =>
  says(name, "role") && isAmong(["text", "enum", "bytes"], form.kind);

/** Those that a solver might need. Where a role is a hash, a view gives it. */
function rolesFor({ form }: ArgumentField, { port, contract, shape }: BridgeUnderTest): unknown[] {
  if (form.kind !== "bytes")
    return (form.kind === "enum" ? form.cases : shape.constants.texts).filter((it) => says(it, "solver's role"));
  const roles = viewAnswersOf(port, contract).filter(({ name }) => says(name, "role") && !says(name, "admin"));
  const isSolvers = ({ name }: NamedValue): number => Number(says(name, "solver"));
  return roles.toSorted((left, right) => isSolvers(right) - isSolvers(left)).map(({ value }) => value);
}

/** Whether it is about a route, a token or a solver. Other settings are likelier to block an order than to let it in. */
const isAboutOrders = ({ entry, fields }: ArgumentLayout): boolean =>
  fields.length === 0 ||
  says(entry.name, "solver", "token", "about a chain") ||
  fields.some((it) => isChain(it.role) || isRole(it) || isAmong(["token", "solver"], it.role));

/** One for each way round that its chains can go, and for each role that it might grant. */
function* drafts(layout: ArgumentLayout, facts: BridgeFacts): Generator<Transition> {
  const field = layout.fields.find(isRole);
  const roles = field ? rolesFor(field, facts.bridge).slice(0, MOST_ROLES) : [];
  for (const [origin, destination] of layout.fields.some(({ role }) => isChain(role)) ? ROUTES : ROUTES.slice(0, 1)) {
    for (const role of roles.length > 0 ? roles : [undefined]) {
      const lifecycle = emptyLifecycle(["timestamp"], [1]);
      const transition = draftTransition(layout, lifecycle, { stage: "step", origin, destination }, facts);
      const decision = field && transition.plan.sources.get(field.path);
      if (decision && role !== undefined) decision.chosen = fixed(role);
      yield transition;
    }
  }
}

const callKey = ({ name, honest }: Transition): string => [name, ...[...honest.values.values()].map(scalarKey)].join();

export class Preparations {
  /** The calls that were made for good. */
  readonly made: PerformedCall[] = [];
  /** Those that succeed, each after the ones before it, and that nothing has needed yet. */
  private spare: Transition[] = [];

  constructor(
    candidates: readonly FunctionCandidate[],
    private readonly facts: BridgeFacts,
  ) {
    let pending = candidates
      .filter(({ name, named }) => named === "setting" && says(name, "opens a way") && !says(name, "closes a way"))
      .flatMap(({ layouts }) => layouts.filter(({ payloads }) => payloads.length === 0))
      .sort((left, right) => Number(isAboutOrders(right)) - Number(isAboutOrders(left)))
      .flatMap((layout) => [...drafts(layout, facts)])
      .slice(0, MOST_PREPARATIONS);
    // Two passes, since a route may need its chain to be added first, whichever the interface lists first.
    for (let pass = 0; pass < 2; pass++) {
      const unsolved: Transition[] = [];
      for (const transition of pending) {
        const { isAccepted } = this.after(this.spare, () => solveTransition(transition, facts.bridge, MOST_TRIES));
        if (!isAccepted) unsolved.push(transition);
        else if (!this.spare.some((it) => callKey(it) === callKey(transition))) this.spare.push(transition);
      }
      pending = unsolved;
    }
  }

  /**
   * Solves a transition after all the spare ones, or else after fewer or none, since one may also block it. Those that
   * it needs are made.
   */
  solve(transition: Transition, mostTries: number): TransitionTrial {
    const { bridge } = this.facts;
    const prepared = this.after(this.spare, () => solveTransition(transition, bridge, mostTries));
    if (this.spare.length === 0) return prepared;
    if (prepared.isAccepted) return this.keepNeeded(this.spare, transition, prepared);
    const fewer = this.spare.filter(({ plan }) => isAboutOrders(plan.layout));
    for (const some of fewer.length % this.spare.length > 0 ? [fewer, []] : [[]]) {
      const trial = this.after(some, () => solveTransition(transition, bridge, mostTries / (some.length > 0 ? 2 : 4)));
      if (trial.isAccepted) return this.keepNeeded(some, transition, trial);
    }
    return prepared;
  }

  private keepNeeded(enough: readonly Transition[], transition: Transition, trial: TransitionTrial): TransitionTrial {
    const { bridge } = this.facts;
    const suffice = (some: readonly Transition[]): boolean =>
      this.after(some, () => succeeds(transition, bridge)) !== undefined;
    let needed = suffice([]) ? [] : enough;
    for (const one of needed) {
      const rest = needed.filter((it) => it !== one);
      if (suffice(rest)) needed = rest;
    }
    this.spare = this.spare.filter((it) => !needed.includes(it));
    for (const one of needed) this.make(one);
    transition.honest = succeeds(transition, bridge) ?? transition.honest;
    return trial;
  }

  private after<T>(some: readonly Transition[], code: () => T): T {
    const { bridge } = this.facts;
    return inProbe(bridge, NO_WAIT, () => {
      for (const transition of some) perform(bridge, { transition, order: 1 }, []);
      return code();
    });
  }

  private make(transition: Transition): void {
    const { bridge } = this.facts;
    const { authorizers } = transition.honest.outcome;
    // What a solver can do for itself is no gate, so the rival does it too.
    const isSelfServed = authorizers.length > 0 && authorizers.every((it) => it === addressOf(bridge.parties.solver));
    const calls = [perform(bridge, { transition, order: 1 }, [])];
    if (isSelfServed) calls.push(perform(bridge, { transition, order: 1, byRival: true }, []));
    this.made.push(...calls.filter(({ outcome }) => !outcome.error));
  }
}
