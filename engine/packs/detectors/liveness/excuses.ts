// What, in the calls of a case, may rightly keep someone from leaving.
import { oldestFirst } from "../../../infer/state/index.js";
import { LIKENESS, likenessOf } from "../../../infer/words/likeness.js";
import { says } from "../../../infer/words/says.js";
import { isAmount, scalarsOf, withBaseAddresses } from "../../arguments.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { actsAsUser } from "../model/history.js";
import type { JudgedStep } from "../model/judged-step.js";
import { receiptTokensOf } from "../model/leaving-holdings.js";
import { changesFor, isLowering, isNamedAsExit } from "../model/leaving-roles.js";

export const isAdminsCall = (call: ExecutedCall, { checked, history }: JudgedStep): boolean =>
  call.signers.some((signer) => history.trusted.has(signer)) && !actsAsUser(call, checked);

/** Whether it lent the set's money, put it to work elsewhere, or let an admin take it. It may come back later. */
export function takesCashAway(call: ExecutedCall, step: JudgedStep): boolean {
  const { checked } = step;
  const shares = receiptTokensOf(checked);
  const paysOut = call.flows.some(
    ({ holder, token, change }) => change < 0n && checked.members.has(holder) && !shares.has(token),
  );
  if (!paysOut) return false;
  if (call.receipts.length === 0 || isAdminsCall(call, step) || says(call.function, "loan")) return true;
  if (isNamedAsExit(call.function) || !call.scalars.some(isAmount)) return false;
  return [...call.signers, ...call.payees].some((person) => {
    const own = changesFor(person, call, checked);
    return own.some(({ delta }) => delta > 0n) && !own.some(isLowering);
  });
}

/**
 * Whether a contract was set up with this token, and an admin has also listed it there under another name. Rewards that
 * are paid in the staked token come out of the stakes, which is the admin's choice.
 */
export function hasTwoRoles(token: string, contract: string, { checked }: JudgedStep): boolean {
  const { records, people, port } = checked;
  const settings = records.initialSlotsOf(contract).filter((slot) => slot.value === token && !slot.isNumbered);
  return oldestFirst(port.stage.lastAccepted).some(({ call, args }) => {
    const isListing = call.contract === contract && !says(call.function, "initializer", "initializer of a part");
    if (!isListing || !call.auth.some(({ signer }) => people.isAdmin(signer))) return false;
    const scalars = scalarsOf(withBaseAddresses(args, port.addresses));
    const isOtherRole = (name: string): boolean => settings.some((slot) => likenessOf(slot.name, name) < LIKENESS.same);
    return !scalars.some(isAmount) && scalars.some(({ name, value }) => value === token && isOtherRole(name));
  });
}

/** An admin's number may be a wild one. An admin who pays in, as to fund rewards, has chosen no setting. */
export const isTuning = (call: ExecutedCall, step: JudgedStep): boolean =>
  isAdminsCall(call, step) &&
  call.payments.length === 0 &&
  !says(call.function, "token's own function") &&
  call.scalars.some(({ value }) => typeof value === "bigint" || typeof value === "number");
