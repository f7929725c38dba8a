import type { Detector } from "../framework/detector.js";
import { limitsAreKept, limitSuspicions } from "./vault-limits.js";
import { tradesFollowTheViews, tradeSuspicions } from "./vault-trade.js";

export const VAULT_DETECTOR: Detector = {
  name: "vault_follows_its_views",
  rules: [tradesFollowTheViews, limitsAreKept],
  suspicions: (step) => [...tradeSuspicions(step), ...limitSuspicions(step)],
  needs: [],
  undecided: "no user entered or left a SEP-56 vault",
};
