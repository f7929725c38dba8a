// What a contract compared, looked for and verified in one call.

export interface Compared {
  readonly left: unknown;
  readonly right: unknown;
  /** False where the contract tested an order. What it makes of the host's answer is not known, so that is true. */
  readonly isEquality: boolean;
}

export interface SignatureCheck {
  readonly key: Buffer;
  readonly message: Buffer;
}

/** An ECDSA signature of a digest. Over secp256k1 the key is recovered from the signature, and so is not known. */
export type DigestCheck =
  | { readonly curve: "secp256k1"; readonly digest: Buffer; readonly signature: Buffer }
  | { readonly curve: "secp256r1"; readonly digest: Buffer; readonly key: Buffer };

/** A key that a contract looked for in its storage. */
export interface EntryLookup {
  readonly contract: string;
  readonly key: unknown;
  readonly isFound: boolean;
}

/** A key that it looked for in a map, or an item in a list. */
export interface MemberLookup {
  readonly collection: ReadonlyMap<unknown, unknown> | readonly unknown[];
  readonly sought: unknown;
}

/** Each list is in the order in which things happened. */
export interface Operands {
  /**
   * Integers are bigints, and the rest is decoded as usual. Two words come once for each way to read them: signed,
   * unsigned, as tagged values, and as halves of 128-bit numbers.
   */
  readonly comparisons: readonly Compared[];
  /** Each ed25519 signature that it was about to verify, even if that then trapped. */
  readonly signatures: readonly SignatureCheck[];
  readonly digests: readonly DigestCheck[];
  readonly entries: readonly EntryLookup[];
  readonly members: readonly MemberLookup[];
  /** The addresses whose authority its code asked for, even if it was then refused. */
  readonly signers: readonly string[];
  /** Whether it asked for the ledger's time or number. */
  readonly readsClock: boolean;
}

/** For a chain that cannot see into its contracts. */
export const NO_OPERANDS: Operands = {
  comparisons: [],
  signatures: [],
  digests: [],
  entries: [],
  members: [],
  signers: [],
  readsClock: false,
};
