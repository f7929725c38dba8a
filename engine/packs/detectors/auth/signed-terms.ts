// A signature that covers only a token's transfer leaves out all that the payment was for.
import type { SignedCall } from "../../../contract/index.js";
import { nameOf } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { takeStep } from "../exploits/parts.js";
import type { Suspicion } from "../exploits/script.js";
import { finding, type StepRule } from "../framework/detector.js";
import type { JudgedStep } from "../model/judged-step.js";

/** A call of a token that its signer authorised by itself, and by which some contract gets or may take their tokens. */
function isBarePayment({ contract, function: name, args }: SignedCall, { checked, call }: JudgedStep): boolean {
  const { isAddress } = checked.port.addresses;
  const isToContract = args.some((it) => isAddress(it) && !checked.people.isPerson(it));
  return contract !== call.effects.contract && says(name, "token's transfer", "token's approval") && isToContract;
}

export const signaturesCoverTheirCall: StepRule = (step) => {
  const { call } = step;
  const { signedCalls = [], contract } = call.effects;
  if (signedCalls.length === 0) return undefined;
  const signsForCall = (signer: string): boolean =>
    signedCalls.some((it) => it.signer === signer && it.contract === contract);
  const bare = signedCalls.find((it) => !signsForCall(it.signer) && isBarePayment(it, step));
  if (!bare) return true;
  const signer = nameOf(bare.signer);
  return finding(
    `${call.function} never asks ${signer} to sign for it. ${signer} signs only for ${nameOf(bare.contract ?? "")}.${bare.function}, so anyone who sees that signature can submit it by itself, or with other arguments for ${call.function}.`,
    takeStep(step, { unsignedBy: bare.signer }),
  );
};

export const termsSuspicions = (step: JudgedStep): Suspicion[] =>
  step.call.signers.map((signer) => ({
    claim: `${nameOf(signer)} does not have to sign for ${step.call.function} itself.`,
    plan: takeStep(step, { unsignedBy: signer }),
  }));
