// What the standards say of who owns a non-fungible token, and of who may move it.
import { nameOf } from "../../../core/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import { scalarsOf } from "../../arguments.js";
import { inTurn, takeStep } from "../exploits/parts.js";
import { movesBalances, unsigned } from "../exploits/tokens.js";
import { type Diagnosis, finding, type StepRule } from "../framework/detector.js";
import { hasItems, operationOf } from "./operation.js";

/** Asking who owns an item that does not exist is refused, which gives undefined. */
const ownerText = (owner: unknown): string => (typeof owner === "string" ? nameOf(owner) : "nobody");

export const itemsChangeHands: StepRule = (step) => {
  const { checked, call, before, isPrivileged } = step;
  const token = checked.asToken;
  const { item, from, to, isApproval } = operationOf(call, checked) ?? {};
  if (item === undefined || from === undefined || isApproval || !token.functions.ownerOf) return undefined;
  const earlier = before(() => token.read("ownerOf", item));
  const later = token.read("ownerOf", item);
  const taken = `${call.function} took token ${item} from ${nameOf(from)}`;
  if (earlier !== from)
    return {
      isCertain: !isPrivileged,
      message: `${taken}, and ${ownerText(earlier)} owned it.`,
      plans: [takeStep(step)],
    };
  // A burnt token may be left with an address that nobody controls.
  const hasArrived = to === undefined ? later !== from : later === to;
  const plan = inTurn(takeStep(step), (script) =>
    script.same(`${ownerText(later)} owns it`, () => token.read("ownerOf", item)),
  );
  return hasArrived || finding(`${taken}, and left it with ${ownerText(later)}.`, plan);
};

/** For the functions that the standard leaves to each contract, such as a mint, which may overwrite an item's owner. */
export const balancesCountItems: StepRule = (step) => {
  const { checked, call, before } = step;
  const token = checked.asToken;
  if (!token.functions.ownerOf || !hasItems(checked) || operationOf(call, checked)) return undefined;
  const { args, returned, events } = call.effects;
  const numbers = scalarsOf({ args, returned, events: events.map(({ data }) => data) }).map(({ value }) => value);
  const { isAddress } = checked.port.addresses;
  for (const item of new Set(numbers.filter(isWhole).map(BigInt))) {
    const earlier = before(() => token.read("ownerOf", item));
    const later = token.read("ownerOf", item);
    if (earlier === later) continue;
    const uncounted = [earlier, later]
      .filter(isAddress)
      .find((holder) => token.balanceOf(holder) === before(() => token.balanceOf(holder)));
    if (uncounted === undefined) continue;
    return {
      // Any other function may have exchanged the item for another.
      isCertain: says(call.function, "mints", "burns"),
      message: `${call.function} moved token ${item} from ${ownerText(earlier)} to ${ownerText(later)}, and ${nameOf(uncounted)}'s balance is still ${token.balanceOf(uncounted)}.`,
      plans: [movesBalances(step, [uncounted], "==", 0n)],
    };
  }
  return true;
};

export const itemsNeedApproval: StepRule = (step) => {
  const { checked, call, before, isPrivileged } = step;
  const token = checked.asToken;
  const { item, from, spender, isApproval } = operationOf(call, checked) ?? {};
  if (item === undefined || from === undefined || spender === undefined || !token.functions.ownerOf) return undefined;
  const owner = before(() => token.read("ownerOf", item));
  const actsForOwner = (address: string): boolean =>
    address === owner ||
    (typeof owner === "string" && before(() => token.read("isApprovedForAll", owner, address)) === true);
  const unapproved = (address: string): Diagnosis => ({
    isCertain: !isPrivileged,
    message: `${nameOf(address)} could ${call.function} token ${item}, which ${ownerText(owner)} owned, with no approval.`,
    plans: [unsigned(step, typeof owner === "string" ? owner : undefined)],
  });
  if (isApproval) {
    if (!call.signers.includes(from) && !isPrivileged)
      return finding(`${call.function} did not need the signature of ${nameOf(from)}.`, unsigned(step, from));
    return actsForOwner(from) || unapproved(from);
  }
  if (!token.functions.approvedFor) return undefined;
  return actsForOwner(spender) || before(() => token.read("approvedFor", item)) === spender || unapproved(spender);
};
