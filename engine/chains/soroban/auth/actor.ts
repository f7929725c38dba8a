import * as z from "zod";
import { SuiteError } from "../../../core/errors.js";
import { asParticipant, isParticipant, type Participant } from "../../../core/chain/participant.js";
import { shortNameOf, tryAddressToXdr } from "../address.js";
import { type AccountKey, deriveAccount } from "../keys.js";
import { scval } from "../sandbox/scval.js";
import type { SetUp } from "../set-up.js";
import type { Signer } from "./keyring.js";
import { publicKeyOf, signAs } from "./named-keys.js";

/** Whoever takes a step: an address, and a way to sign for it. */
export interface Account extends Participant {
  readonly name: string;
  /** Its strkey. */
  readonly address: string;
}

/** For a contract that recovers the key from a signature. */
export interface Secp256k1Key {
  /** 65 bytes. */
  readonly publicKey: Buffer;
  /** 33 bytes. */
  readonly compressed: Buffer;
  /** 20 bytes. */
  readonly ethereumAddress: Buffer;
  /** Its signature of a digest of 32 bytes: 64 bytes, and then the recovery id, 0 or 1. */
  readonly sign: (digest: Uint8Array) => Buffer;
}

/** An account with a key, 10,000 XLM and no trustlines. */
export interface Actor extends Account {
  /** The 32 bytes of its Ed25519 key. */
  readonly publicKey: Buffer;
  /** The 65 bytes of the P-256 key of its passkey. */
  readonly passkey: Buffer;
  readonly secp256k1: Secp256k1Key;
  /** Its Ed25519 signature of these bytes. */
  readonly sign: (message: Uint8Array) => Buffer;
}

export const isActor = (value: unknown): value is Actor =>
  isParticipant(value) && (value as Partial<Actor>).publicKey instanceof Uint8Array;

export const actorOption = z.custom<Actor>(isActor, "expected an actor from world.actors");

/** Signs for a Stellar account with these keys. */
export function ed25519Signer(keys: readonly Pick<AccountKey, "publicKey" | "sign">[]): Signer {
  const ordered = keys.toSorted((left, right) => left.publicKey.compare(right.publicKey));
  return ({ payload }) =>
    scval.vec(
      ordered.map((key) =>
        scval.struct({ public_key: scval.bytes(key.publicKey), signature: scval.bytes(key.sign(payload)) }),
      ),
    );
}

export function impersonate({ chain: { directory } }: SetUp, address: string, given: string | undefined): Account {
  const known = directory.names.get(address);
  const name = given ?? known ?? shortNameOf(address);
  if (directory.addressOf(name) !== address) directory.declare(name, address);
  return directory.enrol(asParticipant({ name, address }, { name, address }));
}

export function createActor(setUp: SetUp, name: string): Actor {
  if (tryAddressToXdr(name))
    throw new SuiteError(`world.actors takes names, and makes new keys. To act as ${name}, use world.actor.`);
  const key = deriveAccount("actor", name);
  setUp.chain.directory.declare(name, key.address);
  setUp.createAccount(key.address);
  const actor = {
    name,
    ...key,
    get passkey(): Buffer {
      return publicKeyOf(name, "passkey");
    },
    get secp256k1(): Secp256k1Key {
      return {
        publicKey: publicKeyOf(name, "secp256k1_key"),
        compressed: publicKeyOf(name, "secp256k1_compressed"),
        ethereumAddress: publicKeyOf(name, "ethereum_address"),
        sign: (digest) => signAs(name, "secp256k1", digest),
      };
    },
  };
  const participant = asParticipant(actor, { name, address: key.address });
  setUp.chain.keyring.add(participant, ed25519Signer([key]));
  return setUp.chain.directory.enrol(participant);
}
