// Entering at one contract and leaving at another, in the same ledger, should never make money.
import { nameOf } from "../../../core/index.js";
import { type Flow, netted } from "../../../infer/tokens/index.js";
import { callText, withAddressReplaced } from "../../arguments.js";
import { balanceChange } from "../exploits/parts.js";
import type { ExploitPlan } from "../exploits/script.js";
import { type Diagnosis, type StepRule, worstOf } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { CheckedContract, ProbeCall } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { cashOut } from "../model/exits.js";
import type { JudgedStep } from "../model/judged-step.js";
import { isNamedAsExit } from "../model/leaving-roles.js";

/** Of one function in one case. */
const MOST_JUDGED_CALLS = 2;

interface Trip {
  readonly funder: string;
  readonly newcomer: string;
  /** The entry, and then each exit that paid. */
  readonly calls: readonly ProbeCall[];
  /** Empty unless the newcomer gained some token, lost none, and changed nobody else's record. */
  readonly gains: readonly Flow[];
}

/** The others that may honour the entry: those that it called, and those that know a contract which it wrote to. */
function counterpartsOf({ checked, call }: JudgedStep): CheckedContract[] {
  const { reached, writes } = call.effects;
  const written = writes
    .map(({ contract }) => contract)
    .filter((it) => call.payments.every(({ token }) => token !== it));
  const knowsOne = ({ address }: CheckedContract): boolean =>
    checked.records.initialSlotsOf(address).some(({ value }) => written.includes(value as string));
  return [...checked.members.values()].filter(
    (member) => member !== checked && (reached.includes(member.address) || knowsOne(member)),
  );
}

/** To buy at one market and sell at another is arbitrage, and no fault of either. Shares are minted and burned. */
const isTrade = (
  { flows, receipts, payments }: ExecutedCall,
  { members }: CheckedContract,
  isEntry: boolean,
): boolean =>
  (isEntry ? receipts : payments).some(({ token, change }) =>
    flows.some((flow) => flow.token === token && members.has(flow.holder) && flow.change * change < 0n),
  );

/** Within a probe. */
function trip({ checked, call }: JudgedStep, other: CheckedContract, funder: string, newcomer: string): Trip {
  const { people, records } = checked;
  checked.handOverFunds(
    funder,
    newcomer,
    call.payments.map(({ token }) => token),
  );
  const entry = checked.tryAs([newcomer], call.function, withAddressReplaced(call.args, people.all, newcomer));
  const exits = other.functions.filter(({ name, isView }) => !isView && isNamedAsExit(name));
  const left = entry ? cashOut(other, newcomer, entry, exits) : [];
  if (!entry || left.length === 0) return { funder, newcomer, calls: [], gains: [] };

  const made = [entry, ...left];
  const net = netted(made.flatMap(({ flows }) => flows)).filter(({ holder }) => holder === newcomer);
  const touchesOthers = made
    .flatMap(({ changes }) => changes)
    .some((change) => !records.isGlobal(change) && records.holdersOf(change).some((it) => people.all.includes(it)));
  const isExcused = touchesOthers || made.some((it) => it.isPaidByMock || isTrade(it, checked, it === entry));
  const calls = made.map(({ effects, args }) => ({
    contract: effects.contract,
    function: effects.function,
    args,
    sender: newcomer,
  }));
  return { funder, newcomer, calls, gains: isExcused || net.some(({ change }) => change < 0n) ? [] : net };
}

const tripsGain =
  ({ checked, call }: JudgedStep, trips: readonly Trip[], token: string): ExploitPlan =>
  (script) => {
    const tokens = call.payments.map((payment) => payment.token);
    for (const { funder, newcomer, calls } of trips) {
      script.fund({ from: funder, tokens, spender: checked.address }, newcomer);
      const change = balanceChange(script, checked, [{ token, holder: newcomer }], () => {
        for (const made of calls) script.call(made, { signers: [newcomer] });
      });
      script.compare(`${nameOf(newcomer)} leaves with more ${nameOf(token)}`, change, ">", 0n);
    }
  };

function judgeTrips(step: JudgedStep, other: CheckedContract, payer: string): Diagnosis | true | undefined {
  const { checked, call, history, instead } = step;
  const { first, second } = instead(() => {
    const made = trip(step, other, payer, checked.people.newcomer(0));
    // A single gain may be a prize or leftover dust. A gain that repeats drains the contract.
    const again = made.gains.length > 0 ? trip(step, other, made.newcomer, checked.people.newcomer(1)) : undefined;
    return { first: made, second: again };
  });
  if (first.calls.length === 0) return undefined;
  if (!second || second.gains.length === 0) return true;
  // What is paid without the entry too is a gift, and no round trip.
  const isGift = (exit: ProbeCall): boolean =>
    instead(() => {
      for (const { token } of call.payments) checked.transferAll(payer, other.address, token);
      return checked.try(exit, ({ receipts }) => receipts.length > 0).kept !== undefined;
    });
  if (first.calls.slice(1).every(isGift)) return true;

  const texts = first.calls.map((made) => `${nameOf(checked.calleeOf(made).address)}.${callText(made)}`);
  return {
    // An admin may have given the two contracts rates that are at odds.
    isCertain: !history.wasReconfigured,
    message: `A newcomer who calls ${texts.join(", then ")}, all in one ledger, gains ${first.gains.map(amountText).join(" and ")}. A second newcomer then does the same.`,
    plans: first.gains.map(({ token }) => tripsGain(step, [first, second], token)),
  };
}

export const tripsAcrossContractsMakeNothing: StepRule = (step) => {
  const { checked, call, history } = step;
  const payer = call.payments[0]?.holder;
  if (payer === undefined || checked.members.size === 1 || isTrade(call, checked, true)) return undefined;
  if (history.calls.filter((earlier) => earlier.function === call.function).length >= MOST_JUDGED_CALLS)
    return undefined;
  if (!step.isDue("trip across contracts")) return undefined;
  return worstOf(counterpartsOf(step).map((other) => judgeTrips(step, other, payer)));
};
