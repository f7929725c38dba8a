import type { SuiteContext } from "../../../chains/soroban/index.js";
import type { CheckOptions } from "../observing/options.js";
import { declareChecks } from "../observing/pack.js";
import { handsOverOnlyOwnItems, lowersOnlyOwnRecords, paysOnlyWhoSigned } from "./assets.js";
import { decidesNoPayee, paysNoNewcomer } from "./payouts.js";
import { initializesOnce, settingsNeedAnAdmin } from "./settings.js";

/** Looks for calls that need fewer signatures than they should. Call it once set-up is done. */
export function authChecks(context: SuiteContext, options: CheckOptions): void {
  declareChecks("authChecks", context, options, [
    {
      name: "assets_need_their_owner",
      rules: [paysOnlyWhoSigned, lowersOnlyOwnRecords, handsOverOnlyOwnItems, paysNoNewcomer, decidesNoPayee],
      undecided: "no unprivileged call moved tokens or took an amount",
    },
    {
      name: "settings_need_an_admin",
      rules: [settingsNeedAnAdmin],
      undecided: "every call that changed anything was paid for",
    },
    { name: "initializes_once", rules: [initializesOnce], undecided: "the contract has no initialiser" },
  ]);
}
