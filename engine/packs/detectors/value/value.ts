import type { CommonContext } from "../../../contract/index.js";
import { bookSuspicions, creditSuspicions, payoutSuspicions, roundTripSuspicions } from "../exploits/value.js";
import { declareDetectors } from "../framework/declare.js";
import type { Detector } from "../framework/detector.js";
import type { CheckOptions } from "../framework/options.js";
import { PRICE_DETECTOR } from "../standards/stale-prices.js";
import { tripsAcrossContractsMakeNothing } from "./across-contracts.js";
import { approvalsPayOnce } from "./approvals.js";
import { amountsAreNotNegative, reservesAreHeld, sendingToOneselfMakesNothing } from "./books.js";
import { depositsOutliveTheirEntries, paymentsAreCredited } from "./credit.js";
import { dealsDuringLoansGainNothing, loanSuspicions } from "./during-loans.js";
import { donationsRobNobody, inflationSuspicions } from "./inflation.js";
import { newcomersHaveNoRewards, pastRewardSuspicions } from "./past-rewards.js";
import { priceSuspicions, pricesCannotBeMoved } from "./prices.js";
import { lapsesPayNothing, payoutsUseSomethingUp } from "./repeats.js";
import { roundTripsMakeNothing } from "./round-trip.js";
import { storedCallsRunOnce, storedCallSuspicions } from "./stored-calls.js";
import { listedTwicePaysOnce, negativeFeesPayNothing, variationSuspicions } from "./variations.js";

const DETECTORS: readonly Detector[] = [
  {
    name: "no_round_trip_profit",
    findsOmissions: true,
    rules: [roundTripsMakeNothing, tripsAcrossContractsMakeNothing],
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
    rules: [
      sendingToOneselfMakesNothing,
      reservesAreHeld,
      amountsAreNotNegative,
      negativeFeesPayNothing,
      listedTwicePaysOnce,
    ],
    blamesCall: true,
    suspicions: (step) => [...bookSuspicions(step), ...variationSuspicions(step)],
    needs: ["storage", "payments"],
    undecided: "no call took an amount, or one address twice",
  },
  PRICE_DETECTOR,
  {
    name: "donations_rob_nobody",
    findsOmissions: true,
    rules: [donationsRobNobody],
    suspicions: inflationSuspicions,
    needs: ["storage", "payments"],
    undecided: "no call was a first deposit",
  },
  {
    name: "no_rewards_for_the_past",
    findsOmissions: true,
    rules: [newcomersHaveNoRewards],
    suspicions: pastRewardSuspicions,
    needs: ["storage", "payments"],
    undecided: "no call gave a position that may earn rewards",
  },
  {
    name: "stored_calls_run_once",
    findsOmissions: true,
    rules: [storedCallsRunOnce],
    suspicions: storedCallSuspicions,
    needs: ["storage", "payments"],
    undecided: "no stored call of another contract could be brought to run",
  },
  {
    name: "no_price_manipulation",
    rules: [pricesCannotBeMoved],
    suspicions: priceSuspicions,
    needs: ["storage", "payments"],
    undecided: "no payment went by a pool's price",
  },
  {
    name: "no_profit_during_a_loan",
    rules: [dealsDuringLoansGainNothing],
    suspicions: loanSuspicions,
    needs: ["storage", "payments"],
    undecided: "no payment could be made in the callback of another contract's loan",
  },
];

/** Looks for something gained for nothing, or lost for nothing. Call it once set-up is done. */
export function valueChecks(context: CommonContext, options: CheckOptions): void {
  declareDetectors(context, options, { name: "valueChecks", detectors: DETECTORS });
}
