// Changes to a whole plan.
import { isKeyKind } from "../../contract/keys.js";
import {
  mapReferences,
  namesIn,
  type PlanAction,
  type PlannedActor,
  type SetupPlan,
} from "../../contract/set-up-plan.js";
import { FUNDS } from "./defaults.js";

/** Two actors that get one name become one. What already had one of the new names gets another. */
export function renamed(plan: SetupPlan, wanted: ReadonlyMap<string, string>): SetupPlan {
  const newNames = new Map(wanted);
  const claimed = new Set(wanted.values());
  const taken = new Set([...namesIn(plan), ...claimed]);
  for (const name of namesIn(plan).filter((it) => claimed.has(it) && !wanted.has(it))) {
    let free = name;
    while (taken.has(free)) free += "_";
    taken.add(free);
    newNames.set(name, free);
  }
  const one = (name: string): string => newNames.get(name) ?? name;
  const all = (names: readonly string[]): string[] => [...new Set(names.map(one))];
  const inValues = <T>(value: T): T =>
    mapReferences(value, (it) =>
      it.$ref === "address" || isKeyKind(it.$ref) ? { ...it, name: one(it.name) } : it,
    ) as T;

  function inAction(action: PlanAction): PlanAction {
    switch (action.kind) {
      case "deploy":
      case "adopt":
        return { ...action, name: one(action.name) };
      case "call":
        return { ...action, contract: one(action.contract), ...(action.signers && { signers: all(action.signers) }) };
      case "fund":
        return { ...action, token: one(action.token), holders: all(action.holders) };
      case "approve":
        return { ...action, token: one(action.token), owners: all(action.owners), spender: one(action.spender) };
      case "wait":
        return action;
    }
  }

  const actors = plan.actors.map((it) => ({ ...it, name: one(it.name) }));
  return {
    ...plan,
    actors: actors.filter(({ name }, at) => actors.findIndex((it) => it.name === name) === at),
    tokens: plan.tokens.map((it) => ({ ...it, name: one(it.name) })),
    standIns: inValues(plan.standIns).map((it) => ({ ...it, name: one(it.name) })),
    blanks: plan.blanks,
    actions: inValues(plan.actions).map(inAction),
    usage: plan.usage.map((it) => ({
      ...it,
      contract: one(it.contract),
      signingAdmins: all(it.signingAdmins),
      ...(it.onlyCaller !== undefined && { onlyCaller: one(it.onlyCaller) }),
    })),
    mocks: inValues(plan.mocks).map((it) => ({
      ...it,
      name: one(it.name),
      tokens: all(it.tokens),
      ...(it.kind === "borrower" && { lender: one(it.lender) }),
    })),
    starts: inValues(plan.starts).map(({ name, steps }) => ({
      name,
      steps: steps.map((it) => ({ ...it, contract: one(it.contract), actor: one(it.actor) })),
    })),
    shut: plan.shut.map((it) => ({ ...it, contract: one(it.contract) })),
  };
}

/** The new actor gets the funds and gives the allowances that the first user does. */
export function withActor(plan: SetupPlan, actor: PlannedActor): SetupPlan {
  const all = [...plan.actors, actor];
  const actors = [...all.filter(({ isAdmin }) => !isAdmin), ...all.filter(({ isAdmin }) => isAdmin)];
  const model = plan.actors.find(({ isAdmin }) => !isAdmin)?.name ?? "";
  const widened = (names: readonly string[]): readonly string[] => {
    if (!names.includes(model)) return names;
    const listed = actors.map(({ name }) => name).filter((name) => name === actor.name || names.includes(name));
    return [...new Set([...listed, ...names])];
  };
  const actions = plan.actions.map((action): PlanAction => {
    if (action.kind === "fund") return { ...action, holders: widened(action.holders) };
    return action.kind === "approve" ? { ...action, owners: widened(action.owners) } : action;
  });
  return { ...plan, actors, actions };
}

/** Every actor that the plan makes gets some of the new token. */
export function withToken(plan: SetupPlan, token: string): SetupPlan {
  const holders = plan.actors.filter(({ address }) => address === undefined).map(({ name }) => name);
  const funding = { kind: "fund", token, holders, amount: FUNDS } as const;
  return { ...plan, tokens: [...plan.tokens, { name: token }], actions: [funding, ...plan.actions] };
}
