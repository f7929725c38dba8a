// How hard one goal is sought.

export interface Effort {
  /** For the solver, since the last new refusal. */
  readonly tries: number;
  /** For each refusal. */
  readonly enablers: number;
  readonly longestRoute: number;
  /** A goal that has cost this much is not taken up again merely because the state has changed. */
  readonly work: number;
}

/** Every goal gets the least effort before any gets more, since most are reached with little once others have been. */
export const EFFORTS: readonly Effort[] = [
  { tries: 6, enablers: 4, longestRoute: 4, work: 1.2e8 },
  { tries: 24, enablers: 8, longestRoute: 6, work: 4e8 },
  { tries: 80, enablers: 14, longestRoute: 8, work: 8e8 },
];
