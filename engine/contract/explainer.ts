// How a chain is given other builds of its code, from which it learns a failure's line and a call's logs.

/**
 * Logs need debug assertions, which could fail before the trap does, so each has a build of its own. Mutants and guards need
 * the lines of the very code that ran, so theirs is optimised as that was.
 */
export type BuildPurpose = "lines" | "logs" | "optimised lines";

/** A second build that would tell more of a call that was described. */
export interface BuildNeed {
  /** Of the code that ran. */
  readonly hash: string;
  readonly purpose: BuildPurpose;
  /** Whether a trap is what it would explain. */
  readonly isForTrap: boolean;
}

export interface SecondBuild extends Pick<BuildNeed, "hash" | "purpose"> {
  readonly code: Uint8Array;
}

export interface WithNeeds<T> {
  readonly result: T;
  readonly needs: readonly BuildNeed[];
}

export interface Explainer {
  /** The calls that `describe` describes are explained with these builds and no others. No verdict rests on them. */
  using<T>(builds: readonly SecondBuild[], describe: () => T): WithNeeds<T>;
}
