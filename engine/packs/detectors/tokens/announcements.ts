// The event that a standard asks of a call, and whether the call emitted it.
import type { Effects } from "../../../contract/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import { isAmount, scalarsOf } from "../../arguments.js";
import type { JudgedStep } from "../model/judged-step.js";
import { vaultCallOf } from "../standards/vault-call.js";
import { balancesIn } from "./balances.js";
import { expectedChange, hasItems, operationOf, operatorGrantOf, type TokenOperation } from "./operation.js";

export interface Announcement {
  readonly name: string;
  /** In order. An event may have others too, as an older token's mint has its admin first. */
  readonly parties: readonly string[];
  readonly numbers: readonly bigint[];
}

/** The scalars of each event of the called contract's that has this name among its topics, whatever its layout. */
export function eventsNamed(name: string, { contract, events }: Effects): unknown[][] {
  const isName = (topic: unknown): boolean => typeof topic === "string" && topic.toLowerCase().includes(name);
  return events
    .filter((event) => event.contract === contract && event.topics.some(isName))
    .map(({ topics, data }) => scalarsOf({ topics, data }).map(({ value }) => value));
}

export function isAnnounced({ name, parties, numbers }: Announcement, effects: Effects): boolean {
  return eventsNamed(name, effects).some((scalars) => {
    const partiesMet = scalars.reduce<number>((met, scalar) => (scalar === parties[met] ? met + 1 : met), 0);
    const given = scalars.filter(isWhole).map(BigInt);
    return partiesMet >= parties.length && numbers.every((number) => given.includes(number));
  });
}

function approvalAnnouncement({ from, spender, amount, item, lastLedger }: TokenOperation): Announcement {
  // SEP-50 names the approver in one place and the owner in another, and gives two layouts.
  const parties = (item === undefined ? [from, spender] : [spender]).filter((party) => party !== undefined);
  // Where an approval is withdrawn, its ledger means nothing.
  const until = lastLedger && amount > 0n ? [BigInt(lastLedger)] : [];
  return { name: "approve", parties, numbers: [item ?? amount, ...until] };
}

function movementAnnouncement(operation: TokenOperation, step: JudgedStep): Announcement | undefined {
  const { from, to, amount, item } = operation;
  // SEP-50 has no event for a burn.
  if (amount <= 0n || from === to || (item !== undefined && to === undefined)) return undefined;
  // A token that takes a fee, or rebases, may fairly announce another amount.
  const isPlain = balancesIn(step).every((it) => it.after - it.before === expectedChange(operation, it.holder));
  const name = from === undefined ? "mint" : to === undefined ? "burn" : "transfer";
  const parties = [from, to].filter((party) => party !== undefined);
  return isPlain ? { name, parties, numbers: [item ?? amount] } : undefined;
}

/** The standards leave the parameters of a mint and a clawback to each contract, so this goes by the one balance that moved. */
function supplyAnnouncement(step: JudgedStep): Announcement | undefined {
  const { checked, call } = step;
  const isMint = says(call.function, "mints");
  if (!isMint && !says(call.function, "token's clawback")) return undefined;
  const [only, ...others] = balancesIn(step).filter(({ before, after }) => before !== after);
  if (!only || others.length > 0) return undefined;
  const amount = isMint ? only.after - only.before : only.before - only.after;
  const name = isMint ? "mint" : "clawback";
  if (hasItems(checked)) return amount === 1n ? { name, parties: [only.holder], numbers: [] } : undefined;
  const isNamed = amount > 0n && call.scalars.some((scalar) => isAmount(scalar) && scalar.value === amount);
  return isNamed ? { name, parties: [only.holder], numbers: [amount] } : undefined;
}

/** Undefined for a call that needs no event, or whose event cannot be foretold. */
export function announcementOf(step: JudgedStep): Announcement | undefined {
  const { checked, call } = step;
  const vaultCall = vaultCallOf(call, checked);
  if (vaultCall) {
    const { isEntry, receiver, source, amount } = vaultCall;
    const parties = isEntry ? [source, receiver] : [receiver, source];
    return amount > 0n ? { name: isEntry ? "deposit" : "withdraw", parties, numbers: [amount] } : undefined;
  }
  const grant = operatorGrantOf(call, checked);
  if (grant)
    return { name: "approve_for_all", parties: [grant.owner, grant.operator], numbers: [BigInt(grant.lastLedger)] };
  const operation = operationOf(call, checked);
  if (!operation) return supplyAnnouncement(step);
  return operation.isApproval ? approvalAnnouncement(operation) : movementAnnouncement(operation, step);
}
