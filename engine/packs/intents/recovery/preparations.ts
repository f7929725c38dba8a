// The settings that a bridge may need before any order: routes, tokens and solvers.
import { addressOf } from "../../../core/index.js";
import { scalarKey } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import { inProbe, NO_WAIT } from "../bridge.js";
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
const MOST_PREPARATIONS = 16;
const MOST_ROLES = 3;

/** One for each way round that its chains can go, and for each role that it might grant. */
function* drafts(layout: ArgumentLayout, facts: BridgeFacts): Generator<Transition> {
  const isRole = ({ name, form }: ArgumentField): boolean => says(name, "role") && isAmong(["text", "enum"], form.kind);
  const field = layout.fields.find(isRole);
  const names = field?.form.kind === "enum" ? field.form.cases : facts.bridge.shape.constants.texts;
  const roles = field ? names.filter((it) => says(it, "solver's role")).slice(0, MOST_ROLES) : [];
  for (const [origin, destination] of layout.fields.some(({ role }) => isChain(role)) ? ROUTES : ROUTES.slice(0, 1)) {
    for (const role of roles.length > 0 ? roles : [undefined]) {
      const lifecycle = emptyLifecycle(["timestamp"], [1], false);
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
      .flatMap(({ layouts }) => [...drafts(layouts.find(({ payload }) => !payload) as ArgumentLayout, facts)])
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

  /** Solves a transition after all the spare ones, or else after none, since one may also block it. Those that it needs are made. */
  solve(transition: Transition, mostTries: number): TransitionTrial {
    const { bridge } = this.facts;
    const prepared = this.after(this.spare, () => solveTransition(transition, bridge, mostTries));
    if (this.spare.length === 0) return prepared;
    if (!prepared.isAccepted) {
      const plain = solveTransition(transition, bridge, mostTries / 4);
      return plain.isAccepted ? plain : prepared;
    }
    const suffice = (some: readonly Transition[]): boolean =>
      this.after(some, () => succeeds(transition, bridge)) !== undefined;
    let needed = suffice([]) ? [] : this.spare;
    for (const one of needed) {
      const rest = needed.filter((it) => it !== one);
      if (suffice(rest)) needed = rest;
    }
    this.spare = this.spare.filter((it) => !needed.includes(it));
    for (const one of needed) this.make(one);
    transition.honest = succeeds(transition, bridge) ?? transition.honest;
    return prepared;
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
