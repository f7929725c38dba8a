// The consensus parameters that payments meet. Amounts are in microAlgos.

export const MIN_FEE = 1000n;
/** For an account, and again for each asset that it holds. */
export const MIN_BALANCE = 100_000n;
export const MOST_IN_GROUP = 16;
/** Rounds between a transaction's first and last. */
export const LONGEST_LIFE = 1000n;
