import type { CommonContext } from "../../../contract/index.js";
import { nameOf, SuiteError } from "../../../core/index.js";
import { declareDetectors } from "../framework/declare.js";
import type { Detector } from "../framework/detector.js";
import type { CheckOptions } from "../framework/options.js";
import type { CheckedContract } from "../model/checked-contract.js";
import { VAULT_DETECTOR } from "../standards/vault.js";
import { allowancesFollowTheModel, allowanceSuspicions } from "./allowances.js";
import { balancesFollowTheModel, balanceSuspicions, supplyFollowsBalances, supplySuspicions } from "./balances.js";
import { approvalsEnd, endedApprovalSuspicions } from "./ended-approvals.js";
import { eventSuspicions, operationsAreAnnounced } from "./events.js";
import { balancesCountItems, itemsChangeHands, itemsNeedApproval } from "./items.js";
import { operatorsFollowTheModel } from "./operators.js";

/** They go by a token's own views, so any chain can serve them. */
const DETECTORS: readonly Detector[] = [
  {
    name: "token_balances",
    rules: [balancesFollowTheModel, itemsChangeHands, balancesCountItems],
    blamesCall: true,
    suspicions: balanceSuspicions,
    needs: [],
    undecided: "no call changed the token",
  },
  {
    name: "token_allowances",
    rules: [allowancesFollowTheModel, itemsNeedApproval, operatorsFollowTheModel, approvalsEnd],
    suspicions: (step) => [...allowanceSuspicions(step), ...endedApprovalSuspicions(step)],
    needs: [],
    undecided: "no allowance was given or used",
  },
  {
    name: "token_supply",
    rules: [supplyFollowsBalances],
    blamesCall: true,
    suspicions: supplySuspicions,
    needs: [],
    undecided: "no view was seen to be the token's supply",
  },
  {
    name: "token_events",
    rules: [operationsAreAnnounced],
    blamesCall: true,
    movesNoValue: true,
    suspicions: eventSuspicions,
    needs: [],
    undecided: "no call was one that SEP-41, SEP-50 or SEP-56 has an event for",
  },
  VAULT_DETECTOR,
];

function requireToken(checked: CheckedContract): void {
  const { fungible, balance } = checked.port.tokenStandards;
  if (!checked.asToken.functions.balance)
    throw new SuiteError(`tokenChecks: ${nameOf(checked.contract)} is no ${fungible} token, as it has no ${balance}`);
  // A balance that is no integer is refused here, and not at whichever step first changes the token.
  checked.probe(() => checked.asToken.balanceOf(checked.address));
}

/** Holds fungible and non-fungible tokens to a model of their standard. Call it once set-up is done. */
export function tokenChecks(context: CommonContext, options: CheckOptions): void {
  declareDetectors(context, options, { name: "tokenChecks", detectors: DETECTORS, requireFit: requireToken });
}
