// `--only`, which chooses among a suite's invariants and checks.

/** A check whose name begins with an id, as "U1 a payment…" does, may be chosen by that alone. */
export const isCheckId = (text: string): boolean => /^[A-Z]\d+$/i.test(text);

export const isNamedBy = (wanted: string, name: string): boolean =>
  name === wanted || (isCheckId(wanted) && name.startsWith(`${wanted.toUpperCase()} `));

/** @param only Undefined chooses all. */
export const isChosen = (only: readonly string[] | undefined, name: string): boolean =>
  only?.some((wanted) => isNamedBy(wanted, name)) ?? true;
