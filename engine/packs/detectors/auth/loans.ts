// A flash loan should come back, or be booked as someone's debt.
import { nameOf } from "../../../core/index.js";
import type { SlotChange } from "../../../infer/state/index.js";
import type { Flow } from "../../../infer/tokens/index.js";
import { isAmount } from "../../arguments.js";
import { attackersIn, paying, takeStep } from "../exploits/parts.js";
import type { StepRule } from "../framework/detector.js";
import { amountText, LEAST_DISTINCTIVE_AMOUNT } from "../model/amounts.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";

/** What a mock borrower that was called back has gained, if the contract got nothing for it and booked no debt. */
function keptIn(call: ExecutedCall, { address, port, records }: CheckedContract): Flow | undefined {
  const kept = call.flows.find(({ holder, change }) => change > 0n && port.mockAt?.(holder) === "borrower");
  if (!kept || !call.effects.writes.some(({ contract }) => contract === kept.holder)) return undefined;
  const isPaidFor = call.flows.some(({ holder, change }) => (holder === address ? change > 0n : change < 0n));
  const mayBeDebt = (change: SlotChange): boolean =>
    change.write.contract !== kept.holder && (!records.isGlobal(change) || change.slot.about.includes(kept.holder));
  return isPaidFor || [...call.changes, ...call.uncheckedChanges].some(mayBeDebt) ? undefined : kept;
}

/** A contract may let anyone have a small surplus. That it lets go of most of what it holds is never meant. */
function letsMostBeKept({ checked, call, instead }: JudgedStep, { token, change }: Flow): boolean {
  const held = checked.balanceOf(token, checked.address) + change;
  const keepsMuch = (made: ExecutedCall): boolean => (keptIn(made, checked)?.change ?? 0n) * 3n > held;
  const isKeptAt = (amount: bigint): boolean =>
    call.scalars
      .filter(isAmount)
      .some((it) => checked.tryAs(call.signers, call.function, it.changedTo(amount), keepsMuch));
  return held >= LEAST_DISTINCTIVE_AMOUNT && (keepsMuch(call) || instead(() => isKeptAt((held * 3n) / 4n)));
}

export const loansComeBack: StepRule = (step) => {
  const { checked, call, history, isPrivileged } = step;
  // A swap pays out for what was sent in beforehand.
  if (isPrivileged || history.wasDonatedTo) return undefined;
  const kept = keptIn(call, checked);
  if (!kept) return undefined;
  return {
    message: `${call.function} let ${nameOf(kept.holder)} keep ${amountText(kept)} of a loan. Nobody paid for it, and no debt was recorded.`,
    isCertain: letsMostBeKept(step, kept),
    plans: [paying(checked, kept, takeStep(step, { signers: [...attackersIn(step), kept.holder] }))],
  };
};
