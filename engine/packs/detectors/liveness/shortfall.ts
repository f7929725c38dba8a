import { nameOf } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { callText, isAmount, scalarsOf, withAddressReplaced, withBaseAddresses } from "../../arguments.js";
import { type Diagnosis, type RefusedStep, warning } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { actsAsUser } from "../model/history.js";
import type { CheckedContract, ProbeCall } from "../model/checked-contract.js";

/** Whether the token would already have refused, had everyone made this call in the state that a test left. */
function wasShortAtFirst(checked: CheckedContract, trial: ProbeCall, token: string): boolean {
  const { port, people } = checked;
  const { start } = port.stage;
  if (!port.beganFromTest || !start) return false;
  const isRefused = (sender: string): boolean => {
    const args = withAddressReplaced(trial.args, people.all, sender);
    return checked.try({ ...trial, args, sender }).effects?.error?.contract === nameOf(token);
  };
  return checked.probe(() => {
    const { ledger, timestamp } = port.now;
    port.stage.restore(start);
    port.stage.chain.advance({ ledgers: ledger - port.now.ledger, seconds: Number(timestamp - port.now.timestamp) });
    return people.all.some(isRefused);
  });
}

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
  const blame = wasShortAtFirst(checked, trial, token)
    ? " No step did this: it was already short in what the test left."
    : "";
  return warning(
    `${callText(trial)} is refused: it would pay ${amountText({ token, change: owed })}, and the contract has ${amountText({ token, change: held })}.${blame}`,
    (script) => script.call(trial, { ending: "same_error" }),
  );
}
