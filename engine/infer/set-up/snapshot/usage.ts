// How each function is to be called, going by its trial calls.
import type { ScratchLedger } from "../../../contract/scratch-ledger.js";
import type { FunctionUsage } from "../../../contract/set-up-plan.js";
import type { Participant } from "../../../core/chain/participant.js";
import { NO_GAP } from "../../../core/time/gap.js";
import { type SignedCall, signersOf } from "./signers.js";
import { stateChangingFunctions, type TrialCall } from "./trial-calls.js";
import type { DeployedContract } from "../wiring/roster.js";

const MOST_SIGNERS = 4;

/** A refused call has forgotten its auth, so signers are added one by one until it is refused for another reason. */
function signedCallOf(ledger: ScratchLedger, { contract, call: { effects } }: TrialCall): SignedCall | undefined {
  const { args, error } = effects;
  if (!error) return { args, signers: new Set(effects.authorizers) };
  if (error.kind === "over_limit") return undefined;
  const { port } = ledger;
  const request = { contract: ledger.participant(contract.name) as Participant, function: effects.function, args };
  const signers: string[] = [];
  while (signers.length < MOST_SIGNERS) {
    const missing = port.stage.quietProbe(signers, NO_GAP, () => port.call(request).missingSigner);
    if (missing === undefined) break;
    signers.push(missing);
  }
  return signers.length > 0 ? { args, signers: new Set(signers) } : undefined;
}

/** A function that needs no signer and no token is left out. */
export function learnUsage(
  ledger: ScratchLedger,
  contracts: readonly DeployedContract[],
  trials: Iterable<TrialCall>,
  admins: readonly string[],
): FunctionUsage[] {
  const signedCalls = new Map<string, SignedCall[]>();
  const tokenParameters = new Map<string, readonly string[]>();
  for (const trial of trials) {
    const { effects } = trial.call;
    const key = `${trial.contract.name} ${effects.function}`;
    const signed = signedCallOf(ledger, trial);
    if (signed) signedCalls.set(key, [...(signedCalls.get(key) ?? []), signed]);
    if (trial.tokenParameters && !effects.error) tokenParameters.set(key, trial.tokenParameters);
  }
  const addresses = new Map(admins.map((name) => [name, ledger.addressOf(name)]));
  const usage = contracts.flatMap(({ name, code }) =>
    stateChangingFunctions(code).map((form): FunctionUsage => {
      const key = `${name} ${form.name}`;
      const signers = signersOf(form, signedCalls.get(key) ?? [], addresses, code.signatureCheckers.has(form.name));
      return { contract: name, function: form.name, ...signers, tokenParameters: tokenParameters.get(key) ?? [] };
    }),
  );
  return usage.filter((it) => it.signingParameters.length + it.signingAdmins.length + it.tokenParameters.length > 0);
}
