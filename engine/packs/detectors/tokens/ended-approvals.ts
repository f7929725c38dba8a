// An approval that has ended must not be usable. A token's views may say that it has, so this tries to use it.
import { nameOf } from "../../../core/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import { balanceChange, callAlone, inTurn, takeStep } from "../exploits/parts.js";
import { type ExploitPlan, playPlan, type Suspicion } from "../exploits/script.js";
import { finding, type StepRule } from "../framework/detector.js";
import type { JudgedStep } from "../model/judged-step.js";
import { operationOf, operatorGrantOf, type SignedCall, standardCall } from "./operation.js";

/** Of each kind of approval, in one case. */
const MOST_PROBED = 2;

/** A way for an approval to end, and a call that then uses it. A call is undefined if the token has no such function. */
interface LateUse {
  /** Why it should be refused, as a sentence. */
  readonly reason: string;
  readonly ending: readonly (SignedCall | undefined)[];
  readonly waitsALedger: boolean;
  readonly use: SignedCall | undefined;
  readonly victim: string;
}

/** The approvals end with the present ledger, since an entry that holds a longer one may lapse with it. */
const expiredText = ({ checked }: JudgedStep): string => `It had ended with ledger ${checked.port.now.ledger}.`;

function spendings({ checked }: JudgedStep, spender: string, owner: string, what: bigint): (SignedCall | undefined)[] {
  return [
    standardCall(checked, "transferFrom", spender, owner, spender, what),
    standardCall(checked, "burnFrom", spender, owner, what),
  ];
}

function lateUsesOfAllowance(step: JudgedStep, approver: string, spender: string, approved: bigint): LateUse[] {
  const { checked } = step;
  const owner = [approver, ...checked.people.all].find((it) => it !== spender && checked.asToken.balanceOf(it) > 0n);
  if (owner === undefined) return [];
  const held = checked.asToken.balanceOf(owner);
  const whole = approved > 0n && approved < held ? approved : held;
  const ending = [standardCall(checked, "approve", owner, spender, whole, checked.port.now.ledger)];
  // A token may check the ledger only when it writes what is left, and spending all leaves nothing.
  const uses = [...new Set([whole, 1n])].flatMap((amount) => spendings(step, spender, owner, amount));
  return uses.map((use) => ({ reason: expiredText(step), ending, waitsALedger: true, use, victim: owner }));
}

function lateUsesOfItem(step: JudgedStep, spender: string, item: bigint): LateUse[] {
  const { checked } = step;
  const token = checked.asToken;
  const owner = token.read("ownerOf", item);
  if (typeof owner !== "string" || owner === spender) return [];
  const buyer = checked.people.newcomer(0);
  const { ledger } = checked.port.now;
  const approve = (approved: string): SignedCall | undefined =>
    standardCall(checked, "approve", owner, approved, item, ledger);
  const sell = standardCall(checked, "transfer", owner, buyer, item);
  const sellThroughSpender = standardCall(checked, "transferFrom", spender, owner, buyer, item);
  const sellBack = standardCall(checked, "transfer", buyer, owner, item);
  const cleared = "SEP-50 has a transfer clear it.";
  const endings = [
    { reason: cleared, ending: [approve(spender), sell], waitsALedger: false, victim: buyer },
    { reason: cleared, ending: [approve(spender), sellThroughSpender], waitsALedger: false, victim: buyer },
    { reason: cleared, ending: [approve(spender), sell, sellBack], waitsALedger: false, victim: owner },
    {
      reason: "Another had replaced it.",
      ending: [approve(spender), approve(buyer)],
      waitsALedger: false,
      victim: owner,
    },
    { reason: expiredText(step), ending: [approve(spender)], waitsALedger: true, victim: owner },
  ];
  return endings
    .filter(({ victim }) => token.read("isApprovedForAll", victim, spender) !== true)
    .flatMap((ended) => spendings(step, spender, ended.victim, item).map((use) => ({ ...ended, use })));
}

