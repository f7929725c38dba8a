import * as z from "zod";
import { asParticipant } from "../../../core/chain/participant.js";
import { declaredName } from "../../../core/suite/suite-builder.js";
import { validate } from "../../../core/validate.js";
import { deriveAccount } from "../keys.js";
import type { SetUp } from "../set-up.js";
import { type Account, type Actor, actorOption, ed25519Signer, isActor } from "./actor.js";
import { type AccountActor, viaFactory } from "./via.js";

export interface MultisigOptions {
  /** Each actor's key has the weight given, or 1. */
  readonly signers: readonly (Actor | readonly [Actor, weight: number])[];
  /** The weight that a signature needs. */
  readonly threshold: number;
}

/** A Stellar account that other actors' keys control. As an actor itself, it signs with all of them. */
export interface Multisig extends Account {
  /** The account as these keys sign for it, whether or not they are its signers. */
  via(actors: readonly Actor[] | Actor, options?: { readonly name?: string }): AccountActor;
}

const MOST_SIGNERS = 20;
const weight = z.int().min(1).max(255);
const weighted = z.preprocess(
  (signer) => (isActor(signer) ? [signer, 1] : signer),
  z.tuple([actorOption, weight], "expected an actor, or [actor, weight]"),
);
const multisigOptions = z.strictObject({
  signers: z
    .array(weighted)
    .min(1, "expected at least one signer")
    .max(MOST_SIGNERS, `an account has at most ${MOST_SIGNERS} signers`)
    .refine((signers) => new Set(signers.map(([actor]) => actor)).size === signers.length, "a signer is there twice"),
  threshold: weight,
});
const viaOptions = z.strictObject({ name: declaredName.optional() });

export function createMultisig(setUp: SetUp, name: string, options: MultisigOptions): Multisig {
  const { signers, threshold } = validate(multisigOptions, options, "world.multisig");
  const identity = { name, address: deriveAccount("actor", name).address };
  const weights = signers.map(([{ address }, weight]): [string, number] => [address, weight]);
  setUp.chain.directory.declare(name, identity.address);
  setUp.createAccount(identity.address);
  setUp.chain.sandbox.setSigners(identity.address, weights, threshold);
  setUp.note({ kind: "signers", strkey: identity.address, signers: weights, threshold });

  const actorFor = viaFactory(setUp, identity);
  const via: Multisig["via"] = (actors, options = {}) => {
    const keys = validate(z.array(actorOption), [actors].flat(), `${name}.via`);
    const given = validate(viaOptions, options, `${name}.via`).name;
    return actorFor({ keys, name: given, traits: [], createSigner: () => ed25519Signer(keys) });
  };
  const multisig = asParticipant({ ...identity, via }, identity);
  setUp.chain.keyring.add(multisig, ed25519Signer(signers.map(([actor]) => actor)));
  return setUp.chain.directory.enrol(multisig);
}
