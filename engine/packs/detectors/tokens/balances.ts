// A token's balances should change as its standard says, and its supply with them.
import { nameOf, sum } from "../../../core/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import { isAmount } from "../../arguments.js";
import { takeStep } from "../exploits/parts.js";
import type { Suspicion } from "../exploits/script.js";
import { movesBalances, overdraws, partsFromSupply, unsigned } from "../exploits/tokens.js";
import { finding, type RuleResult, type StepRule, warning, worstOf } from "../framework/detector.js";
import type { JudgedStep } from "../model/judged-step.js";
import { expectedChange, hasItems, operationOf, type TokenOperation } from "./operation.js";

export interface BalanceChange {
  readonly holder: string;
  readonly before: bigint;
  readonly after: bigint;
}

const balancesByCall = new WeakMap<JudgedStep["call"], readonly BalanceChange[]>();

/** Of everyone who can have been given any, whether it changed or not. Several rules ask, and they are read once. */
export function balancesIn(step: JudgedStep): readonly BalanceChange[] {
  const balances = balancesByCall.get(step.call) ?? readBalances(step);
  balancesByCall.set(step.call, balances);
  return balances;
}

function readBalances({ checked, call, history, before }: JudgedStep): BalanceChange[] {
  const { address, people, records, port } = checked;
  const stored = records
    .initialSlotsOf(address)
    .map(({ value }) => value)
    .filter(port.addresses.isAddress);
  const named = [...history.calls, call].flatMap(({ addresses }) => addresses);
  const holders = [...new Set([...people.all, address, ...stored, ...named])];
  const read = (): bigint[] => holders.map((holder) => checked.asToken.balanceOf(holder));
  const earlier = before(read);
  const later = read();
  return holders.map((holder, at) => ({ holder, before: earlier[at] ?? 0n, after: later[at] ?? 0n }));
}

const changeText = ({ holder, before, after }: BalanceChange): string =>
  `${nameOf(holder)}'s balance went from ${before} to ${after}`;

function judgeMint(amounts: readonly bigint[], changed: readonly BalanceChange[], step: JudgedStep): RuleResult {
  const { checked, call, isPrivileged } = step;
  const gained = changed.find(({ before, after }) => after > before && amounts.includes(after - before));
  if (!gained || isPrivileged || checked.people.admins.length === 0) return undefined;
  const isPaidFor =
    call.flows.length > 0 || (call.effects.attached ?? 0n) > 0n || call.changes.some(({ delta }) => delta < 0n);
  if (isPaidFor) return undefined;
  return {
    message: `Anyone can mint: ${changeText(gained)}, with no payment and no admin's signature.`,
    // It may have used up a record that cannot be seen.
    isCertain: checked.port.lacks("storage", checked.contract) === undefined,
    plans: [movesBalances(step, [gained.holder], ">", 0n, unsigned(step))],
  };
}

/** Holds each balance against what the operation should have made it. */
function judgeBalances(operation: TokenOperation, balances: readonly BalanceChange[], step: JudgedStep): RuleResult {
  const name = step.call.function;
  const { from, amount, item } = operation;
  const expected = ({ holder, before }: BalanceChange): bigint => before + expectedChange(operation, holder);
  const wrong = balances.filter((balance) => balance.after !== expected(balance));
  if (wrong.length === 0) return true;
  const faults = wrong.map((balance) => `${changeText(balance)}, and not to ${expected(balance)}`);
  const message = `${name} of ${item === undefined ? amount : `token ${item}`}: ${faults.join("; ")}.`;
  const plans = wrong.map(({ holder }) => movesBalances(step, [holder], "!=", expectedChange(operation, holder)));
  if (item !== undefined) return finding(message, ...plans);
  // A fee on transfers loses tokens, and a rebasing token rounds by a unit either way.
  const surplus = sum(balances, (balance) => balance.after - expected(balance));
  const robbed = wrong.find(({ holder, before, after }) => holder !== from && after < before - 1n);
  if (robbed) return finding(message, movesBalances(step, [robbed.holder], "<", -1n));
  if (surplus > 1n && !says(name, "token's mint")) {
    const holders = wrong.map(({ holder }) => holder);
    const due = sum(holders, (holder) => expectedChange(operation, holder));
    return finding(message, movesBalances(step, holders, ">", due + 1n), ...plans);
  }
  return surplus === 1n || surplus === -1n ? true : warning(message, ...plans);
}

