import type { SuiteContext } from "../../../chains/soroban/index.js";
import type { CheckOptions } from "../observing/options.js";
import { declareChecks } from "../observing/pack.js";
import { amountsAreNotNegative, reservesAreHeld, sendingToOneselfMakesNothing } from "./books.js";
import { depositsOutliveTheirEntries, paymentsAreCredited } from "./credit.js";
import { lapsesPayNothing, payoutsUseSomethingUp } from "./repeats.js";
import { roundTripsMakeNothing } from "./round-trip.js";

/** Looks for something gained for nothing, or lost for nothing. Call it once set-up is done. */
export function valueChecks(context: SuiteContext, options: CheckOptions): void {
  declareChecks("valueChecks", context, options, [
    {
      name: "no_round_trip_profit",
      rules: [roundTripsMakeNothing],
      undecided: "no payment could be taken out again in the same ledger",
    },
    { name: "no_free_payout", rules: [payoutsUseSomethingUp, lapsesPayNothing], undecided: "no call paid a user" },
    {
      name: "payments_are_credited",
      rules: [paymentsAreCredited, depositsOutliveTheirEntries],
      undecided: "no call took a payment",
    },
    {
      name: "books_add_up",
      rules: [sendingToOneselfMakesNothing, reservesAreHeld, amountsAreNotNegative],
      undecided: "no call took an amount, or one address twice",
    },
  ]);
}
