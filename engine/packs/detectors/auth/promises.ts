// An amount that a contract is to pay out should be paid in by whoever has it recorded.
import { nameOf } from "../../../core/index.js";
import type { SlotChange } from "../../../infer/state/index.js";
import type { Flow } from "../../../infer/tokens/index.js";
import { isInitializerName, meaningOf } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import { callText, isAmount } from "../../arguments.js";
import { inTurn, takeStep } from "../exploits/parts.js";
import { finding, type StepRule } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { ProbeCall } from "../model/checked-contract.js";
import { ExitArguments } from "../model/exit-arguments.js";
import { exitsOf } from "../model/exits.js";
import type { JudgedStep } from "../model/judged-step.js";

/**
 * The other party, if the slot lies in a record of a deal between the signer and someone else. One who runs the
 * contract may mean to send it the tokens afterwards, so the signer must be stored there as the one who pays.
 */
function payeeBeside({ slot }: SlotChange, { checked, call }: JudgedStep): string | undefined {
  const record = slot.parent?.value;
  if (!(record instanceof Map)) return undefined;
  const fields = [...(record as Map<string, string>)].filter(
    ([name, value]) =>
      typeof name === "string" && checked.port.addresses.isAddress(value) && checked.people.isPerson(value),
  );
  const isPayer = ([name, value]: [string, string]): boolean =>
    call.signers.includes(value) && says(name, "depositor") && meaningOf(name, "address") !== "admin";
  if (!fields.some(isPayer)) return undefined;
  return fields.find(([name, value]) => !call.signers.includes(value) && says(name, "recipient", "seller"))?.[1];
}

export const promisesAreFunded: StepRule = (step) => {
  const { checked, call, history, instead, afterwards } = step;
  if (call.flows.length > 0 || isInitializerName(call.function)) return undefined;
  const amounts = call.scalars.filter(isAmount).map(({ value }) => value);
  const raised = call.ownChanges.find(
    ({ before, after, delta }) =>
      before !== undefined && delta > 0n && (amounts.includes(delta) || amounts.includes(after as bigint)),
  );
  const payee = raised && payeeBeside(raised, step);
  if (!payee) return undefined;

  const candidates = new ExitArguments(checked, payee, call);
  const exits: ProbeCall[] = exitsOf(checked, history.calls).flatMap((exit) =>
    candidates.likely(exit).map((args) => ({ function: exit.name, args, sender: payee })),
  );
  const receiptFrom = (exit: ProbeCall): Flow | undefined =>
    checked.tryAs([payee], exit.function, exit.args)?.receipts.find(({ holder }) => holder === payee);
  if (exits.some((exit) => afterwards(() => receiptFrom(exit)))) return true;
  for (const exit of exits) {
    const due = instead(() => receiptFrom(exit));
    if (!due || afterwards(() => checked.try(exit).effects?.error?.contract) !== nameOf(due.token)) continue;
    return finding(
      `${call.function} raised ${call.placeOf(raised)} and took no tokens to cover it. ${callText(exit)} would have paid ${nameOf(payee)} ${amountText(due)}. It is now refused for want of funds, and ${nameOf(payee)} gets nothing.`,
      inTurn(takeStep(step), (script) => script.call(exit, { ending: "same_error" })),
    );
  }
  return true;
};
