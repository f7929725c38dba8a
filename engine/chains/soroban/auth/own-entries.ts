// Entries that a handler signs ahead and hands in itself, to try a replayed, expired or altered one.
import * as z from "zod";
import { SuiteError } from "../../../core/errors.js";
import { NO_GAP } from "../../../core/time/gap.js";
import { addressOf } from "../../../core/chain/participant.js";
import type { Stage } from "../../../core/chain/stage.js";
import { rejectPromise, requireFunction } from "../../../core/synchronous.js";
import { validate } from "../../../core/validate.js";
import { addressOption } from "../asset.js";
import type { SorobanChain } from "../chain.js";
import type { Address } from "../client.js";
import { credentialsOption } from "../network.js";
import type { SignOptions } from "../world.js";
import { acceptEntry, type AuthEntry, ledgerOption, nonceOption } from "./entry.js";
import type { EntryTerms } from "./entry-signer.js";

const signOptions = z.strictObject({
  signers: z.array(addressOption).min(1, "expected at least one signer"),
  expiration: ledgerOption.optional(),
  nonce: nonceOption.optional(),
  credentials: credentialsOption.optional(),
});

/** Who made a signature, so that a step which hands it in can name them among its signers. */
const signerOf = new WeakMap<object, Address | undefined>();

export function signAhead(chain: SorobanChain, stage: Stage, options: SignOptions, calls: () => unknown): AuthEntry[] {
  const { signers, nonce, ...given } = validate(signOptions, options, "world.sign");
  requireFunction(calls, "world.sign");
  const signed: AuthEntry[] = [];
  const termsOfNext = (): EntryTerms => {
    const usual = chain.entryTerms;
    const earlier = BigInt(signed.length);
    return {
      credentials: given.credentials ?? usual.credentials,
      expiration: given.expiration ?? usual.expiration,
      // Negative, so that no call which is sent meanwhile uses it up.
      nonceAt: () => (nonce ?? -((BigInt(usual.expiration) << 30n) + (BigInt(chain.signings + 1) << 10n))) + earlier,
    };
  };
  stage.probe(signers, NO_GAP, () => chain.authorizing({ signed, termsOfNext }, calls));
  if (chain.scope?.access !== "read") chain.signings++;
  for (const { address, signature } of signed)
    signerOf.set(
      signature,
      signers.findLast((signer) => addressOf(signer) === address),
    );
  return signed;
}

export function submitWith<T>(chain: SorobanChain, entries: readonly unknown[], calls: () => T): T {
  const given = validate(z.array(z.unknown(), "expected a list of entries"), entries, "world.submit");
  requireFunction(calls, "world.submit");
  if (chain.scope?.access === "read") {
    throw new SuiteError(
      "world.submit would check nothing here, where every call is authorised. Put it in a world.probe.",
    );
  }
  const accepted = given.map((entry, index) => acceptEntry(entry, `world.submit: entry ${index}`));
  chain.scope?.handedIn?.push(...given.flatMap((entry) => signerOf.get((entry as AuthEntry).signature) ?? []));
  return rejectPromise(chain.authorizing({ entries: accepted }, calls), "the function given to world.submit");
}
