// The little that the check must know of a suite's chain.

export interface Dialect {
  /** Where its `Contract` is declared. */
  readonly packageName: string;
  /** Matches all text that a contract may give as an address. */
  readonly address: RegExp;
  readonly addressAdvice: string;
  readonly integerAdvice: string;
}

const BY_NAME = "Compare an address with addressOf(...) of the actor or the contract";

const SOROBAN: Dialect = {
  packageName: "squall-fuzz",
  address: /^[A-Z2-7]{56,}$/,
  addressAdvice: `${BY_NAME}.`,
  integerAdvice:
    "Make both numbers or both bigints: a 32-bit integer is a number, as in 7, and a wider one a bigint, as in 7n.",
};

const EVM: Dialect = {
  packageName: "squall-fuzz/evm",
  address: /^0x[\da-f]{40}$/,
  addressAdvice: `${BY_NAME}, or with its 40 digits in lower case.`,
  integerAdvice: "Make both bigints: every integer and enum that a contract gives is a bigint, as in 7n.",
};

export const dialectOf = (chain: string | undefined): Dialect => (chain === "evm" ? EVM : SOROBAN);
