// A token of 18 decimals has amounts far beyond what the actors hold. A contract that takes one must give it back.
import { days } from "../../../core/index.js";
import type { Flow, Token } from "../../../infer/tokens/index.js";
import { callText, isAmount, mapScalars, scalarsOf, withAddressReplaced } from "../../arguments.js";
import { departing } from "../exploits/departures.js";
import type { ExploitPlan } from "../exploits/script.js";
import type { StepRule } from "../framework/detector.js";
import type { ProbeCall } from "../model/checked-contract.js";
import type { JudgedStep } from "../model/judged-step.js";
import { type Departure, leave, type LeavingMove } from "../model/leaving.js";
import { playMoves } from "./blockage.js";
import { isTuning } from "./excuses.js";
import { isDeclaredOverflow, isOverflowName } from "./faults.js";

/** The last is the greatest power of ten whose product with a fee in basis points fits 128 bits. */
const EXPONENTS = [24, 30, 34];
const LATER = days(400);

/** The step's payment, made by a newcomer to whom so much is minted. */
interface VastDeposit {
  readonly amount: bigint;
  readonly call: ProbeCall;
  /** Each makes one call to the token, and tells whether it worked. */
  readonly preparations: readonly (() => boolean)[];
}

function depositOf({ checked, call, instead }: JudgedStep, payment: Flow, token: Token, amount: bigint): VastDeposit {
  const whale = checked.people.newcomer(0);
  const sized = mapScalars(call.args, (value) => (value === -payment.change ? amount : value));
  const args = withAddressReplaced(sized, [payment.holder], whale);
  const mint = (): boolean => token.mint(whale, amount);
  const approve = (): boolean => token.approve(whale, checked.address, amount, checked.port.now.ledger);
  const isPulled = instead(() => token.allowance(payment.holder, checked.address));
  const preparations = isPulled ? [mint, approve] : [mint];
  return { amount, call: { function: call.function, args, sender: whale }, preparations };
}

/** Within a probe. It gives those whom the deposit may be for, and nobody if it was refused. */
function makeDeposit({ checked }: JudgedStep, { call, preparations }: VastDeposit): string[] {
  const made = preparations.every((prepare) => prepare()) ? checked.try(call).kept : undefined;
  if (!made) return [];
  return [...new Set([checked.people.newcomer(0), ...made.changes.flatMap((it) => checked.records.holdersOf(it))])];
}

/** The way out of the first person who gets most of such a deposit back, and would get less without it. */
function wayOutAfter(step: JudgedStep, deposit: VastDeposit, token: string): Departure | undefined {
  const gainIn = ({ flows }: Departure): bigint => flows.find((flow) => flow.token === token)?.change ?? 0n;
  const departures = step.instead(() =>
    makeDeposit(step, deposit).map((person) => step.checked.probe(() => leave(step, person))),
  );
  const gainWithout = (person: string): bigint => gainIn(step.instead(() => leave(step, person)));
  return departures.find((it) => gainIn(it) > 0n && 2n * (gainIn(it) - gainWithout(it.person)) > deposit.amount);
}

export const vastDepositsComeBack: StepRule = (step) => {
  const { checked, call, history, instead } = step;
  const [payment] = call.payments;
  const token = payment && checked.tokens.get(payment.token);
  if (!payment || !token || !call.scalars.some(({ value }) => value === -payment.change)) return undefined;
  if (history.calls.some((earlier) => earlier.function === call.function)) return undefined;
  if (!checked.port.interfaceOf(checked.contract).errors.some(isOverflowName)) return undefined;

  const usual = wayOutAfter(step, depositOf(step, payment, token, -payment.change), token.address);
  if (!usual) return undefined;
  const { person } = usual;
  // An exit that names an amount can be made in parts.
  const exit = usual.moves.findLast((move) => move.kind === "call");
  if (!exit || scalarsOf(exit.call.args).some(isAmount)) return undefined;
  const waits: LeavingMove[] = usual.moves.filter((move) => move.kind === "wait" || !move.isPayout);

  for (const exponent of EXPONENTS) {
    const deposit = depositOf(step, payment, token, 10n ** BigInt(exponent));
    const error = instead(() => {
      if (makeDeposit(step, deposit).length === 0) return undefined;
      playMoves(checked, waits);
      const outcomes = [0, LATER].map((ledgers) => checked.probe(() => checked.outcomeOf(exit.call), ledgers));
      const overflows = outcomes.filter((outcome) => typeof outcome === "object").filter(isDeclaredOverflow);
      const isShut = overflows.length === outcomes.length && leave(step, person).flows.length === 0;
      return isShut ? overflows[0] : undefined;
    });
    if (!error) continue;
    const plan: ExploitPlan = (script) => {
      for (const prepare of deposit.preparations) script.arrange(prepare);
      script.call(deposit.call);
      departing({ person, moves: waits })(script);
      script.call(exit.call, { ending: "same_error" });
    };
    const message = `${call.function} accepts 10^${exponent} units, and they are then locked in: ${callText(exit.call)} fails with ${error.name} once they are due, and a year later. After the step's own amount it pays.`;
    return { isCertain: !step.earlierCalls().some((made) => isTuning(made, step)), message, error, plans: [plan] };
  }
  return true;
};
