import { Keypair, StrKey, xdr } from "@stellar/stellar-sdk/base";
import { sha256 } from "../network.js";
import type { Signed } from "./envelope.js";

export const LOW = 1;
export const MEDIUM = 2;
const MASTER = 0;
const HINT_BYTES = 4;
const HEAVIEST = 255;

type Weighted = Pick<xdr.Signer, "key" | "weight">;

function isSignedBy(key: Uint8Array, message: Uint8Array, signature: Uint8Array): boolean {
  return (
    signature.length === 64 && Keypair.fromPublicKey(StrKey.encodeEd25519PublicKey(key)).verify(message, signature)
  );
}

/** Weighs an envelope's signatures, and remembers which were needed: the network refuses any that was not. */
export class SignatureChecker {
  private readonly used = new Set<xdr.DecoratedSignature>();

  constructor(private readonly signed: Signed) {}

  get hasUnused(): boolean {
    return this.used.size < this.signed.signatures.length;
  }

  meets({ accountId, thresholds, signers }: xdr.AccountEntry, level: number): boolean {
    const master = {
      key: xdr.SignerKey.signerKeyTypeEd25519(accountId.ed25519),
      weight: thresholds.value[MASTER] ?? 0,
    };
    return this.reaches(
      [master, ...signers].filter(({ weight }) => weight > 0),
      thresholds.value[level] ?? 0,
    );
  }

  /** For an account that does not exist. */
  isSignedByKey({ ed25519 }: xdr.PublicKey): boolean {
    return this.reaches([{ key: xdr.SignerKey.signerKeyTypeEd25519(ed25519), weight: 1 }], 1);
  }

  reaches(signers: readonly Weighted[], threshold: number): boolean {
    const isPreauthorised = ({ key }: Weighted): boolean =>
      key.type === "signerKeyTypePreAuthTx" && this.signed.hash.equals(key.preAuthTx.value);
    const left = new Set(signers);
    let total = 0;
    const suffices = (signer: Weighted): boolean => {
      left.delete(signer);
      return (total += Math.min(signer.weight, HEAVIEST)) >= threshold;
    };
    if (signers.filter(isPreauthorised).some(suffices)) return true;
    return this.signed.signatures.some((signature) => {
      const signer = [...left].find(({ key }) => this.isOf(key, signature));
      if (signer) this.used.add(signature);
      return signer !== undefined && suffices(signer);
    });
  }

  private isOf(key: xdr.SignerKey, { hint, signature: { value: signature } }: xdr.DecoratedSignature): boolean {
    const isHinted = (bytes: Uint8Array): boolean => Buffer.from(hint.value).equals(bytes.subarray(-HINT_BYTES));
    if (key.type === "signerKeyTypePreAuthTx") return false;
    if (key.type === "signerKeyTypeHashX")
      return isHinted(key.hashX.value) && sha256(signature).equals(key.hashX.value);
    if (key.type === "signerKeyTypeEd25519")
      return isHinted(key.ed25519.value) && isSignedBy(key.ed25519.value, this.signed.hash, signature);
    const { ed25519, payload } = key.ed25519SignedPayload;
    const tail = payload.subarray(-HINT_BYTES);
    const mixed = ed25519.value.subarray(-HINT_BYTES).map((byte, at) => byte ^ (tail[at] ?? 0));
    return isHinted(mixed) && isSignedBy(ed25519.value, payload, signature);
  }
}
