// A first depositor should not be able to make a share so dear that the next deposit rounds down to their benefit.
import { nameOf } from "../../../core/index.js";
import { changesIn } from "../../../infer/state/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { isAmount, mapScalars, scalarsOf } from "../../arguments.js";
import { grouped } from "../../options.js";
import type { Suspicion } from "../exploits/script.js";
import { finding, type StepRule } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { JudgedStep } from "../model/judged-step.js";
import type { LeavingMove } from "../model/leaving.js";
import { Attack, type AttackResult, changeOf, type OwnCall, profitIn } from "./attack.js";
import { type Donation, donationsFor } from "./donors.js";
import { repeatedWith, resized } from "./likely-calls.js";
import { creditsOf, type PositionChanges } from "./positions.js";

/** Around the least first deposits that pools ask for. */
const FIRST_DEPOSITS = [1n, 1001n, 10n ** 6n, 10n ** 7n, 10n ** 9n];
/** A hundred thousand tokens of seven decimals, and ten. */
const LARGEST_DONATION = 10n ** 12n;
const LEAST_DONATION = 10n ** 8n;
/** In tenths of a share's worth: a deposit that buys no share, and, where that is refused, one that buys only one. */
const VICTIMS_DEPOSITS = [8n, 17n];
/** To steal less than this part of the donation is not worth its risk. */
const LEAST_RETURN = 1000n;

/** Whether the step is a deposit that starts some total from nothing. */
function isFirstDeposit({ checked, call }: JudgedStep): boolean {
  const [payment] = call.payments;
  if (!payment || creditsOf(call, payment.holder, checked).size === 0) return false;
  return call.effects.writes
    .filter(({ contract }) => call.payments.every(({ token }) => token !== contract))
    .flatMap((write) => changesIn(write, checked.port.addresses.isAddress))
    .some(
      ({ slot, before, after, delta }) =>
        typeof after === "bigint" && delta > 0n && !before && !slot.filedUnder.some(checked.people.isPerson),
    );
}

/** The attack on one deposit function. Each method that takes an `Attack` runs within a probe. */
class Inflation {
  readonly tokens: readonly string[];
  readonly victim: string;
  /** Of each token. It is zero if no two people hold enough. */
  readonly donation: bigint;
  private readonly funders: readonly string[];
  /** It is slow to find, and the same after each first deposit. */
  private firstWayOut: readonly LeavingMove[] | undefined;

  constructor(private readonly step: JudgedStep) {
    const { checked, call, instead } = step;
    this.tokens = call.payments.map(({ token }) => token);
    this.victim = checked.people.newcomer(1);
    const fundsOf = (person: string): bigint =>
      this.tokens.map((token) => checked.balanceOf(token, person)).reduce((least, it) => (it < least ? it : least));
    const holders = instead(() => checked.people.all.map((person) => ({ person, funds: fundsOf(person) })));
    const richest = holders.sort((left, right) => Number(right.funds - left.funds)).slice(0, 2);
    this.funders = richest.map(({ person }) => person);
    const half = (richest[1]?.funds ?? 0n) / 2n;
    this.donation = half < LARGEST_DONATION ? half : LARGEST_DONATION;
  }

  /** Has the attacker make the least deposit that is credited, and goes on from there. */
  afterFirstDeposit<T>(next: (attack: Attack, credits: PositionChanges) => T): T | undefined {
    const { checked, instead } = this.step;
    return instead(() => {
      const attack = new Attack(checked, checked.people.newcomer(0), this.funders[0], this.tokens);
      for (const amount of FIRST_DEPOSITS) {
        const trial = this.depositOf(attack.attacker, amount);
        const made = attack.call(trial, (it) => creditsOf(it, attack.attacker, checked).size > 0);
        if (made) return next(attack, creditsOf(made, attack.attacker, checked));
      }
      return undefined;
    });
  }

  /** Some pools count their holdings once in a ledger, so the victim comes in the next. Undefined if they are refused. */
  victimDeposits(attack: Attack, amount: bigint): PositionChanges | undefined {
    attack.wait(1);
    attack.fund(this.funders[1] as string, this.victim, this.tokens);
    const trial = this.depositOf(this.victim, amount);
    if (this.canSetFloor(trial)) return undefined;
    const made = attack.call(trial);
    return made && creditsOf(made, this.victim, attack.checked);
  }

  /** Gets round a least first deposit, by taking all of it out again but one share. */
  keepOneShare(attack: Attack): boolean {
    const lessOne = (value: unknown, name: string): unknown =>
      isAmount({ name, value }) ? (value as bigint) - 1n : value;
    this.firstWayOut ??= attack.wayOut();
    return attack.leave(this.firstWayOut, (args) => [mapScalars(args, lessOne)]);
  }

