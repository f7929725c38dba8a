import type { CommonContext } from "../../../contract/index.js";
import { declareDetectors } from "../framework/declare.js";
import type { Detector } from "../framework/detector.js";
import type { CheckOptions } from "../framework/options.js";
import { HISTORY_DETECTOR } from "../standards/lapsed-history.js";
import { payoutsAreCovered } from "./shortfall.js";
import { largeInputsBreakNothing, readsKeepWorking, trapSuspicions } from "./traps.js";

const DETECTOR: Detector = {
  name: "reads_and_exits_work",
  rules: [largeInputsBreakNothing, readsKeepWorking],
  refusalRule: payoutsAreCovered,
  suspicions: trapSuspicions,
  needs: ["storage", "payments"],
  undecided: "every read takes arguments, and no call took a large number",
};

/** Looks for inputs that a contract accepts and then cannot live with. Call it once set-up is done. */
export function livenessChecks(context: CommonContext, options: CheckOptions): void {
  declareDetectors(context, options, { name: "livenessChecks", detectors: [DETECTOR, HISTORY_DETECTOR] });
}
