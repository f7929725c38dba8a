import type { CommonContext } from "../../../contract/index.js";
import { declareDetectors } from "../framework/declare.js";
import type { Detector } from "../framework/detector.js";
import type { CheckOptions } from "../framework/options.js";
import { floodSuspicions, growthIsBounded } from "./unbounded.js";
import { newTokensGrowNothing } from "./used-up-tokens.js";

const DETECTOR: Detector = {
  name: "growth_is_bounded",
  rules: [growthIsBounded],
  refusalRule: newTokensGrowNothing,
  suspicions: floodSuspicions,
  needs: ["storage", "limits", "payments"],
  undecided: "no unprivileged call changed anything",
  costly: true,
};

/** Looks for storage, or a call's cost, that anyone can grow to the network's limits. Call it once set-up is done. */
export function growthChecks(context: CommonContext, options: CheckOptions): void {
  declareDetectors(context, options, { name: "growthChecks", detectors: [DETECTOR] });
  context.prefer({ timeout: "2m" });
}
