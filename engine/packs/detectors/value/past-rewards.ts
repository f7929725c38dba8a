// Rewards belong to those who held a position while they accrued. A newcomer should have none to claim at once.
import { days, hours, nameOf, sum } from "../../../core/index.js";
import type { Flow } from "../../../infer/tokens/index.js";
import { says } from "../../../infer/words/says.js";
import { withAddressReplaced } from "../../arguments.js";
import { callAlone, charging, inTurn, paying } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import { finding, type StepRule } from "../framework/detector.js";
import { absolute, amountText, LEAST_DISTINCTIVE_AMOUNT } from "../model/amounts.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";
import { Attack, type OwnCall } from "./attack.js";
import { likelyCall } from "./likely-calls.js";
import { claimsIn, type Opening, openingsAt } from "./openings.js";
import { creditsOf, positionChanges } from "./positions.js";

const SHORT_PAST = hours(1);
const LONG_PAST = days(2);
/** An exit may keep this part of a deposit as its fee. */
const FEE_DIVISOR = 10n;

interface EarlyClaim {
  readonly entry: OwnCall;
  readonly claim: OwnCall;
  /** The claimant's gain, or the contract's loss if it is reinvested for them. */
  readonly reward: Flow;
  /** Whether the claim cost nobody anything that they had put in or earned. */
  readonly isUnearned: boolean;
  readonly plan: ExploitPlan;
}

function rewardIn(made: ExecutedCall, claimant: string, checked: CheckedContract): Flow | undefined {
  if (made.isPaidFor) return undefined;
  const isReinvested = ({ holder, change }: Flow): boolean =>
    holder === made.effects.contract && change < 0n && creditsOf(made, claimant, checked).size > 0;
  const reward = made.receipts.find(({ holder }) => holder === claimant) ?? made.flows.find(isReinvested);
  return reward && absolute(reward.change) >= LEAST_DISTINCTIVE_AMOUNT ? reward : undefined;
}

/** What a call paid out of a token, to anyone. */
function outflowOf(made: ExecutedCall | undefined, token: string): bigint {
  if (!made) return 0n;
  const received = sum(made.receipts, (flow) => (flow.token === token ? flow.change : 0n));
  const lost = -made.changeFor(made.effects.contract, token);
  return received > lost ? received : lost;
}

function claimsAfter(checked: CheckedContract, entry: OwnCall, person: string): OwnCall[] {
  return [...checked.members.values()].flatMap((member) =>
    claimsIn(member).flatMap((claim) => likelyCall(member, claim, { person, after: entry.args }) ?? []),
  );
}

/** A buyer who claims what they bought, or a payee who claims from a stream, cannot have the payment back as well. */
function getsDepositBack(attack: Attack, entry: ExecutedCall, { token }: Flow): boolean {
  attack.leave();
  return entry.payments.every((payment) =>
    payment.token === token ? attack.netOf(token) > 0n : attack.netOf(payment.token) * FEE_DIVISOR >= payment.change,
  );
}

/** Within a probe, what the giver's own claim pays. */
function giversClaim(checked: CheckedContract, claim: OwnCall, giver: string, token: string): bigint {
  const args = withAddressReplaced(claim.args, [claim.sender], giver);
  return checked.probe(() => outflowOf(checked.try({ ...claim, args, sender: giver }).kept, token));
}

/** Whether the call is a claim, or moved a position from the giver to the receiver. */
function isGift(entry: ExecutedCall, giver: string, receiver: string, checked: CheckedContract): boolean {
  const given = positionChanges(entry, giver, checked);
  const isMoved = [...creditsOf(entry, receiver, checked).keys()].some((kind) => (given.get(kind) ?? 0n) < 0n);
  return isMoved || says(entry.function, "claims rewards");
}

