// What an early case did. A suite that keeps all its state in ghosts does the same when that case is played again.
import { createHash } from "node:crypto";
import type { StepRecord } from "../suite/log.js";
import type { Lessons } from "../search/rounds.js";
import { spell } from "../values/spell.js";
import type { Suite } from "../suite/suite.js";
import { identityOf } from "../chain/participant.js";

const CASES = 4;
const LONGEST = 64;

export interface Transcript {
  readonly case: number;
  readonly lessons: Lessons;
  readonly steps: { readonly handler: string; readonly digest: string }[];
}

/** The search checks its costly invariants only in these cases. */
export const isCostlyCase = (index: number): boolean => Number.isInteger(Math.sqrt(index));

/** Undefined for all but the first few drawn cases that are cheap to play again. */
export function beginTranscript(suite: Suite, index: number, lessons: Lessons): Transcript | undefined {
  const nth = index - suite.sequences.length;
  if (!suite.monitor || nth < 0 || nth >= CASES) return undefined;
  if (isCostlyCase(index) && suite.invariants.some(({ costly }) => costly)) return undefined;
  return { case: index, lessons, steps: [] };
}

/** @param extra All else that the suite's code did in the step: its skips, its reads and its invariants' answers. */
export function transcribe({ steps }: Transcript, step: StepRecord, extra: readonly unknown[]): void {
  if (steps.length === LONGEST) return;
  const { handler, actor, args, gap, outcome, calls } = step;
  const hash = createHash("sha256").update(spell([identityOf(actor).name, args, gap, outcome.kind, extra]));
  for (const { request } of calls) hash.update(request);
  steps.push({ handler, digest: hash.digest("base64") });
}
