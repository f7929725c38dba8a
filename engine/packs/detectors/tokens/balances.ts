import { attempt, isStrkey, nameOf, sum } from "../../../chains/soroban/index.js";
import { finding, type Rule, warning } from "../observing/pack.js";
import type { Situation } from "../observing/situation.js";
import { callInOrder } from "../observing/subject.js";
import { addressesIn, isAmount, isWhole } from "../observing/values.js";
import { expectedChange, isNonFungible, operationOf } from "./model.js";
import { says } from "../../../infer/words/says.js";

const SUPPLY = /^(get_)?(total_?)?supply$/;
/** One of these counts as the supply only while it has been seen to equal the balances. */

interface Holding {
  readonly holder: string;
  readonly before: bigint;
  readonly after: bigint;
}

/** Everyone who can have been given any. */
function holdingsIn({ subject, move, past, before }: Situation): Holding[] {
  const stored = [...subject.settings.values()].filter(isStrkey);
  const holders = [
    ...new Set([
      ...subject.people,
      subject.address,
      ...stored,
      ...[...past.moves, move].flatMap(({ args }) => addressesIn(args)),
    ]),
  ];
  const read = (): bigint[] => holders.map((holder) => subject.balanceOf(subject.address, holder));
  const earlier = before(read);
  const later = read();
  return holders.map((holder, at) => ({ holder, before: earlier[at] ?? 0n, after: later[at] ?? 0n }));
}

const changeText = ({ holder, before, after }: Holding): string =>
  `${nameOf(holder)}'s balance went from ${before} to ${after}`;

export const balancesFollowTheModel: Rule = (situation) => {
  const { subject, move, isPrivileged } = situation;
  const holdings = holdingsIn(situation);
  const operation = operationOf(move, situation);
  const name = move.function;
  const changed = holdings.filter(({ before, after }) => before !== after);
  const overdrawn = changed.find(({ after }) => after < 0n);
  if (overdrawn) return finding(`${name} left a negative balance: ${changeText(overdrawn)}.`);
  const amounts = operation ? [operation.amount] : move.scalars.filter(isAmount).map(({ value }) => value);
  const gained = changed.find(({ before, after }) => after > before && amounts.includes(after - before));
  const isFree =
    move.payments.length === 0 && move.edits.every(({ change }) => change >= 0n) && move.flows.length === 0;
  if (name === "mint" && gained && isFree && !isPrivileged && subject.admins.length > 0)
    return finding(`Anyone can mint: ${changeText(gained)}, with no payment and no admin's signature.`);
  if (!operation && name === "transfer")
    return warning("transfer has the parameters of neither SEP-41 nor SEP-50, so what it moves cannot be judged.");
  if (!operation) return true;

  const { from, spender, amount, item, lastLedger } = operation;
  if (amount < 0n && (changed.length > 0 || lastLedger !== undefined))
    return {
      isCertain: changed.length > 0,
      message: `${name} accepted the negative amount ${amount}${changed.map((it) => `, and ${changeText(it)}`).join("")}.`,
    };
  const needed = lastLedger === undefined ? (spender ?? from) : from;
  if (needed !== undefined && amount > 0n && !move.signers.includes(needed) && !isPrivileged)
    return finding(`${name} did not need the signature of ${nameOf(needed)}.`);
  const wrong = holdings.filter((it) => it.after - it.before !== expectedChange(operation, it.holder));
  if (wrong.length === 0) return true;
  const message = `${name} of ${item === undefined ? amount : `token ${item}`}: ${wrong.map((it) => `${changeText(it)}, and not to ${it.before + expectedChange(operation, it.holder)}`).join("; ")}.`;
  if (item !== undefined) return finding(message);
  // A fee on transfers loses tokens, and a rebasing token rounds by a unit either way.
  const surplus = sum(holdings, (it) => it.after - it.before - expectedChange(operation, it.holder));
  const isRobbed = wrong.some((it) => it.holder !== from && it.after < it.before - 1n);
  return (surplus > 1n && name !== "mint") || isRobbed
    ? finding(message)
    : surplus === 1n || surplus === -1n
      ? true
      : warning(message);
};

export const supplyFollowsBalances: Rule = (situation) => {
  const { subject, move, before } = situation;
  const views = subject.functions.filter(
    (it) => it.isView && it.inputs.length === 0 && says(it.name, "supply") && !says(it.name, "bound on supply"),
  );
  const holdings = views.length > 0 ? holdingsIn(situation) : [];
  const heldBefore = sum(holdings, (it) => it.before);
  const held = sum(holdings, (it) => it.after);
  const rounding = isNonFungible(subject) ? 0n : 1n;
  const results = views.map(({ name }) => {
    const read = (): bigint | undefined => {
      const { value } = attempt(() => callInOrder(subject.contract, name));
      return isWhole(value) ? BigInt(value) : undefined;
    };
    const earlier = before(read);
    const supply = read();
    if (earlier !== heldBefore || supply === undefined || (heldBefore === 0n && !SUPPLY.test(name))) return undefined;
    const message = `After ${move.function} the balances add up to ${held}, and ${name} is ${supply}. Before it both were ${heldBefore}.`;
    // Another function may lock tokens away, or hand them to an address that no step has named.
    const isWrong = held > supply + rounding || (held < supply - rounding && move.function.startsWith("burn"));
    return isWrong ? { message, isCertain: SUPPLY.test(name) || views.length === 1 } : true;
  });
  return results.find((it) => typeof it === "object") ?? results.find(Boolean);
};
