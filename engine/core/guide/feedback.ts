import type { Feature } from "./features.js";
import type { Rank } from "./leads.js";
import type { Script } from "./script.js";

/** A way to reach some features for less than was known. */
export interface CorpusCandidate {
  readonly script: Script;
  readonly costs: ReadonlyMap<Feature, number>;
  readonly case: number;
}

/** A sequence with one argument set to what a contract compared it with. */
export interface Lead {
  readonly key: Feature;
  readonly rank: Rank;
  readonly script: Script;
  /** The step whose argument it sets. */
  readonly edited: number;
}

/** What some cases learned for guidance. The lists are in case order. */
export interface Feedback {
  readonly candidates: CorpusCandidate[];
  readonly leads: Lead[];
  /** How many cases reached each feature. */
  readonly hits: Map<Feature, number>;
  /** The guards that they took, each with the first steps that led to it. */
  readonly guards: Map<Feature, Script>;
  /** The functions that handlers called, by `functionKey`, and those that their calls were seen to run, by their entries' ids. */
  readonly called: Set<string | number>;
}

export const functionKey = (codeHash: string | undefined, name: string): string => `${codeHash} ${name}`;

export const emptyFeedback = (): Feedback => ({
  candidates: [],
  leads: [],
  hits: new Map(),
  guards: new Map(),
  called: new Set(),
});
