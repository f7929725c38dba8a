// Whether a step that broke a law did harm. Everyone leaves after it, and again in its place, and the two are compared.
import type { Law, StoredPath } from "../../../contract/index.js";
import { nameOf, SECONDS_PER_LEDGER } from "../../../core/index.js";
import { bindingIn, type Breach, type LawOf, quantityText } from "../../../infer/laws/index.js";
import type { Balance } from "../../../infer/tokens/index.js";
import { says } from "../../../infer/words/says.js";
import { callText } from "../../arguments.js";
import { departing } from "../exploits/departures.js";
import { inTurn, paying, readBalance, takeStep, waiting } from "../exploits/parts.js";
import type { ExploitPlan } from "../exploits/script.js";
import { planOf, shortageText } from "../liveness/blame.js";
import { type Blockage, blockagesOnLeaving } from "../liveness/blockage.js";
import { amountText, LEAST_DISTINCTIVE_AMOUNT } from "../model/amounts.js";
import type { JudgedStep } from "../model/judged-step.js";
import { tokensOfSet } from "../model/leaving-holdings.js";
import { LONGEST_WAIT } from "../model/leaving-waits.js";
import { type Departure, everyoneLeaves, type LeavingOptions, type RefusedExit } from "../model/leaving.js";
import { valuesOf } from "./transition.js";

export interface Harm {
  /** A sentence. */
  readonly text: string;
  readonly plan: ExploitPlan;
}

interface Ending {
  readonly departures: readonly Departure[];
  /** Of those who left, in every token. */
  readonly balances: readonly Balance[];
}

/** A balance with the step, beside what it would have been without. */
interface Difference extends Balance {
  readonly change: bigint;
}

interface Comparison {
  readonly withStep: Ending;
  readonly without: Ending;
  readonly differences: readonly Difference[];
}

class HarmSearch {
  private readonly signers: readonly string[];
  /** The signers, and those whom they named. They leave first. */
  private readonly takers: readonly string[];
  private readonly order: readonly string[];
  /** For a deadline, it is until just after the new one. Nobody may then wait for the old. */
  private readonly wait: number;
  private readonly options: LeavingOptions;

  constructor(
    private readonly step: JudgedStep,
    breach: Breach,
  ) {
    const { people } = step.checked;
    this.signers = people.all.filter((person) => step.call.signers.includes(person));
    const named = breach.ledgersLeft === undefined ? people.all.filter((it) => step.call.addresses.includes(it)) : [];
    this.takers = [...new Set([...this.signers, ...named])];
    this.order = [...new Set([...this.takers, ...people.all])];
    this.wait = breach.ledgersLeft === undefined ? 0 : Math.max(breach.ledgersLeft + 1, 0);
    // To leave a whole protocol takes long, and the breach lies in the contracts that the step changed.
    const { contract, writes } = step.call.effects;
    const among = [...new Set([contract, ...writes.map((write) => write.contract)])];
    this.options = { among, mayWait: breach.ledgersLeft === undefined };
  }

  /** It is far quicker to ask than whether anyone loses. */
  takerGains(): boolean {
    return this.gainsIn(this.compare(this.takers).differences).length > 0;
  }

  /** Until the old deadline the tokens were not the signer's to take. */
  earlyTaking(law: LawOf<"deadline">): Harm | undefined {
    const { checked, call } = this.step;
    // To call something off is to end it early.
    if (call.flows.length > 0 || says(call.function, "exit", "undoing")) return undefined;
    const moved = call.changes.filter(({ write, slot }) => bindingIn(law.value, write.contract, slot) !== undefined);
    const other = moved.flatMap((it) => checked.records.holdersOf(it)).find((it) => !this.signers.includes(it));
    if (other === undefined && law.warns === false) return undefined;
    const { withStep, differences } = this.compare(this.signers);
    const [gain] = this.gainsIn(differences);
    if (!gain) return undefined;
    const consent = other === undefined ? "" : ` ${nameOf(other)}, whom the record names too, did not sign.`;
    const leaving = paying(checked, gain, departing(...withStep.departures));
    return {
      text: `${nameOf(gain.holder)} then takes ${amountText(gain)}, which the old deadline kept from them.${consent}`,
      plan: inTurn(takeStep(this.step), waiting(this.wait), leaving),
    };
  }

  search(law: Law<string>): Harm | undefined {
    const withStep = this.step.afterwards(() => this.end(this.order), this.wait);
    const belowZero = law.kind === "sum" && law.warns !== false ? this.totalBelowZero(law.total, withStep) : undefined;
    if (belowZero) return belowZero;

    const { without, differences } = this.compare(this.order, withStep);
    const exploit = inTurn(takeStep(this.step), waiting(this.wait), departing(...withStep.departures));
    for (const victim of this.order) {
      const loss = onlyMoves(differences, victim, -1n);
      if (!loss) continue;
      const plan = inTurn(exploit, this.fallingShort(loss));
      const shortfall = `${nameOf(victim)} gets ${amountText(loss)} less than without it`;
      // What was sent straight to a contract goes to whoever comes first.
      const gains = this.step.history.wasDonatedTo ? [] : this.gainsIn(differences);
      const gain = gains.find(({ token }) => token === loss.token);
      if (gain) return { text: `When all leave, ${nameOf(gain.holder)} gains by it, and ${shortfall}.`, plan };
      const blocked = law.warns === false ? undefined : this.newlyBlocked(victim, withStep, without);
      if (blocked) return { text: `When all leave, ${shortfall}, as ${blocked.error.message}.`, plan };
    }
    return law.kind === "covers" && law.warns !== false ? this.newShortage() : undefined;
  }

