import type { CommonContext } from "../../../contract/index.js";
import { bookSuspicions, creditSuspicions, payoutSuspicions, roundTripSuspicions } from "../exploits/value.js";
import { declareDetectors } from "../framework/declare.js";
import type { Detector } from "../framework/detector.js";
import type { CheckOptions } from "../framework/options.js";
import { PRICE_DETECTOR } from "../standards/stale-prices.js";
import { approvalsPayOnce } from "./approvals.js";
import { amountsAreNotNegative, reservesAreHeld, sendingToOneselfMakesNothing } from "./books.js";
import { depositsOutliveTheirEntries, paymentsAreCredited } from "./credit.js";
import { lapsesPayNothing, payoutsUseSomethingUp } from "./repeats.js";
import { roundTripsMakeNothing } from "./round-trip.js";

const DETECTORS: readonly Detector[] = [
  {
    name: "no_round_trip_profit",
    findsOmissions: true,
    rules: [roundTripsMakeNothing],
    suspicions: roundTripSuspicions,
    needs: ["storage", "payments"],
    undecided: "no payment could be taken out again in the same ledger",
  },
  {
    name: "no_free_payout",
    findsOmissions: true,
    rules: [payoutsUseSomethingUp, lapsesPayNothing, approvalsPayOnce],
    suspicions: payoutSuspicions,
    needs: ["storage", "payments"],
    undecided: "no call paid a user",
  },
  {
    name: "payments_are_credited",
    findsOmissions: true,
    rules: [paymentsAreCredited, depositsOutliveTheirEntries],
    suspicions: creditSuspicions,
    needs: ["storage", "payments"],
    undecided: "no call took a payment",
  },
  {
    name: "books_add_up",
    rules: [sendingToOneselfMakesNothing, reservesAreHeld, amountsAreNotNegative],
    blamesCall: true,
    suspicions: bookSuspicions,
    needs: ["storage", "payments"],
    undecided: "no call took an amount, or one address twice",
  },
  PRICE_DETECTOR,
];

/** Looks for something gained for nothing, or lost for nothing. Call it once set-up is done. */
export function valueChecks(context: CommonContext, options: CheckOptions): void {
  declareDetectors(context, options, { name: "valueChecks", detectors: DETECTORS });
}