export const balancesFollowTheModel: StepRule = (step) => {
  const { checked, call, isPrivileged } = step;
  const name = call.function;
  const balances = balancesIn(step);
  const changed = balances.filter(({ before, after }) => before !== after);
  const overdrawn = changed.find(({ before, after }) => after < 0n && after < before);
  if (overdrawn)
    return finding(`${name} left a negative balance: ${changeText(overdrawn)}.`, overdraws(step, overdrawn.holder));

  const operation = operationOf(call, checked);
  if (says(name, "token's mint")) {
    const amounts = operation ? [operation.amount] : call.scalars.filter(isAmount).map(({ value }) => value);
    const result = judgeMint(amounts, changed, step);
    if (result) return result;
  }
  if (!operation) {
    if (!says(name, "token's transfer")) return true;
    const { fungible, nonFungible } = checked.port.tokenStandards;
    return warning(
      `${name} has the parameters of neither ${fungible} nor ${nonFungible}, so what it moves cannot be judged.`,
    );
  }

  const { isApproval, from, spender, amount } = operation;
  if (amount < 0n && (changed.length > 0 || isApproval)) {
    const effects = changed.map((balance) => `, and ${changeText(balance)}`).join("");
    return {
      isCertain: changed.length > 0,
      message: `${name} accepted the negative amount ${amount}${effects}.`,
      plans: [takeStep(step)],
    };
  }
  const mustSign = isApproval ? from : (spender ?? from);
  if (mustSign !== undefined && amount >= 0n && !call.signers.includes(mustSign) && !isPrivileged)
    return finding(`${name} did not need the signature of ${nameOf(mustSign)}.`, unsigned(step, mustSign));
  return judgeBalances(operation, balances, step);
};

export function balanceSuspicions(step: JudgedStep): Suspicion[] {
  const { checked, call } = step;
  const operation = operationOf(call, checked);
  const holders = [...new Set(call.addresses)];
  return holders.map((holder) =>
    operation
      ? {
          claim: `${call.function} changes ${nameOf(holder)}'s balance by the wrong amount.`,
          plan: movesBalances(step, [holder], "!=", expectedChange(operation, holder)),
        }
      : { claim: `${call.function} leaves ${nameOf(holder)} a negative balance.`, plan: overdraws(step, holder) },
  );
}

const supplyViewsOf = ({ checked }: JudgedStep): string[] =>
  checked.functions
    .filter(
      ({ name, isView, inputs }) =>
        isView && inputs.length === 0 && says(name, "supply") && !says(name, "bound on supply"),
    )
    .map(({ name }) => name);

export function supplySuspicions(step: JudgedStep): Suspicion[] {
  const holders = balancesIn(step).map(({ holder }) => holder);
  return supplyViewsOf(step).flatMap((view) => [
    { claim: `The balances add up to more than ${view}.`, plan: partsFromSupply(step, view, holders, ">", 0n) },
    { claim: `The balances add up to less than ${view}.`, plan: partsFromSupply(step, view, holders, "<", 0n) },
  ]);
}

/** A view that is named like a supply counts as the supply only while it has been seen to equal the balances. */
export const supplyFollowsBalances: StepRule = (step) => {
  const { checked, call, before } = step;
  const views = supplyViewsOf(step);
  if (views.length === 0) return undefined;
  const balances = balancesIn(step);
  const heldBefore = sum(balances, (balance) => balance.before);
  const held = sum(balances, (balance) => balance.after);
  const rounding = hasItems(checked) ? 0n : 1n;

  const results = views.map((name): RuleResult => {
    const read = (): bigint | undefined => {
      const { value } = checked.read(name);
      return isWhole(value) ? BigInt(value) : undefined;
    };
    const hasUsualName = says(name, "token's supply");
    const supply = read();
    if (before(read) !== heldBefore || supply === undefined || (heldBefore === 0n && !hasUsualName)) return undefined;
    // Any function but a burn may lock tokens away, or hand them to an address that no step has named.
    const isWrong = held > supply + rounding || (held < supply - rounding && says(call.function, "burns"));
    if (!isWrong) return true;
    const message = `After ${call.function} the balances add up to ${held}, and ${name} is ${supply}. Before it both were ${heldBefore}.`;
    const holders = balances.map(({ holder }) => holder);
    const plan =
      held > supply
        ? partsFromSupply(step, name, holders, ">", rounding)
        : partsFromSupply(step, name, holders, "<", -rounding);
    return { message, isCertain: hasUsualName || views.length === 1, plans: [plan] };
  });
  return worstOf(results);
};
