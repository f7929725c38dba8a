// Has everyone leave, and finds the exits that then stay shut for a reason that no contract chooses.
import { type CallError, days, nameOf, SECONDS_PER_LEDGER } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { callText, isAmount } from "../../arguments.js";
import type { CheckedContract, ProbeCall } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";
import { Holdings, receiptTokensOf, tokensOfSet } from "../model/leaving-holdings.js";
import { type CallRole, roleOf } from "../model/leaving-roles.js";
import { type Departure, everyoneLeaves, type LeavingMove, type LeavingOptions } from "../model/leaving.js";
import { isFault } from "./faults.js";

/** Of one person's refusals. Each costs a few calls to examine. */
const MOST_SUSPECTS = 6;
/** An exit that is shut after both of these is taken to be shut for good. */
const LATER = [days(2), days(400)];

/** A payout that a contract agrees to, and has not the tokens for. */
export interface Shortage {
  readonly debtor: string;
  readonly token: string;
  readonly owed: bigint;
  /** The part of that which is the person's. The rest is fees. */
  readonly due: bigint;
  readonly held: bigint;
}

export interface Blockage {
  readonly person: string;
  /** All that comes before the call: everyone's way out, and then any request or wait that the call needs. */
  readonly departures: readonly Pick<Departure, "person" | "moves" | "flows">[];
  readonly call: ProbeCall;
  readonly error: CallError;
  /** Undefined if it is a fault, which more tokens would not mend. */
  readonly shortage: Shortage | undefined;
  /** Of the person's records, when the call fails. */
  readonly fingerprints: readonly string[];
}

/** Within a probe. A call that is refused is passed over, and it tells whether none was. */
export function playMoves(checked: CheckedContract, moves: readonly LeavingMove[]): boolean {
  let allWorked = true;
  for (const move of moves) {
    if (move.kind === "call") allWorked = checked.try(move.call).kept !== undefined && allWorked;
    else checked.port.stage.chain.advance({ ledgers: move.ledgers, seconds: move.ledgers * SECONDS_PER_LEDGER });
  }
  return allWorked;
}

/** Within a probe, makes the call if it has one of these parts in the person's leaving. */
export function tryExit(
  checked: CheckedContract,
  person: string,
  call: ProbeCall,
  roles: readonly CallRole[],
): ExecutedCall | undefined {
  const spendable = new Set(receiptTokensOf(checked).keys());
  const hasRole = (made: ExecutedCall): boolean => {
    const shape = { action: undefined, hasAmount: made.scalars.some(isAmount) };
    return roles.includes(roleOf(made, shape, checked.calleeOf(call), person, spendable));
  };
  return checked.try(call, hasRole).kept;
}

/** A pool that is also a token refuses as one only in its transfers. */
function tokenThatRefused(checked: CheckedContract, error: CallError): string | undefined {
  const token = [...tokensOfSet(checked).keys()].find((address) => nameOf(address) === error.contract);
  const isPools = token !== undefined && checked.members.has(token) && !says(error.function, "token's own function");
  return isPools ? undefined : token;
}

/** Gives each contract more of the token in turn, to see whether the call then pays more than that contract had. */
function shortageBehind(
  checked: CheckedContract,
  person: string,
  call: ProbeCall,
  address: string,
): Shortage | undefined {
  const token = tokensOfSet(checked).get(address);
  if (!token) return undefined;
  const funds = checked.people.all.map((holder) => ({ holder, amount: token.balanceOf(holder) }));
  const donor = funds.reduce((richest, next) => (next.amount > richest.amount ? next : richest));
  for (const debtor of new Set([checked.calleeOf(call).address, ...checked.members.keys()])) {
    const held = token.balanceOf(debtor);
    const { owed, due } = checked.probe(() => {
      token.transfer(donor.holder, debtor, donor.amount);
      const made = tryExit(checked, person, call, ["payout"]);
      return { owed: -(made?.changeFor(debtor, address) ?? 0n), due: made?.changeFor(person, address) ?? 0n };
    });
    if (owed > held) return { debtor, token: address, owed, due, held };
  }
  return undefined;
}

/** Within a probe that it changes. */
function examine(
  checked: CheckedContract,
  person: string,
  call: ProbeCall,
): Pick<Blockage, "error" | "shortage" | "fingerprints"> | undefined {
  const error = checked.outcomeOf(call);
  if (typeof error !== "object") return undefined;
  const token = tokenThatRefused(checked, error);
  const shortage = token === undefined ? undefined : shortageBehind(checked, person, call, token);
  if (!shortage && (token !== undefined || !isFault(error))) return undefined;
  const worksAfter = (ledgers: number): boolean => checked.probe(() => checked.outcomeOf(call) === "works", ledgers);
  if (LATER.some(worksAfter)) return undefined;
  return { error, shortage, fingerprints: new Holdings(checked, person).fingerprints() };
}

/** Within a probe. Most faults among them are only wrong guesses at a contract that refuses by trapping. */
export function blockagesOnLeaving(step: JudgedStep, order: readonly string[], options: LeavingOptions): Blockage[] {
  const { checked } = step;
  const departures = everyoneLeaves(step, order, options);
  return order.flatMap((person) => {
    const last = departures.findLast((departure) => departure.person === person);
    if (!last?.isComplete) return [];
    const refusals = [...last.refused.map((refusal) => ({ ...refusal, after: [] })), ...last.refusedLater];
    const suspects = refusals.filter(({ error }) => isFault(error) || tokenThatRefused(checked, error) !== undefined);
    const texts = suspects.map(({ call }) => callText(call));
    return suspects
      .filter(({ call }, at) => texts.indexOf(callText(call)) === at)
      .slice(0, MOST_SUSPECTS)
      .flatMap(({ call, after }) => {
        const found = checked.probe(() => {
          playMoves(checked, after);
          return examine(checked, person, call);
        });
        const moved = [...departures, { person, moves: after, flows: [] }].filter(({ moves }) => moves.length > 0);
        return found ? [{ ...found, person, call, departures: moved }] : [];
      });
  });
}
