// Which functions may be part of leaving, and what part a call that worked has played.
import type { FunctionForm } from "../../../contract/index.js";
import type { SlotChange } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import type { CheckedContract } from "./checked-contract.js";
import type { ExecutedCall } from "./executed-call.js";
import type { Guess } from "./leaving-guesses.js";

/** A "request" pays nothing yet, as joining a queue does. A deposit, a trade, a loan and an admin's call are "unrelated". */
export type CallRole = "payout" | "repayment" | "overpayment" | "request" | "unrelated" | "nothing";

export const isNamedAsExit = (name: string): boolean => says(name, "exit") && !says(name, "pays anyone");

/** Any function may be an exit, unless its name or its code shows that it is for something else. */
export function mayHelpToLeave({ name, isView, creates, verifies }: FunctionForm): boolean {
  if (isView || creates || verifies) return false;
  if (isNamedAsExit(name) || says(name, "repayment")) return true;
  return !says(
    name,
    "administration",
    "setter",
    "disruptive",
    "initializer",
    "initializer of a part",
    "token's own function",
    "pays anyone",
    "loan",
    "sends",
  );
}

/** Rewards go first and ways to give up go last, as each may forfeit what the one before would pay. */
export function turnOf({ name }: FunctionForm): number {
  if (says(name, "undoing") || says(name, "forfeit")) return 2;
  return says(name, "collects earnings") ? 0 : 1;
}

/** The changes to this person's records, and to numbered records that name nobody. */
export function changesFor(person: string, call: ExecutedCall, { records }: CheckedContract): SlotChange[] {
  return call.changes.filter((change) => {
    const holders = records.holdersOf(change);
    return holders.length > 0 ? holders.includes(person) : !records.isGlobal(change);
  });
}

export const isLowering = ({ before, delta }: SlotChange): boolean => typeof before === "bigint" && delta < 0n;

/** A contract may keep what is paid beyond a debt. Interest seldom doubles one. */
function isOverpaid({ payments }: ExecutedCall, own: readonly SlotChange[]): boolean {
  const lowered = own.filter(isLowering);
  return lowered.length > 0 && payments.some(({ change }) => lowered.every(({ delta }) => change < 2n * delta));
}

/** @param spendable The tokens that the person may hand in for a payout, as shares are. */
export function roleOf(
  call: ExecutedCall,
  { action, hasAmount }: Pick<Guess, "action" | "hasAmount">,
  member: CheckedContract,
  person: string,
  spendable: ReadonlySet<string>,
): CallRole {
  const others = call.signers.filter((signer) => signer !== person);
  if (others.length > 0) return others.some(member.people.isAdmin) ? "unrelated" : "nothing";
  if (call.payments.some(({ holder }) => holder !== person)) return "nothing";
  const name = call.function;
  const own = changesFor(person, call, member);
  const lowers = own.some(isLowering);
  const isNamed = isNamedAsExit(name);

  if (call.payments.some(({ token }) => !spendable.has(token))) {
    const mayRepay = says(name, "repayment") || ((isNamed || action !== undefined) && lowers);
    if (!mayRepay) return "unrelated";
    return own.length === 0 || isOverpaid(call, own) ? "overpayment" : "repayment";
  }
  if (call.payees.includes(person)) {
    // A loan pays too, but it is of an amount that the caller names, and it only adds to their record.
    const usesUp = lowers || (own.length > 0 && !hasAmount);
    const handsIn = call.payments.length > 0 && !says(name, "deposit");
    return isNamed || (usesUp && call.payments.length === 0) || handsIn ? "payout" : "unrelated";
  }
  const beginsExit = (isNamed || says(name, "notice of an exit")) && !says(name, "undoing", "burns");
  if (beginsExit && own.length > 0) return "request";
  if (call.payments.length > 0) return says(name, "repayment") ? "repayment" : "unrelated";
  return "nothing";
}
