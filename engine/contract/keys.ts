// The keys that contracts check signatures against, when a signature is an argument. Each follows from a name.

export type Curve = "ed25519" | "secp256k1" | "secp256r1";

/** The ways in which a contract may hold a key, under the names that a plan has for them. */
export const KEY_FORMATS = {
  public_key: { curve: "ed25519", length: 32 },
  secp256k1_key: { curve: "secp256k1", length: 65 },
  secp256k1_compressed: { curve: "secp256k1", length: 33 },
  ethereum_address: { curve: "secp256k1", length: 20 },
  passkey: { curve: "secp256r1", length: 65 },
} as const satisfies Record<string, { readonly curve: Curve; readonly length: number }>;

export type KeyKind = keyof typeof KEY_FORMATS;

export const KEY_KINDS = Object.keys(KEY_FORMATS) as readonly KeyKind[];

export const isKeyKind = (kind: string): kind is KeyKind => Object.hasOwn(KEY_FORMATS, kind);

export interface NamedKeys {
  /** The names of the actors that have keys, in the order in which they were made. */
  holders(): string[];
  /** The name need not be an actor's. */
  publicKey(holder: string, kind: KeyKind): Buffer;
  /**
   * The same bytes each time: 64 of them, and over secp256k1 a 65th, which is the recovery id.
   * @param message For ECDSA, its digest.
   */
  sign(holder: string, curve: Curve, message: Uint8Array): Buffer;
}
