// The step's call with one hostile change, which should never get its caller more for the same.
import { nameOf, spell } from "../../../core/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { type Flow, netted } from "../../../infer/tokens/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { type CallArguments, type ScalarArgument } from "../../arguments.js";
import { attackersIn, balanceChange, stepCall } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import { finding, type StepRule } from "../framework/detector.js";
import { absolute, amountText } from "../model/amounts.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";

/** All of a fee in basis points, and a little of one in percent. */
const NEGATIVE_RATES = [-10_000n, -10n];

/** What a call did for those who made it. */
interface Bargain {
  readonly flows: readonly Flow[];
  /** Each change to someone's own record. */
  readonly records: readonly string[];
}

function bargainIn(made: ExecutedCall, step: JudgedStep): Bargain {
  const parties = attackersIn(step);
  const changes = [...made.changes, ...made.uncheckedChanges].filter((it) => !step.checked.records.isGlobal(it));
  // A numbered record that names nobody and was there already is a pool's, and changes with what it pays.
  const owned = changes.filter((it) => it.before === undefined || step.checked.records.holdersOf(it).length > 0);
  return {
    flows: made.flows.filter(({ holder }) => parties.includes(holder)),
    records: owned.map(({ write, slot, after }) => `${write.contract}${slot.path} ${spell(after)}`),
  };
}

function bargainWith(step: JudgedStep, args: CallArguments): Bargain | undefined {
  const { checked, call, instead } = step;
  if (!checked.port.fits({ contract: checked.contract, function: call.function, args })) return undefined;
  return instead(() => {
    const made = checked.tryAs(call.signers, call.function, args);
    return made && bargainIn(made, step);
  });
}

/** What one bargain gives beyond another, if it costs no more in any token or record. */
function extraIn(better: Bargain, plain: Bargain): Flow | undefined {
  const extra = netted([...better.flows, ...plain.flows.map((flow) => ({ ...flow, change: -flow.change }))]);
  const isFree = extra.every(({ change }) => change > 0n) && better.records.join() === plain.records.join();
  return isFree ? extra[0] : undefined;
}

/** The call with these arguments gets a holder more of a token than so much. */
const getsMore =
  (step: JudgedStep, args: CallArguments, holding: Flow, plain: Bargain): ExploitPlan =>
  (script) => {
    const { holder, token } = holding;
    const due = plain.flows.find((flow) => flow.holder === holder && flow.token === token)?.change ?? 0n;
    const call: ExploitPlan = () => script.call({ ...stepCall(step), args }, { signers: attackersIn(step) });
    const change = balanceChange(script, step.checked, [holding], call);
    script.compare(`${nameOf(holder)} gets more ${nameOf(token)} than is due`, change, ">", due);
  };

/** The numbers that may be a fee or a rate: none is the sum that moved, a bound, a moment or an id. */
function ratesIn({ call }: JudgedStep): ScalarArgument[] {
  const moved = [...call.flows.map(({ change }) => change), ...call.changes.map(({ delta }) => delta)].map(absolute);
  return call.scalars.filter(({ name, value }) => {
    const meaning = meaningOf(name, "number") ?? "amount";
    if (!isWhole(value) || (meaning !== "rate" && meaning !== "amount")) return false;
    return meaning === "rate" || !moved.includes(BigInt(value));
  });
}

const isUsersDeal = ({ call, isPrivileged }: JudgedStep): boolean =>
  !isPrivileged && call.receipts.length + call.payments.length > 0;

export const negativeFeesPayNothing: StepRule = (step) => {
  const rates = isUsersDeal(step) ? ratesIn(step).filter(({ name }) => step.isDue(`negative ${name}`)) : [];
  for (const { name, changedTo } of rates) {
    for (const negative of NEGATIVE_RATES) {
      const better = bargainWith(step, changedTo(negative));
      const plain = better && bargainWith(step, changedTo(0n));
      const extra = better && plain && extraIn(better, plain);
      if (!extra) continue;
      return finding(
        `${step.call.function} accepts ${negative} for \`${name}\`, which leaves ${nameOf(extra.holder)} with ${amountText(extra)} more than 0 does, at no more cost.`,
        getsMore(step, changedTo(negative), extra, plain),
      );
    }
  }
  return rates.length > 0 ? true : undefined;
};

/** The arguments with the items of one list given twice, for each list among them or in their structs. */
function withListsDoubled(args: CallArguments): { readonly name: string; readonly args: CallArguments }[] {
  return Object.entries(args).flatMap(([name, value]) => {
    if (Array.isArray(value))
      return value.length > 0 ? [{ name, args: { ...args, [name]: [value, value].flat() } }] : [];
    const isStruct = typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
    if (!isStruct || "tag" in value) return [];
    return withListsDoubled(value as CallArguments).map((it) => ({ ...it, args: { ...args, [name]: it.args } }));
  });
}

const isUsersClaim = (step: JudgedStep): boolean => isUsersDeal(step) && !step.call.isPaidFor;

export const listedTwicePaysOnce: StepRule = (step) => {
  const { call } = step;
  const doubled = isUsersClaim(step) ? withListsDoubled(call.args) : [];
  if (doubled.length === 0) return undefined;
  const plain = bargainIn(call, step);
  // A payout that uses up no record is another check's.
  if (plain.records.length === 0) return undefined;
  for (const { name, args } of doubled) {
    const better = bargainWith(step, args);
    const extra = better && extraIn(better, plain);
    if (!extra) continue;
    return finding(
      `With each item of \`${name}\` given twice, ${call.function} pays ${nameOf(extra.holder)} ${amountText(extra)} more, and uses up no more of their records.`,
      getsMore(step, args, extra, plain),
    );
  }
  return true;
};

export function variationSuspicions(step: JudgedStep): Suspicion[] {
  const { call } = step;
  const getsMoreThan = (plain: Bargain | undefined, args: CallArguments, how: string): Suspicion[] =>
    (plain?.flows ?? []).map((flow) => ({
      claim: `${call.function} gives more ${nameOf(flow.token)} ${how}.`,
      plan: getsMore(step, args, flow, plain as Bargain),
    }));
  const negative = (isUsersDeal(step) ? ratesIn(step) : []).flatMap(({ name, changedTo }) => {
    const plain = bargainWith(step, changedTo(0n));
    return NEGATIVE_RATES.flatMap((rate) => getsMoreThan(plain, changedTo(rate), `with ${rate} for \`${name}\``));
  });
  const doubled = (isUsersClaim(step) ? withListsDoubled(call.args) : []).flatMap(({ name, args }) =>
    getsMoreThan(bargainIn(call, step), args, `with each item of \`${name}\` given twice`),
  );
  return [...negative, ...doubled];
}
