// What someone pays in should stay theirs.
import { nameOf } from "../../../core/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { callText, isAmount } from "../../arguments.js";
import { grouped } from "../../options.js";
import { creditsNobody, exitPaysNothing, firstExitOf, type PayingExit } from "../exploits/value.js";
import { finding, type StepRule } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { exitsOf } from "../model/exits.js";
import { extendEntries, ledgersUntilLapse, longestExtension } from "../model/expiry.js";

/** One token of seven decimals. Less than that may round away. */
const WORTH_SOMETHING = 10_000_000n;
const MUCH_MORE = 1000n;

function creditsSomeone(call: ExecutedCall, { address, records, tokens }: CheckedContract): boolean {
  if (call.receipts.length > 0) return true;
  if (call.changes.some((change) => change.delta !== 0n && !records.isGlobal(change))) return true;
  // Its shares may be a token of their own.
  return call.effects.writes.some(({ contract }) => contract !== address && !tokens.has(contract));
}

export const paymentsAreCredited: StepRule = (step) => {
  const { checked, call, history, isPrivileged, instead } = step;
  const [payment] = call.payments;
  const amount = payment && call.scalars.filter(isAmount).find(({ value }) => value === -payment.change);
  // One who can name the least that they will take has agreed to what they got.
  if (!amount || call.scalars.some(({ name }) => meaningOf(name, "number") === "floor")) return undefined;
  const isCredited = (made: ExecutedCall): boolean => creditsSomeone(made, checked);
  if (amount.value < WORTH_SOMETHING || isCredited(call)) return true;

  const isCreditedForMore = instead(() => {
    const larger = [amount.value * MUCH_MORE, checked.balanceOf(payment.token, payment.holder)];
    return larger.some(
      (more) => more > amount.value && checked.tryAs(call.signers, call.function, amount.changedTo(more), isCredited),
    );
  });
  if (!isCreditedForMore) return true;
  const message = `${nameOf(payment.holder)} paid ${amountText(payment)} into ${call.function} and was credited with nothing, though a larger payment is credited.`;
  return { message, isCertain: !isPrivileged && !history.wasReconfigured, plans: [creditsNobody(step, payment)] };
};

export const depositsOutliveTheirEntries: StepRule = (step) => {
  const { checked, call, history, afterwards } = step;
  const [payment] = call.payments;
  if (!payment) return undefined;
  const credits = call.changes.filter((change) => !checked.records.isGlobal(change));
  // An entry that a payment only takes from, as a bid does from an auction's lot, is no record of it.
  if (credits.every(({ delta, after }) => delta < 0n || after === undefined)) return undefined;
  if (!credits.every(({ write }) => write.isTemporary)) return true;
  const lapse = ledgersUntilLapse(checked, credits);
  const longest = longestExtension(checked);
  if (lapse <= 0 || lapse > longest) return true;

  const exits = exitsOf(checked, history.calls);
  const claimants = [...new Set([payment.holder, ...credits.flatMap((change) => checked.records.holdersOf(change))])];
  const exitAfter = (wait: number): PayingExit | undefined =>
    afterwards(() => firstExitOf(step, claimants, exits), wait);
  for (const wait of [lapse, longest]) {
    const exitIfExtended = afterwards(() => {
      extendEntries(checked, credits, wait);
      return exitAfter(wait);
    });
    if (exitIfExtended === undefined || exitAfter(wait) !== undefined) continue;
    const { exit, owed } = exitIfExtended;
    const lost = `${amountText(payment)} that ${nameOf(payment.holder)} paid into ${call.function}`;
    return finding(
      `Only a temporary entry records the ${lost}. It lapses in ${grouped(lapse)} ledgers, and then no call pays it out. Had someone extended the entry, ${callText(exit)} would.`,
      exitPaysNothing(step, wait, exit, owed),
    );
  }
  return true;
};
