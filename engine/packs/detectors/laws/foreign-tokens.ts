// A parameter that chooses among a contract's own tokens should refuse any other.
import { nameOf } from "../../../core/index.js";
import type { LawOf } from "../../../infer/laws/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import type { ScalarArgument } from "../../arguments.js";
import { charging, paying, stepCall } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import { type Diagnosis, finding, type RuleResult, worstOf } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { CheckedContract, ProbeCall } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";

const MOST_TRIES_IN_A_CASE = 3;

const isStored = ({ records, contract }: CheckedContract, address: unknown): boolean =>
  records.slotsOf(contract).some(({ value, filedUnder }) => [value, ...filedUnder].includes(address));

const argumentOf = (law: LawOf<"listed">, call: ExecutedCall): ScalarArgument | undefined =>
  call.effects.contract === law.contract && call.function === law.function
    ? call.scalars.find(({ name }) => name === law.parameter)
    : undefined;

/** A token that the signer holds and the contract has not stored, and an address that is no token at all. */
function foreignAddresses({ checked, call }: JudgedStep): string[] {
  const isHeld = (token: string): boolean => call.signers.some((signer) => checked.balanceOf(token, signer) > 0n);
  const token = [...checked.tokens.keys()].find((it) => isHeld(it) && !isStored(checked, it));
  return [...(token === undefined ? [] : [token]), checked.people.newcomer(1)];
}

const callWith = (step: JudgedStep, argument: ScalarArgument, foreign: string): ProbeCall => ({
  ...stepCall(step),
  args: argument.changedTo(foreign),
});

/** Whether it matters which of its own tokens the contract is given there. A payee's address may be a token's by chance. */
function choosesPayment(step: JudgedStep, argument: ScalarArgument): boolean {
  const { checked, instead } = step;
  const stored = [...checked.tokens.keys()].filter((token) => isStored(checked, token));
  const paidWith = (token: string): string | undefined =>
    instead(() =>
      checked
        .try(callWith(step, argument, token))
        .kept?.payments.map((it) => it.token)
        .join(),
    );
  const paid = new Set(stored.flatMap((token) => paidWith(token) ?? []));
  return paid.size > 1 || (paid.size === 1 && meaningOf(argument.name, "address") === "asset");
}

function judgeForeign(step: JudgedStep, argument: ScalarArgument, foreign: string): Diagnosis | undefined {
  const { checked, call, instead } = step;
  const trial = callWith(step, argument, foreign);
  const made = instead(() => {
    const { kept } = checked.try(trial);
    return kept && !isStored(checked, foreign) ? { payments: kept.payments, receipts: kept.receipts } : undefined;
  });
  if (!made) return undefined;
  const isForeign = ({ token }: { readonly token: string }): boolean => token === foreign;
  const accepts = `${call.function} accepts ${nameOf(foreign)} as \`${argument.name}\`, which is none of the contract's tokens`;
  const send: ExploitPlan = (script) => script.call(trial);
  const [payment] = made.payments;
  const receipt = made.receipts.find((it) => !isForeign(it));
  if (receipt && payment && made.payments.every(isForeign))
    return finding(`${accepts}, and pays ${amountText(receipt)} for it.`, paying(checked, receipt, send));
  const isIgnored = ![...made.payments, ...made.receipts].some(isForeign);
  if (!payment || !isIgnored || !choosesPayment(step, argument)) return undefined;
  return finding(
    `${accepts}. It then takes ${amountText(payment)} from ${nameOf(payment.holder)}, who named another token.`,
    charging(checked, payment, send),
  );
}

export function takesOnlyListed(law: LawOf<"listed">, step: JudgedStep): RuleResult {
  const { checked, call, history } = step;
  const argument = argumentOf(law, call);
  if (!argument || call.payments.length === 0) return undefined;
  const earlier = history.calls.filter((it) => argumentOf(law, it) && it.payments.length > 0);
  if (earlier.length >= MOST_TRIES_IN_A_CASE) return true;
  const foreign = isStored(checked, argument.value) ? foreignAddresses(step) : [String(argument.value)];
  return worstOf(foreign.map((address) => judgeForeign(step, argument, address))) ?? true;
}

export function foreignSuspicions(law: LawOf<"listed">, step: JudgedStep): Suspicion[] {
  const argument = argumentOf(law, step.call);
  if (!argument) return [];
  return foreignAddresses(step).map((foreign) => ({
    claim: `${law.function} accepts ${nameOf(foreign)} as \`${law.parameter}\`.`,
    plan: (script) => script.call(callWith(step, argument, foreign)),
  }));
}
