// What SEP-50 says of who owns a non-fungible token, and of who may move it.
import { attempt, nameOf } from "../../../chains/soroban/index.js";
import { finding, type Rule } from "../observing/pack.js";
import { callInOrder, type Subject } from "../observing/subject.js";
import { hasFunction, operationOf } from "./model.js";

/** Undefined if the call is refused, as `owner_of` is for a token that does not exist. */
const read = ({ contract }: Subject, name: string, ...values: readonly unknown[]): unknown =>
  attempt(() => callInOrder(contract, name, ...values)).value;

const ownerText = (owner: unknown): string => (typeof owner === "string" ? nameOf(owner) : "nobody");

export const itemsChangeHands: Rule = (situation) => {
  const { subject, move, before, isPrivileged } = situation;
  const { item, from, to, lastLedger } = operationOf(move, situation) ?? {};
  if (item === undefined || from === undefined || lastLedger !== undefined) return undefined;
  if (!hasFunction(subject, "owner_of")) return undefined;
  const earlier = before(() => read(subject, "owner_of", item));
  const later = read(subject, "owner_of", item);
  const taken = `${move.function} took token ${item} from ${nameOf(from)}`;
  if (earlier !== from) return { isCertain: !isPrivileged, message: `${taken}, and ${ownerText(earlier)} owned it.` };
  // A burnt token may be left with an address that nobody controls.
  const hasArrived = to === undefined ? later !== from : later === to;
  return hasArrived || finding(`${taken}, and left it with ${ownerText(later)}.`);
};

export const itemsNeedApproval: Rule = (situation) => {
  const { subject, move, before, isPrivileged } = situation;
  const { item, from, spender, lastLedger } = operationOf(move, situation) ?? {};
  if (item === undefined || from === undefined || spender === undefined) return undefined;
  if (!hasFunction(subject, "owner_of")) return undefined;
  const owner = before(() => read(subject, "owner_of", item));
  const actsForOwner = (address: string): boolean =>
    address === owner ||
    (typeof owner === "string" && before(() => read(subject, "is_approved_for_all", owner, address)) === true);
  const unapproved = (address: string): ReturnType<Rule> => ({
    isCertain: !isPrivileged,
    message: `${nameOf(address)} could ${move.function} token ${item}, which ${ownerText(owner)} owned, with no approval.`,
  });
  if (lastLedger !== undefined) {
    if (!move.signers.includes(from) && !isPrivileged)
      return finding(`${move.function} did not need the signature of ${nameOf(from)}.`);
    return actsForOwner(from) || unapproved(from);
  }
  if (!hasFunction(subject, "get_approved")) return undefined;
  return actsForOwner(spender) || before(() => read(subject, "get_approved", item)) === spender || unapproved(spender);
};
