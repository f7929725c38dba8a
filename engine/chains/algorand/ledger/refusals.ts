/** A network would refuse the group too. The message is worded as algod's, which facilitators match on. */
export class Rejection extends Error {
  /** Which transaction of the group is at fault, if one is. */
  index: number | undefined;
}

/** The ledger cannot tell what a network would do. The message names what it lacks, such as "logic signatures". */
export class Unmodelled extends Error {}

export function need(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Rejection(message);
}

/** Marks a rejection with the transaction that caused it. */
export function atIndex<T>(index: number, work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof Rejection) thrown.index = index;
    throw thrown;
  }
}
