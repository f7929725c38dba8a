import type { CommonContext } from "../../../contract/index.js";
import { declareDetectors } from "../framework/declare.js";
import type { Detector } from "../framework/detector.js";
import type { CheckOptions } from "../framework/options.js";
import { HISTORY_DETECTOR } from "../standards/lapsed-history.js";
import { blockedExitSuspicions, everyoneCanStillLeave } from "./everyone-leaves.js";
import { zeroDoesNotTrap, zeroSuspicions } from "./plain-values.js";
import { payoutsAreCovered } from "./shortfall.js";
import { largeInputsBreakNothing, readsKeepWorking, trapSuspicions } from "./traps.js";
import { vastDepositsComeBack } from "./vast-deposits.js";

const DETECTORS: readonly Detector[] = [
  {
    name: "reads_and_exits_work",
    rules: [largeInputsBreakNothing, readsKeepWorking],
    refusalRule: payoutsAreCovered,
    suspicions: trapSuspicions,
    needs: ["storage", "payments"],
    undecided: "every read takes arguments, and no call took a large number",
  },
  {
    name: "everyone_can_leave",
    rules: [everyoneCanStillLeave, vastDepositsComeBack],
    suspicions: blockedExitSuspicions,
    needs: ["storage", "payments"],
    undecided: "no user's call changed the state while nothing was lent out",
    costly: true,
  },
  {
    name: "zero_does_not_trap",
    rules: [zeroDoesNotTrap],
    suspicions: zeroSuspicions,
    needs: ["storage", "payments"],
    undecided: "no contract that declares its errors took a time or a rate",
  },
  HISTORY_DETECTOR,
];

/** Looks for calls that a contract accepts and then cannot live with. Call it once set-up is done. */
export function livenessChecks(context: CommonContext, options: CheckOptions): void {
  declareDetectors(context, options, { name: "livenessChecks", detectors: DETECTORS });
}
