import type { CommonContext } from "../../../contract/index.js";
import { assetSuspicions, initializerSuspicions, settingSuspicions, signerSuspicions } from "../exploits/auth.js";
import { declareDetectors } from "../framework/declare.js";
import type { Detector } from "../framework/detector.js";
import type { CheckOptions } from "../framework/options.js";
import { handsOverOnlyOwnItems, lowersOnlyOwnRecords, takesOnlyFromSigners } from "./assets.js";
import { loansComeBack } from "./loans.js";
import { namedPartiesSign } from "./named-parties.js";
import { ownersChooseTheirValues, ownersSwitchTheirRecords } from "./owned-values.js";
import { decidesNoPayee, paysNoNewcomer } from "./payouts.js";
import { promisesAreFunded } from "./promises.js";
import { initializesOnce, settingsNeedAnAdmin } from "./settings.js";
import { signaturesCoverTheirCall, termsSuspicions } from "./signed-terms.js";
import {
  acceptanceNeedsItsParty,
  callerSigns,
  listsNeedAnAdmin,
  migrationNeedsAnAdmin,
  sourceSigns,
} from "./unsigned.js";
import { votesNeedTheirVoter } from "./votes.js";

const DETECTORS: readonly Detector[] = [
  {
    name: "assets_need_their_owner",
    findsOmissions: true,
    rules: [
      takesOnlyFromSigners,
      lowersOnlyOwnRecords,
      handsOverOnlyOwnItems,
      paysNoNewcomer,
      decidesNoPayee,
      loansComeBack,
      promisesAreFunded,
    ],
    blamesCall: true,
    suspicions: assetSuspicions,
    needs: ["storage", "payments"],
    undecided: "no unprivileged call moved tokens or took an amount",
  },
  {
    name: "settings_need_an_admin",
    findsOmissions: true,
    rules: [settingsNeedAnAdmin, listsNeedAnAdmin, migrationNeedsAnAdmin],
    blamesCall: true,
    suspicions: settingSuspicions,
    needs: ["storage", "payments"],
    undecided: "every call that changed anything was paid for",
  },
  {
    name: "changes_need_their_signer",
    findsOmissions: true,
    rules: [
      namedPartiesSign,
      votesNeedTheirVoter,
      ownersChooseTheirValues,
      ownersSwitchTheirRecords,
      acceptanceNeedsItsParty,
      callerSigns,
      sourceSigns,
    ],
    blamesCall: true,
    suspicions: signerSuspicions,
    needs: ["storage", "payments"],
    undecided: "no free call named someone who did not sign it, or changed what is theirs",
  },
  {
    name: "signatures_cover_their_call",
    rules: [signaturesCoverTheirCall],
    blamesCall: true,
    movesNoValue: true,
    suspicions: termsSuspicions,
    needs: [],
    undecided: "no call needed a signature that could be for less than the whole call",
  },
  {
    name: "initializes_once",
    rules: [initializesOnce],
    blamesCall: true,
    suspicions: initializerSuspicions,
    needs: ["storage"],
    undecided: "the contract has no initialiser",
  },
];

/** Looks for calls that need fewer signatures than they should. Call it once set-up is done. */
export function authChecks(context: CommonContext, options: CheckOptions): void {
  declareDetectors(context, options, { name: "authChecks", detectors: DETECTORS, judgesSignatures: true });
}
