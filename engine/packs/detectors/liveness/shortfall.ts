import { nameOf } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { callText, isAmount, scalarsOf, withBaseAddresses } from "../../arguments.js";
import { type Diagnosis, type RefusedStep, warning } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { actsAsUser } from "../model/history.js";

/** A payout whose size the contract chose, and which is refused only because the contract holds too little. */
export function payoutsAreCovered({ checked, effects, sender, history }: RefusedStep): Diagnosis | undefined {
  const { error } = effects;
  if (!error || !says(error.function, "token's transfer")) return undefined;
  const token = [...checked.tokens.keys()].find((address) => nameOf(address) === error.contract);
  // Whoever names an amount can ask for too much.
  if (token === undefined || scalarsOf(effects.args).some(isAmount)) return undefined;
  const isAdminsWithdrawal = (call: ExecutedCall): boolean =>
    call.changeFor(checked.address, token) < 0n &&
    call.signers.some((signer) => history.trusted.has(signer)) &&
    !actsAsUser(call, checked);
  if (history.calls.some(isAdminsWithdrawal)) return undefined;

  const held = checked.balanceOf(token, checked.address);
  const trial = { function: effects.function, args: withBaseAddresses(effects.args, checked.port.addresses), sender };
  const owed = checked.probe(() => {
    const donor = checked.people.all.find((person) => checked.balanceOf(token, person) > 0n);
    if (donor !== undefined) checked.transferAll(donor, checked.address, token);
    return -(checked.try(trial).kept?.changeFor(checked.address, token) ?? 0n);
  });
  if (owed <= held) return undefined;
  return warning(
    `${callText(trial)} is refused: it would pay ${amountText({ token, change: owed })}, and the contract has ${amountText({ token, change: held })}.`,
  );
}