/** Within a probe, lets some past go by, gives the newcomer a position, and has them claim in the same ledger. */
function earlyClaim({ checked }: JudgedStep, opening: Opening, past: (attack: Attack) => void): EarlyClaim | undefined {
  const { source, tokens } = opening;
  const newcomer = checked.people.newcomer(0);
  const waited = new Attack(checked, newcomer);
  past(waited);
  const attack = new Attack(checked, newcomer, tokens.length > 0 ? source : undefined, tokens);
  const entry = opening.call();
  const isCredited = (made: ExecutedCall): boolean => creditsOf(made, newcomer, checked).size > 0;
  const pays = (made: ExecutedCall): boolean => rewardIn(made, newcomer, checked) !== undefined;
  const claim = attack.wouldMake(() =>
    attack.call(entry, isCredited)
      ? claimsAfter(checked, entry, newcomer).find((it) => attack.call(it, pays))
      : undefined,
  );
  // What is paid with no position is a gift to anyone, which is another check's.
  if (!claim || attack.wouldMake(() => attack.call(claim, pays) !== undefined)) return undefined;

  const earned = [...checked.tokens.keys()].map(
    (token) => [token, giversClaim(checked, claim, source, token)] as const,
  );
  const entered = attack.call(entry) as ExecutedCall;
  const opened = inTurn(waited.result().plan, attack.result().plan);
  const claimed = attack.call(claim) as ExecutedCall;
  const reward = rewardIn(claimed, newcomer, checked) as Flow;
  const { token } = reward;
  const spent = positionChanges(claimed, newcomer, checked);
  const keepsPosition = [...creditsOf(entered, newcomer, checked).keys()].some((kind) => (spent.get(kind) ?? 0n) >= 0n);

  // A position may be handed on with what it has earned, and the giver then has that much less.
  const isExtra = (): boolean => {
    const paid = outflowOf(entered, token) + outflowOf(claimed, token) + giversClaim(checked, claim, source, token);
    return (paid - (new Map(earned).get(token) ?? 0n)) * 2n > absolute(reward.change);
  };
  const isUnearned =
    keepsPosition &&
    (tokens.length === 0
      ? isGift(entered, source, newcomer, checked) && isExtra()
      : says(claim.function, "reward") || getsDepositBack(attack, entered, reward));
  const movement = reward.change > 0n ? paying : charging;
  return { entry, claim, reward, isUnearned, plan: inTurn(opened, movement(checked, reward, callAlone(claim))) };
}

/** A bonus for joining is the same whatever went before. Rewards grow with time, or with what is shared out. */
function growsWithPast(step: JudgedStep, opening: Opening, { claim, reward }: EarlyClaim): boolean {
  const { checked, history, instead } = step;
  const { token } = reward;
  const funding = history.calls.findLast((made) =>
    made.payments.some((payment) => payment.token === token && creditsOf(made, payment.holder, checked).size === 0),
  );
  const donor = checked.people.all.find((person) => person !== opening.source);
  const longerPast = (attack: Attack): void => {
    if (funding) attack.callWithConsent({ function: funding.function, args: funding.args, sender: funding.signers[0] });
    if (donor !== undefined)
      attack.send(token, donor, checked.calleeOf(claim).address, checked.balanceOf(token, donor) / 2n);
    attack.wait(LONG_PAST);
  };
  const later = instead(() => earlyClaim(step, opening, longerPast));
  return later?.reward.token === token && absolute(later.reward.change) > absolute(reward.change);
}

/** The openings that are the step's own call replace it. Those that follow a sharing-out come after it. */
function attempt(step: JudgedStep, opening: Opening): EarlyClaim | undefined {
  const { call, instead } = step;
  const past = (attack: Attack): void => {
    if (opening.call().function !== call.function)
      attack.callWithConsent({ function: call.function, args: call.effects.args, sender: call.signers[0] });
    attack.wait(SHORT_PAST);
  };
  return instead(() => earlyClaim(step, opening, past));
}

const hasRewards = ({ members }: CheckedContract): boolean =>
  [...members.values()].some((it) => claimsIn(it).length > 0);

export const newcomersHaveNoRewards: StepRule = (step) => {
  const openings = hasRewards(step.checked) ? openingsAt(step) : [];
  if (openings.length === 0 || !step.isDue("early claim")) return undefined;
  for (const opening of openings) {
    const early = attempt(step, opening);
    const isBought = opening.tokens.length > 0;
    if (!early?.isUnearned || (isBought && !growsWithPast(step, opening, early))) continue;
    const { entry, claim, reward, plan } = early;
    const nameOfCall = (trial: OwnCall): string => `${nameOf(step.checked.calleeOf(trial).contract)}.${trial.function}`;
    const how = isBought
      ? `enters by ${nameOfCall(entry)}`
      : `is given a position by ${nameOf(opening.source)}'s ${nameOfCall(entry)}`;
    return finding(
      `A newcomer who ${how} gets ${amountText(reward)} from ${nameOfCall(claim)} in the same ledger. Those are rewards from before they held anything.`,
      plan,
    );
  }
  return true;
};

export function pastRewardSuspicions(step: JudgedStep): Suspicion[] {
  const { checked, call } = step;
  const newcomer = checked.people.newcomer(0);
  const own = openingsAt(step).filter((opening) => opening.call().function === call.function);
  return own.flatMap(({ call: entry, source, tokens }) =>
    claimsAfter(checked, entry(), newcomer).flatMap((claim) =>
      [...checked.tokens.keys()].map((token): Suspicion => ({
        claim: `A newcomer can claim ${nameOf(token)} in the ledger in which ${call.function} gives them a position.`,
        plan: (script) => {
          script.wait(SHORT_PAST);
          script.fund({ from: source, tokens: [...tokens], spender: checked.address }, newcomer);
          callAlone(entry())(script);
          paying(checked, { token, holder: newcomer }, callAlone(claim))(script);
        },
      })),
    ),
  );
}
