// A signature that covers only an inner call, such as a token's transfer, leaves out all that the payment was for.
import type { SignedCall } from "../../../contract/index.js";
import { nameOf } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { takeStep } from "../exploits/parts.js";
import type { Suspicion } from "../exploits/script.js";
import { finding, type StepRule } from "../framework/detector.js";
import type { JudgedStep } from "../model/judged-step.js";

/** Whether an inner call that its signer authorised by itself costs them something, and leaves out what that is for. */
function isPartial({ signer, contract, function: name, args }: SignedCall, { checked, call }: JudgedStep): boolean {
  if (says(name, "burns")) return !says(call.function, "burns");
  if (says(name, "token's transfer", "token's approval"))
    return args.some((it) => checked.port.addresses.isAddress(it) && !checked.people.isPerson(it));
  // Such as the hops of one swap. A call that gathers several people's own orders is meant to leave each by itself.
  const { signedCalls = [] } = call.effects;
  return (
    signedCalls.length > 1 && signedCalls.every((it) => it.signer === signer) && checked.contracts.has(contract ?? "")
  );
}

export const signaturesCoverTheirCall: StepRule = (step) => {
  const { checked, call } = step;
  const { signedCalls = [], contract } = call.effects;
  if (signedCalls.length === 0) return undefined;
  const signsForCall = (signer: string): boolean =>
    signedCalls.some((it) => it.signer === signer && it.contract === contract);
  // A contract that authorises a call in its callback makes no signature that another could submit.
  const bare = signedCalls.find(
    (it) => checked.people.isPerson(it.signer) && !signsForCall(it.signer) && isPartial(it, step),
  );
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