/** One that a call has named or given, or else one of the first, which set-up may have minted. */
function itemOf(owner: string, operator: string, { checked, history }: JudgedStep): bigint | undefined {
  const named = history.calls.flatMap(({ scalars, effects }) => [effects.returned, ...scalars.map((it) => it.value)]);
  const stored = checked.records.initialSlotsOf(checked.address).flatMap(({ ids }) => ids);
  const token = checked.asToken;
  return [...new Set([...named.filter(isWhole).map(BigInt), ...stored])].find(
    (item) => token.read("ownerOf", item) === owner && token.read("approvedFor", item) !== operator,
  );
}

function lateUsesOfOperator(step: JudgedStep, owner: string, operator: string): LateUse[] {
  const { checked } = step;
  const item = itemOf(owner, operator, step);
  if (item === undefined) return [];
  const grant = (lastLedger: number): SignedCall | undefined =>
    standardCall(checked, "approveForAll", owner, operator, lastLedger);
  const { ledger } = checked.port.now;
  return spendings(step, operator, owner, item).flatMap((use) => [
    { reason: "It had been revoked.", ending: [grant(ledger), grant(0)], waitsALedger: false, use, victim: owner },
    { reason: expiredText(step), ending: [grant(ledger)], waitsALedger: true, use, victim: owner },
  ]);
}

function lateUsesAfter(step: JudgedStep): LateUse[] {
  const { checked, call, history } = step;
  const grant = operatorGrantOf(call, checked);
  const approval = operationOf(call, checked);
  const owner = grant?.owner ?? approval?.from;
  const named = grant?.operator ?? (approval?.lastLedger === undefined ? undefined : approval.spender);
  if (owner === undefined || named === undefined) return [];
  // An owner needs no approval, and an admin may have the power to do without one.
  const isFit = named !== owner && checked.people.isPerson(named) && !history.trusted.has(named);
  const spender = isFit ? named : checked.people.newcomer(1);
  if (!approval) return lateUsesOfOperator(step, owner, spender);
  if (approval.item !== undefined) return lateUsesOfItem(step, spender, approval.item);
  return lateUsesOfAllowance(step, owner, spender, approval.amount);
}

/** The plan goes on from the step. Undefined if the token lacks a function that it needs. */
function suspicionOf({ checked }: JudgedStep, late: LateUse): Suspicion | undefined {
  const { reason, use, victim, waitsALedger } = late;
  const ending = late.ending.filter((call) => call !== undefined);
  if (!use || ending.length < late.ending.length) return undefined;
  const plan: ExploitPlan = (script) => {
    for (const call of ending) callAlone(call)(script);
    if (waitsALedger) script.wait(1);
    const change = balanceChange(script, checked, [{ token: checked.address, holder: victim }], callAlone(use));
    script.compare(`the balance of ${nameOf(victim)} falls`, change, "<", 0n);
  };
  const claim = `${use.function} let ${nameOf(use.sender)} take from ${nameOf(victim)} on an approval that was over. ${reason}`;
  return { claim, plan };
}

const suspicionsAfter = (step: JudgedStep): Suspicion[] =>
  step.afterwards(() => lateUsesAfter(step)).flatMap((late) => suspicionOf(step, late) ?? []);

const fromTheStep = (step: JudgedStep, { claim, plan }: Suspicion): Suspicion => ({
  claim,
  plan: inTurn(takeStep(step), plan),
});

export const endedApprovalSuspicions = (step: JudgedStep): Suspicion[] =>
  suspicionsAfter(step).map((suspicion) => fromTheStep(step, suspicion));

export const approvalsEnd: StepRule = (step) => {
  const { checked, call, history, afterwards } = step;
  if (!says(call.function, "token's approval", "approves for all items")) return undefined;
  // The probes make approvals of their own, so a case's later ones would show little more.
  if (history.calls.filter((earlier) => earlier.function === call.function).length >= MOST_PROBED) return undefined;
  if (!step.isDue("ended approval")) return undefined;
  const suspicions = suspicionsAfter(step);
  const working = suspicions.find(({ plan }) => afterwards(() => playPlan(checked, plan)?.works));
  if (working) return finding(working.claim, fromTheStep(step, working).plan);
  return suspicions.length > 0 || undefined;
};