  /** Whoever is left unpaid may have had nothing without the step, and so shows no loss. */
  private newShortage(): Harm | undefined {
    const { step, order, options } = this;
    const shortages = (): Blockage[] => blockagesOnLeaving(step, order, options).filter(({ shortage }) => shortage);
    const [found] = step.afterwards(shortages);
    if (!found?.shortage || step.instead(shortages).length > 0) return undefined;
    return { text: shortageText(found, found.shortage), plan: planOf(step, found) };
  }

  private gainsIn(differences: readonly Difference[]): Difference[] {
    return this.takers.flatMap((taker) => onlyMoves(differences, taker, 1n) ?? []);
  }

  /** Within a probe. */
  private end(order: readonly string[]): Ending {
    const departures = everyoneLeaves(this.step, order, this.options);
    const balances = [...tokensOfSet(this.step.checked).values()].flatMap((token) =>
      order.map((holder) => ({ token: token.address, holder, amount: token.balanceOf(holder) })),
    );
    return { departures, balances };
  }

  private compare(
    order: readonly string[],
    withStep = this.step.afterwards(() => this.end(order), this.wait),
  ): Comparison {
    const { checked, instead } = this.step;
    const without = instead(() => checked.probe(() => this.end(order), this.wait));
    // One who ran out of tries has left something behind, and that is no gain or loss of the step's.
    const unfinished = [...withStep.departures, ...without.departures].filter(({ isComplete }) => !isComplete);
    const differences = withStep.balances
      .map((balance, at) => ({ ...balance, change: balance.amount - (without.balances[at]?.amount ?? 0n) }))
      .filter(({ holder }) => unfinished.every(({ person }) => person !== holder));
    return { withStep, without, differences };
  }

  /** Most refusals are of wrong guesses. One counts if the token has run out, or the very call that paid before traps. */
  private newlyBlocked(victim: string, withStep: Ending, without: Ending): RefusedExit | undefined {
    const tokens = [...this.step.checked.tokens.keys()].map(nameOf);
    const paidBefore = without.departures
      .filter(({ person }) => person === victim)
      .flatMap(({ moves }) => moves.flatMap((move) => (move.kind === "call" ? callText(move.call) : [])));
    const isBlocked = ({ call, error }: RefusedExit): boolean =>
      paidBefore.includes(callText(call)) && (error.kind === "panic" || tokens.includes(error.contract));
    const last = withStep.departures.findLast(({ person }) => person === victim);
    // One who took the step may have paid for something, or have used up what that call took before.
    return last?.hasStakeLeft && !this.signers.includes(victim) ? last.refused.find(isBlocked) : undefined;
  }

  /** The exits took from the total what the step never added. So the total was meant to have it, and now counts less than nothing. */
  private totalBelowZero(total: StoredPath<string>, { departures }: Ending): Harm | undefined {
    const { step } = this;
    const { checked } = step;
    const isBelowZero = (): boolean => [...valuesOf(checked, total).values()].some((value) => value < 0n);
    const turns = departures.flatMap(({ person, moves }) => moves.map((move) => ({ person, moves: [move] })));
    const lastTurn = (): number =>
      turns.findIndex(({ moves: [move] }) => {
        if (move?.kind === "wait")
          checked.port.stage.chain.advance({ ledgers: move.ledgers, seconds: move.ledgers * SECONDS_PER_LEDGER });
        return move?.kind === "call" && checked.try(move.call).kept && isBelowZero();
      });
    const at = step.before(isBelowZero) ? -1 : step.afterwards(lastTurn);
    const [last] = turns[at]?.moves ?? [];
    if (last?.kind !== "call") return undefined;
    const claim = `${quantityText(total, nameOf)} goes below zero`;
    const stores = { claim, contract: total[0], by: "below_zero" };
    const plan = inTurn(takeStep(step), departing(...turns.slice(0, at)), (script) =>
      script.call(last.call, { stores }),
    );
    return { text: `When all leave, more is taken from the total than was put in: ${claim}.`, plan };
  }

  private fallingShort(loss: Difference): ExploitPlan {
    return (script) => {
      const added = [readBalance(script, this.step.checked, loss, "at the end")];
      const due = loss.amount - loss.change - LEAST_DISTINCTIVE_AMOUNT;
      script.compare(`${nameOf(loss.holder)} leaves with less ${nameOf(loss.token)}`, { added }, "<=", due);
    };
  }
}

/** A person's change of some size in one token, if they have none the other way in any. A trade has both. */
function onlyMoves(differences: readonly Difference[], person: string, sign: bigint): Difference | undefined {
  const own = differences.filter(({ holder }) => holder === person);
  if (own.some(({ change }) => change * sign < 0n)) return undefined;
  return own.find(({ change }) => change * sign >= LEAST_DISTINCTIVE_AMOUNT);
}

export function harmOf(step: JudgedStep, law: Law<string>, breach: Breach): Harm | undefined {
  // A stored time may lie past the chain's last ledger.
  if ((breach.ledgersLeft ?? 0) > LONGEST_WAIT) return undefined;
  const search = new HarmSearch(step, breach);
  const early = law.kind === "deadline" ? search.earlyTaking(law) : undefined;
  // A law that does not warn may be broken at every other step.
  const isHarmless = (): boolean => !step.isDue("gain by a breach") || !search.takerGains();
  return early ?? (law.warns === false && isHarmless() ? undefined : search.search(law));
}