  private depositOf(person: string, amount: bigint): OwnCall {
    return repeatedWith(this.step.checked, this.step.call, person, amount);
  }

  /** A victim who can demand two shares or more is not robbed. */
  private canSetFloor(trial: OwnCall): boolean {
    return scalarsOf(trial.args)
      .filter(({ name }) => meaningOf(name, "number") === "floor")
      .some(({ changedTo }) => typeof this.step.checked.outcomeOf({ ...trial, args: changedTo(2n) }) === "object");
  }
}

interface Dilution {
  readonly donation: Donation;
  /** How many shares the attacker's least deposit buys. */
  readonly shares: bigint;
}

/** The first kind of donation after which a deposit buys far fewer shares. */
function dilutionOf(inflation: Inflation, donations: readonly Donation[]): Dilution | undefined {
  const amount = inflation.donation * 2n;
  return inflation.afterFirstDeposit((attack, first) => {
    const fair = attack.wouldMake(() => inflation.victimDeposits(attack, amount));
    if (!fair) return undefined;
    for (const donation of donations) {
      const diluted = attack.wouldMake(() =>
        donation.make(attack, inflation.donation) ? inflation.victimDeposits(attack, amount) : undefined,
      );
      const [kind] = [...fair].find(([key, credit]) => diluted && (diluted.get(key) ?? 0n) * 2n < credit) ?? [];
      const shares = kind === undefined ? undefined : first.get(kind);
      if (shares !== undefined) return { donation, shares };
    }
    return undefined;
  });
}

interface Theft extends AttackResult {
  readonly deposit: bigint;
  readonly isUncredited: boolean;
}

/** @param donation Undefined leaves it out, to show what the attacker gains by other means. */
function theft(
  inflation: Inflation,
  donation: Donation | undefined,
  keepsOne: boolean,
  deposit: bigint,
): Theft | undefined {
  return inflation.afterFirstDeposit((attack) => {
    if (keepsOne && !inflation.keepOneShare(attack)) return undefined;
    if (donation && !donation.make(attack, inflation.donation)) return undefined;
    const credits = inflation.victimDeposits(attack, deposit);
    if (!credits) return undefined;
    attack.wait(1);
    // An exit that is asked for in tokens may cut the amount to what is due, which no record shows.
    attack.leave(attack.wayOut(), (args) => [resized(args, 2n * (inflation.donation + deposit)), args]);
    return { ...attack.result(), deposit, isUncredited: credits.size === 0 };
  });
}

export const donationsRobNobody: StepRule = (step) => {
  if (!isFirstDeposit(step) || !step.isDue("donation")) return undefined;
  const inflation = new Inflation(step);
  if (inflation.donation < LEAST_DONATION) return undefined;
  const dilution = dilutionOf(inflation, donationsFor(step));
  if (!dilution) return true;

  const { donation, shares } = dilution;
  for (const keepsOne of shares > 1n ? [true, false] : [false]) {
    const sharesHeld = keepsOne ? 1n : shares;
    if (sharesHeld > LEAST_RETURN) continue;
    for (const tenths of VICTIMS_DEPOSITS) {
      const deposit = (inflation.donation * tenths) / (10n * sharesHeld);
      const result = theft(inflation, donation, keepsOne, deposit);
      if (!result) continue;
      const profit = profitIn(result);
      const honest = profit && theft(inflation, undefined, keepsOne, deposit);
      const isStolen = profit && honest && (profit.change - changeOf(honest, profit.token)) * 20n > deposit;
      if (!isStolen && !(result.isUncredited && sharesHeld === 1n)) continue;
      const token = inflation.tokens[0] as string;
      const cause = `A first depositor who donates ${amountText({ token, change: inflation.donation })} ${donation.how} makes a share so dear that ${nameOf(inflation.victim)}'s ${step.call.function} of ${grouped(deposit)} ${result.isUncredited ? "buys none" : "is rounded far down"}.`;
      if (!isStolen) return finding(cause, result.plan);
      return finding(
        `${cause} The donor leaves with ${amountText(profit)} more than they put in.`,
        result.planGaining(profit.token),
      );
    }
  }
  return true;
};

export function inflationSuspicions(step: JudgedStep): Suspicion[] {
  if (!isFirstDeposit(step)) return [];
  const inflation = new Inflation(step);
  const token = inflation.tokens[0] as string;
  return donationsFor(step).flatMap((donation) =>
    VICTIMS_DEPOSITS.flatMap((tenths) => {
      const result = theft(inflation, donation, false, (inflation.donation * tenths) / 10n);
      const claim = `A first depositor who donates ${donation.how} gains from the next deposit.`;
      return result ? [{ claim, plan: result.planGaining(token) }] : [];
    }),
  );
}
