import { nameOf, type SuiteContext, SuiteError } from "../../../chains/soroban/index.js";
import type { CheckOptions } from "../observing/options.js";
import { declareChecks } from "../observing/pack.js";
import type { Subject } from "../observing/subject.js";
import { allowancesFollowTheModel } from "./allowances.js";
import { balancesFollowTheModel, supplyFollowsBalances } from "./balances.js";
import { itemsChangeHands, itemsNeedApproval } from "./items.js";

function requireToken(subject: Subject): void {
  const { contract, functions } = subject;
  const balance = functions.find(({ name }) => name === "balance");
  if (balance?.inputs.length !== 1 || balance.inputs[0]?.type !== "Address")
    throw new SuiteError(`tokenChecks: ${nameOf(contract)} is no SEP-41 token, as it has no balance(Address)`);
  // A balance that is no integer is refused here, and not at whichever step first changes the token.
  subject.world.probe({ signers: "everyone", quiet: true }, () => subject.balanceOf(subject.address, subject.address));
}

/** Holds SEP-41 and SEP-50 tokens to a model of their standard. Call it once set-up is done. */
export function tokenChecks(context: SuiteContext, options: CheckOptions): void {
  const checks = [
    {
      name: "token_balances",
      rules: [balancesFollowTheModel, itemsChangeHands],
      undecided: "no call changed the token",
    },
    {
      name: "token_allowances",
      rules: [allowancesFollowTheModel, itemsNeedApproval],
      undecided: "no allowance was given or used",
    },
    { name: "token_supply", rules: [supplyFollowsBalances], undecided: "no view was seen to be the token's supply" },
  ];
  declareChecks("tokenChecks", context, options, checks, requireToken);
}
