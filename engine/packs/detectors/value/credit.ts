// What someone pays in should stay theirs.
import { nameOf } from "../../../core/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { callText, isAmount, mapScalars } from "../../arguments.js";
import { grouped } from "../../options.js";
import { creditsNobody, exitPaysNothing, firstExitOf, type PayingExit } from "../exploits/value.js";
import { finding, type StepRule } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { exitsOf } from "../model/exits.js";
import { extendEntries, ledgersUntilLapse, longestExtension } from "../model/expiry.js";
import type { JudgedStep } from "../model/judged-step.js";

/** One token of seven decimals. Less than that may round away. */
const WORTH_SOMETHING = 10_000_000n;
const MUCH_MORE = 1000n;

function creditsSomeone(call: ExecutedCall, { address, records, tokens }: CheckedContract): boolean {
  if (call.receipts.length > 0) return true;
  if (call.changes.some((change) => change.delta !== 0n && !records.isGlobal(change))) return true;
  // Its shares may be a token of their own.
  return call.effects.writes.some(({ contract }) => contract !== address && !tokens.has(contract));
}

/** The amounts and limits, at any depth of the arguments, that name a payment or that it stayed within. */
function sizesOf({ scalars, payments }: ExecutedCall): bigint[] {
  const paid = payments.map(({ change }) => -change);
  const sizes = scalars
    .filter((scalar) => isAmount(scalar) || meaningOf(scalar.name, "number") === "ceiling")
    .map(({ value }) => value)
    .filter((value) => typeof value === "bigint");
  return sizes.filter((size) => paid.some((amount) => size >= amount));
}

/** One who could have named the least that they would take has agreed to what they got. */
function couldHaveRefused({ checked, call, instead }: JudgedStep): boolean {
  const unset = call.scalars.filter(({ name, value }) => meaningOf(name, "number") === "floor" && !Number(value ?? 0));
  return unset.some(({ changedTo }) => {
    const trial = { function: call.function, args: changedTo(1n), sender: call.signers[0] };
    return instead(() => typeof checked.outcomeOf(trial) === "object");
  });
}

export const paymentsAreCredited: StepRule = (step) => {
  const { checked, call, history, isPrivileged, instead } = step;
  const sizes = sizesOf(call);
  if (sizes.length === 0) return undefined;
  const payment = call.payments.find(({ change }) => -change >= WORTH_SOMETHING);
  const isCredited = (made: ExecutedCall): boolean => creditsSomeone(made, checked);
  if (!payment || isCredited(call) || couldHaveRefused(step)) return true;

  const isCreditedForMore = instead(() => {
    const funds = checked.balanceOf(payment.token, payment.holder);
    return [-payment.change * MUCH_MORE, funds].some((more) => {
      const args = mapScalars(call.args, (value) =>
        typeof value === "bigint" && sizes.includes(value) ? (value * more) / -payment.change : value,
      );
      return more > -payment.change && checked.tryAs(call.signers, call.function, args, isCredited);
    });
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
