// Paying in and leaving again in the same ledger should never make money.
import { type Flow, netted } from "../../../infer/tokens/index.js";
import { callText, withAddressReplaced } from "../../arguments.js";
import { roundTripsGain } from "../exploits/value.js";
import type { StepRule } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { ProbeCall } from "../model/checked-contract.js";
import { cashOut, exitsOf } from "../model/exits.js";
import type { JudgedStep } from "../model/judged-step.js";

interface RoundTrip {
  /** The entry, and then each exit that paid. */
  readonly calls: readonly ProbeCall[];
  /** Empty unless the newcomer gained some token, lost none, and changed nobody else's record. */
  readonly gains: readonly Flow[];
}

/** Within a probe, has a newcomer make the step's call with another's tokens, and then leave. */
function roundTrip({ checked, call, history }: JudgedStep, funder: string, newcomer: string): RoundTrip {
  const { people, records } = checked;
  const tokens = call.payments.map(({ token }) => token);
  checked.handOverFunds(funder, newcomer, tokens);
  const entry = checked.tryAs([newcomer], call.function, withAddressReplaced(call.args, people.all, newcomer));
  if (!entry) return { calls: [], gains: [] };

  const made = [entry, ...cashOut(checked, newcomer, entry, exitsOf(checked, history.calls))];
  const net = netted(made.flatMap(({ flows }) => flows)).filter(({ holder }) => holder === newcomer);
  // A liquidation's bonus comes out of the position that it changes.
  const touchesOthers = made
    .flatMap(({ changes }) => changes)
    .some(
      (change) => !records.isGlobal(change) && records.holdersOf(change).some((holder) => people.all.includes(holder)),
    );
  return {
    calls: made.map(({ function: name, args }) => ({ function: name, args, sender: newcomer })),
    gains:
      touchesOthers || made.some(({ isPaidByMock }) => isPaidByMock) || net.some(({ change }) => change < 0n)
        ? []
        : net,
  };
}

export const roundTripsMakeNothing: StepRule = (step) => {
  const { checked, call, history, instead } = step;
  const payer = call.payments[0]?.holder;
  if (payer === undefined || !step.isDue("round trip")) return undefined;
  const newcomer = checked.people.newcomer(0);
  const { calls, gains, gainsAgain } = instead(() => {
    const first = roundTrip(step, payer, newcomer);
    // A single gain may be a prize or leftover dust. A gain that repeats drains the contract.
    const isGain = first.calls.length > 1 && first.gains.length > 0;
    return { ...first, gainsAgain: isGain && roundTrip(step, newcomer, checked.people.newcomer(1)).gains.length > 0 };
  });
  const exits = calls.slice(1);
  if (exits.length === 0) return undefined;

  // What is paid without the entry too is a gift, and no round trip.
  const isGift = (exit: ProbeCall): boolean =>
    instead(() => {
      // The entry may only have brought the tokens to give.
      for (const { token } of call.payments) checked.transferAll(payer, checked.address, token);
      return checked.tryAs([newcomer], exit.function, exit.args, ({ receipts }) => receipts.length > 0) !== undefined;
    });
  if (!gainsAgain || exits.every(isGift)) return true;
  return {
    isCertain: !history.hasPriceMoved,
    message: `A newcomer who calls ${calls.map(callText).join(", then ")}, all in one ledger, gains ${gains.map(amountText).join(" and ")}. A second newcomer then does the same. This is so in the state before the last step.`,
    plans: gains.map(({ token }) => roundTripsGain(step, token)),
  };
};
