// What a contract compared and verified in one call.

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

export interface Operands {
  /**
   * In the order in which they were compared. Integers are bigints, and the rest is decoded as usual. Two words come
   * once for each way to read them: signed, unsigned, as tagged values, and as halves of 128-bit numbers.
   */
  readonly comparisons: readonly Compared[];
  /** Each signature that it was about to verify, even if that then trapped. */
  readonly signatures: readonly SignatureCheck[];
}
