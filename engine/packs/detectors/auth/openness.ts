// What stands between a newcomer and a call, other than a signature.
import type { Operands } from "../../../contract/index.js";
import { nameOf } from "../../../core/index.js";
import { traceCall } from "../../../infer/proofs/index.js";
import { isSameScalar, type Slot } from "../../../infer/state/index.js";
import { isInitializerName } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import { type CallArguments, type ScalarArgument, withAddressReplaced } from "../../arguments.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";
import { freshValueLike } from "./choices.js";

export type PersonArgument = ScalarArgument & { readonly value: string };

export const signatureText = ({ signers }: ExecutedCall): string =>
  signers.length === 0 ? "nobody's signature" : `the signature of only ${signers.map(nameOf).join(" and ")}`;

/** One that is named for a part, such as an order, initialises the contract only if it does more to set-up's values than count. */
const initializesContract = ({ checked, call }: JudgedStep): boolean =>
  isInitializerName(call.function) ||
  (says(call.function, "initializer of a part") &&
    call.changes.some(
      (change) =>
        checked.records.initialValueOf(change) !== undefined && checked.records.isGlobal(change) && change.delta !== 1n,
    ));

/** What is paid for is bought, and what an initialiser overwrites is reported once, as that. */
export const isFreeUserCall = (step: JudgedStep): boolean =>
  !step.isPrivileged && !step.call.isPaidFor && !initializesContract(step);

/** The people whom the call names, and who did not have to sign it. */
export const absentPeople = ({ checked: { port, people }, call }: JudgedStep): PersonArgument[] =>
  call.scalars.filter(
    (scalar): scalar is PersonArgument =>
      port.addresses.isAddress(scalar.value) && people.isPerson(scalar.value) && !call.signers.includes(scalar.value),
  );

export const hasEffect = ({ changes, receipts, effects }: ExecutedCall): boolean =>
  changes.length > 0 || receipts.length > 0 || effects.upgraded.length > 0;

/** Whether the call takes effect in the step's place, with these arguments and a newcomer for its signers. */
export function worksForNewcomer({ checked, call, instead }: JudgedStep, args = call.args): boolean {
  const newcomer = checked.people.newcomer(0);
  const own = withAddressReplaced(args, call.signers, newcomer);
  return instead(() => checked.tryAs([newcomer], call.function, own, hasEffect) !== undefined);
}

const hasInKey = (slot: Slot | undefined, value: unknown): boolean =>
  slot !== undefined && (slot.keyParts.some((part) => isSameScalar(part, value)) || hasInKey(slot.parent, value));

/** Whether it needs bytes or text that storage does not give away. A secret or a proof is authority enough. */
function needsSecret(step: JudgedStep): boolean {
  const { checked, call, before } = step;
  const candidates = call.scalars.filter(
    ({ value }) =>
      value instanceof Uint8Array || (typeof value === "string" && !checked.port.addresses.isAddress(value)),
  );
  if (candidates.length === 0) return false;
  const isPublic = (value: unknown): boolean =>
    before(() =>
      [...checked.contracts.values()].some((contract) =>
        checked.records.slotsOf(contract).some((slot) => isSameScalar(slot.value, value) || hasInKey(slot, value)),
      ),
    );
  return candidates.some(
    ({ value, changedTo }) => !isPublic(value) && !worksForNewcomer(step, changedTo(freshValueLike(value, checked))),
  );
}

/** Whether someone with no part in the contract could have made the step's call. */
export const isOpenToAll = (step: JudgedStep): boolean =>
  (step.call.signers.length === 0 || worksForNewcomer(step)) && !needsSecret(step);

/** Answers a question on what the call compares and looks for with these arguments, in the step's place. */
export const testOperands = (
  { checked, call, before }: JudgedStep,
  args: CallArguments,
  test: (operands: Operands) => boolean,
): boolean =>
  before(() => test(traceCall(checked.port, { contract: checked.contract, function: call.function, args }).operands));

/** Whether a deadline or another contract's answer, such as a price, may be what lets anyone make the call now. */
export function mayBeDue(step: JudgedStep): boolean {
  const { checked, call } = step;
  const isAsked = (address: string): boolean =>
    address !== checked.address &&
    !checked.tokens.has(address) &&
    !call.writes.some(({ contract }) => contract === address);
  return (
    !checked.port.operandsOf ||
    call.effects.reached.some(isAsked) ||
    testOperands(step, call.args, ({ readsClock }) => readsClock)
  );
}
