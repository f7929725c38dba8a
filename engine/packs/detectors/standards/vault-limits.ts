// A vault's `max_` views should be the most that its calls accept.
import { nameOf } from "../../../core/index.js";
import { inTurn, takeStep } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import { finding, type RuleResult, type StepRule, warning, worstOf } from "../framework/detector.js";
import type { CheckedContract, ProbeCall } from "../model/checked-contract.js";
import type { JudgedStep } from "../model/judged-step.js";
import { readAmount, type VaultCall, vaultCallOf, type VaultWay } from "./vault-call.js";

/** A limit may be rounded down on its way from one unit to the other. This is past any such rounding. */
const wellOver = (limit: bigint): bigint => limit + limit / 100n + 2n;

const limitView = ({ name }: VaultWay): string => `max_${name}`;

/** An entry is limited by who gets the shares, and an exit by who has them. */
const limitedParty = ({ isEntry, receiver, source }: VaultCall): string => (isEntry ? receiver : source);

/** The user acts for themselves. */
function ownCall(checked: CheckedContract, { name }: VaultWay, user: string, amount: bigint): ProbeCall {
  const inputs = checked.functionNamed(name)?.inputs ?? [];
  const args = Object.fromEntries(inputs.map((input, at) => [input.name, at === 0 ? amount : user]));
  return { function: name, args, sender: user };
}

const exceeds =
  (checked: CheckedContract, way: VaultWay, user: string, amount: bigint, call: ExploitPlan): ExploitPlan =>
  (script) => {
    const view = limitView(way);
    const added = [script.read(view, () => readAmount(checked, view, user))];
    script.compare(`${view} is less than ${amount}`, { added }, "<", amount);
    call(script);
  };

const excessText = (way: VaultWay, user: string, amount: bigint, limit: bigint): string =>
  `${way.name} accepted ${amount} ${way.unit}, and ${limitView(way)} of ${nameOf(user)} was ${limit}.`;

function judgeStep(call: VaultCall, step: JudgedStep): RuleResult {
  const { checked, instead } = step;
  const user = limitedParty(call);
  const limit = instead(() => readAmount(checked, limitView(call), user));
  if (limit === undefined) return undefined;
  if (call.amount < wellOver(limit)) return true;
  const plan = exceeds(checked, call, user, call.amount, takeStep(step));
  return finding(excessText(call, user, call.amount, limit), plan);
}

/** Chance seldom meets a limit, so this tries the calls at it and just past it. */
function judgeLimit(way: VaultWay, user: string, step: JudgedStep): RuleResult {
  const { checked, afterwards } = step;
  const limit = afterwards(() => readAmount(checked, limitView(way), user));
  if (limit === undefined || limit < 0n) return undefined;
  const callOf = (amount: bigint): ProbeCall => ownCall(checked, way, user, amount);
  const works = (amount: bigint): boolean => afterwards(() => checked.outcomeOf(callOf(amount)) === "works");
  const excess = wellOver(limit);
  const made = (amount: bigint): boolean =>
    afterwards(() => {
      const held = checked.asToken.balanceOf(user);
      return checked.try(callOf(amount)).kept !== undefined && checked.asToken.balanceOf(user) !== held;
    });
  // Some vaults take a greater exit to mean all that there is.
  if ((way.isEntry || limit === 0n) && made(excess)) {
    const plan = exceeds(checked, way, user, excess, (script) => script.call(callOf(excess)));
    return finding(excessText(way, user, excess, limit), inTurn(takeStep(step), plan));
  }
  // An entry's limit is not meant to allow for what the user can pay.
  if (way.isEntry || limit < 2n || works(limit) || !works(limit / 2n)) return true;
  const refusal: ExploitPlan = (script) => {
    const added = [script.read(limitView(way), () => readAmount(checked, limitView(way), user))];
    script.compare(`${limitView(way)} is ${limit}`, { added }, "==", limit);
    script.call(callOf(limit), { ending: "same_error" });
  };
  const message = `${limitView(way)} of ${nameOf(user)} is ${limit}, and ${way.name} refuses that, though it accepts half.`;
  return warning(message, inTurn(takeStep(step), refusal));
}

export const limitsAreKept: StepRule = (step) => {
  const { checked, history, isPrivileged } = step;
  const call = vaultCallOf(step.call, checked);
  if (!call || isPrivileged) return undefined;
  const user = limitedParty(call);
  // An admin may be exempt from a limit.
  if (!checked.people.isPerson(user) || history.trusted.has(user)) return undefined;
  // Each function answers for its own limit, so that one fault is reported once.
  return worstOf([judgeStep(call, step), judgeLimit(call, user, step)]);
};

export function limitSuspicions(step: JudgedStep): Suspicion[] {
  const { checked, afterwards } = step;
  const call = vaultCallOf(step.call, checked);
  const limit = call && afterwards(() => readAmount(checked, limitView(call), limitedParty(call)));
  if (!call || limit === undefined) return [];
  const user = limitedParty(call);
  const excess = wellOver(limit);
  const plan = exceeds(checked, call, user, excess, (script) => script.call(ownCall(checked, call, user, excess)));
  return [{ claim: `${call.name} accepts more than ${limitView(call)}.`, plan: inTurn(takeStep(step), plan) }];
}
