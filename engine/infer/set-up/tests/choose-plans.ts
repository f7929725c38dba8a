// Which tests' states are worth a suite beside Squall's own plan, and which suite must exercise each function.
import {
  contractsOf,
  type DelegatedFunction,
  type PlanAction,
  type SetupPlan,
  stemOfPlan,
  type TestState,
} from "../../../contract/set-up-plan.js";

const MOST_STATES = 3;
/** The suites share a run's time, so each after the first must add this part to what is reached. */
const LEAST_GAIN = 0.02;

const codeOf = (plan: SetupPlan, contract: string): string | undefined =>
  contractsOf(plan).find(({ name }) => name === contract)?.code;

function stuckIn({ actions }: SetupPlan): DelegatedFunction[] {
  const called = (action: PlanAction): DelegatedFunction | [] => {
    if (action.kind === "deploy" && action.stuck) return { contract: action.name, function: "" };
    return action.kind === "call" && action.stuck ? { contract: action.contract, function: action.function } : [];
  };
  return actions.flatMap(called);
}

export interface ScoutedState {
  readonly state: TestState;
  /** The blocks that a few calls reach from it. */
  readonly reach: readonly number[];
}

/** Each adds most to those before it. Of two that add the same, the one that reaches more comes first. */
export function chooseStates<Scouted extends ScoutedState>(own: SetupPlan, all: readonly Scouted[]): Scouted[] {
  const reached = new Set(own.reach);
  const chosen: Scouted[] = [];
  const nameOf = (scouted: ScoutedState): string => stemOfPlan(scouted, "");
  const gainOf = ({ reach }: ScoutedState): number => reach.filter((block) => !reached.has(block)).length;
  while (chosen.length < MOST_STATES) {
    const [best] = all
      .filter((one) => !chosen.some((it) => nameOf(it) === nameOf(one)))
      .sort((left, right) => gainOf(right) - gainOf(left) || right.reach.length - left.reach.length);
    if (!best || (chosen.length > 0 && gainOf(best) < Math.max(1, reached.size * LEAST_GAIN))) break;
    chosen.push(best);
    for (const block of best.reach) reached.add(block);
  }
  return chosen;
}

/**
 * Squall's own plan must exercise every function, as when it is alone. But one that is shut or stuck there is left to the
 * first test's state in which it is open. The own plan is left out if all of its set-up is stuck.
 * @param functionsOf Gives the names of a code's functions.
 */
export function shareFunctions(
  own: SetupPlan,
  fromTests: readonly SetupPlan[],
  functionsOf: (code: string) => readonly string[],
): SetupPlan[] {
  const isInATest = (code: string | undefined): boolean =>
    fromTests.some((plan) => contractsOf(plan).some((it) => it.code === code));
  const excused = stuckIn(own).filter(({ contract }) => isInATest(codeOf(own, contract)));
  const isExcused = (plan: SetupPlan, name: string): boolean =>
    plan === own && excused.some((it) => it.contract === name);
  const plans = contractsOf(own).every(({ name }) => isExcused(own, name)) ? fromTests : [own, ...fromTests];
  const all = plans.flatMap((plan) =>
    contractsOf(plan).flatMap(({ name: contract, code = contract }) =>
      functionsOf(code).map((name) => {
        const isShut = plan.shut.some((it) => it.contract === contract && it.function === name);
        return { plan, code, contract, function: name, isShut, isStuck: isExcused(plan, contract) };
      }),
    ),
  );
  const isLeftToAnother = (one: (typeof all)[number]): boolean => {
    const alike = all.filter((it) => it.code === one.code && it.function === one.function && !it.isStuck);
    const inOwn = alike.filter(({ plan }) => plan === own);
    const inTests = alike.filter(({ plan }) => plan !== own);
    const open = inTests.find(({ isShut }) => !isShut);
    if (one.plan === own) return one.isStuck || (one.isShut && open !== undefined);
    if (inOwn.length === 0) return one !== (open ?? inTests[0]);
    return one !== open || !inOwn.some(({ isShut }) => isShut);
  };
  return plans.map((plan) => {
    const left = all.filter((it) => it.plan === plan && isLeftToAnother(it));
    const functions = left.map((it) => ({ contract: it.contract, function: it.function }));
    return { ...plan, delegated: [...(plan === own ? excused : []), ...functions] };
  });
}

/** A suite that a user keeps may be run alone, so it leaves to others only what it cannot do itself. */
export function withOpenFunctionsKept(plan: SetupPlan): SetupPlan {
  const stuck = stuckIn(plan).map(({ contract }) => contract);
  const cannotDo = ({ contract, function: name }: DelegatedFunction): boolean =>
    stuck.includes(contract) || plan.shut.some((it) => it.contract === contract && it.function === name);
  return { ...plan, delegated: plan.delegated?.filter(cannotDo) };
}
