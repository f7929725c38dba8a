// A plan that does no more than make its contracts exist.
import { type PlanAction, referencesIn, type SetupPlan } from "../../../contract/set-up-plan.js";
import { FUNDS, namesIn } from "../../../infer/set-up/index.js";
import { says } from "../../../infer/words/says.js";

/** What a call created has a file's code. What a snapshot holds has not, and is there in any case. */
const isChild = (action: PlanAction): boolean => action.kind === "adopt" && action.code !== undefined;

const addressesIn = (value: unknown): string[] =>
  referencesIn(value).flatMap(({ $ref, name }) => ($ref === "address" ? name : []));

/** The deployments, each one's first initialiser, and the affairs of the plan's own tokens. */
function bareActions({ tokens, actions }: SetupPlan): Set<PlanAction> {
  const children = new Set(actions.flatMap((action) => (isChild(action) && "name" in action ? action.name : [])));
  const initialized = new Set<string>();
  const isBare = (action: PlanAction): boolean => {
    switch (action.kind) {
      case "fund":
        return !children.has(action.token);
      case "approve":
        return !children.has(action.token) && !children.has(action.spender);
      case "call": {
        const { contract, isInitializer } = action;
        // The one such call that a bare set-up makes hands a token to a contract that mints it.
        if (tokens.some(({ name }) => name === contract))
          return (
            !says(action.function, "token's own function") &&
            !addressesIn(action.args).some((name) => children.has(name))
          );
        if (!isInitializer || children.has(contract) || initialized.has(contract)) return false;
        initialized.add(contract);
        return true;
      }
      default:
        return action.kind !== "wait" && !isChild(action);
    }
  };
  return new Set(actions.filter(isBare));
}

/** Drops all mention of the contracts that no action makes, and the borrowers that none needs. */
function tidied(plan: SetupPlan): SetupPlan {
  const mentioned = [...addressesIn(plan.actions), ...plan.actions.map((it) => it.kind === "call" && it.contract)];
  const needed = plan.mocks.filter(({ kind, name }) => kind !== "borrower" || mentioned.includes(name));
  const present = new Set(namesIn({ ...plan, mocks: needed }));
  const isPresent = (name: string): boolean => present.has(name);
  return {
    ...plan,
    mocks: needed.map((mock) => ({ ...mock, tokens: mock.tokens.filter(isPresent) })),
    actions: plan.actions.map((action) => {
      if (action.kind === "approve") return { ...action, owners: action.owners.filter(isPresent) };
      return action.kind === "fund" ? { ...action, holders: action.holders.filter(isPresent), amount: FUNDS } : action;
    }),
    usage: plan.usage.filter(({ contract }) => isPresent(contract)).map((it) => ({ ...it, onlyCaller: undefined })),
  };
}

/**
 * Every holder gets the usual funds. A contract that another creates stays only if it is wanted, or if a bare action
 * refers to it, and then so does all that comes before it.
 */
export function barest(plan: SetupPlan, wanted: readonly string[]): SetupPlan {
  const bare = bareActions(plan);
  const needed = new Set([...wanted, ...addressesIn([...bare])]);
  const last = plan.actions.findLastIndex((action) => isChild(action) && "name" in action && needed.has(action.name));
  return tidied({ ...plan, actions: plan.actions.filter((action, at) => at <= last || bare.has(action)) });
}
