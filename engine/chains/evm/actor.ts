// Accounts with keys, which are the same in every run.
import { secp256k1 } from "@noble/curves/secp256k1.js";
import { asParticipant, type Participant } from "../../core/chain/participant.js";
import { Misuse } from "../../core/errors.js";
import { brief } from "../../core/validate.js";
import { bytesOf, hexOfBytes, keccakOf, WORD_DIGITS } from "./hex.js";

/** An address that can take steps. */
export interface Account extends Participant {
  readonly name: string;
  /** In lower case, as every address that Squall gives is. */
  readonly address: string;
}

export interface EcdsaSignature {
  readonly r: Buffer;
  readonly s: Buffer;
  /** 27 or 28. */
  readonly v: bigint;
  /** The 65 bytes of `r`, `s` and `v`. */
  readonly bytes: Buffer;
}

/** An account whose key Squall has. The key comes from the name, so anyone can know it. */
export interface Actor extends Account {
  /** Signs a hash of 32 bytes as it is, with no prefix, so that `ecrecover` gives this actor's address. */
  readonly sign: (hash: Uint8Array | string) => EcdsaSignature;
}

/** Signing takes longer than a call does, and cases sign the same hashes again. */
const MOST_SIGNATURES_KEPT = 1024;

export function createActor(name: string): Actor {
  const key = bytesOf(keccakOf(Buffer.from(`squall actor ${name}`)));
  const address = `0x${keccakOf(secp256k1.getPublicKey(key, false).subarray(1)).slice(-40)}`;
  const signatures = new Map<string, Uint8Array>();
  const signatureOf = (hex: string): Uint8Array => {
    if (signatures.size >= MOST_SIGNATURES_KEPT) signatures.clear();
    const known = signatures.get(hex) ?? secp256k1.sign(bytesOf(hex), key, { prehash: false, format: "recovered" });
    signatures.set(hex, known);
    return known;
  };
  const sign = (hash: unknown): EcdsaSignature => {
    const hex = hexOfBytes(hash);
    if (hex?.length !== WORD_DIGITS) throw new Misuse(`${name}.sign takes a hash of 32 bytes, and got ${brief(hash)}`);
    const signed = Buffer.from(signatureOf(hex));
    const v = 27 + signed.readUInt8(0);
    const bytes = Buffer.concat([signed.subarray(1), Buffer.of(v)]);
    return { r: signed.subarray(1, 33), s: signed.subarray(33), v: BigInt(v), bytes };
  };
  return asParticipant({ name, address, sign }, { name, address });
}
