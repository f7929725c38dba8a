// A search inside a check. What it talks to may be timing-dependent, so a failure's evidence is that of when it was seen.
import type { Arbitrary, Value } from "fast-check";
import { randomFrom } from "../values/random.js";
import type { Budget } from "../suite/settings.js";
import { shorterLists } from "../shrink/shorter-lists.js";
import type { Ruling } from "./declarations.js";
import { follow } from "./follow.js";
import type { CheckFailure, Trail } from "./trail.js";

const MOST_SHRINKS = 300;

export interface Search<T> extends Pick<Budget, "cases" | "milliseconds"> {
  readonly seed: number;
  readonly values: Arbitrary<T>;
  readonly run: (value: T) => Ruling;
}

async function shrink<T>({ values, run }: Search<T>, first: Value<T>, failed: Trail, at: number): Promise<Trail> {
  let value = first;
  let simplest = failed;
  let attempts = 0;
  const isCutShort = (): boolean => failed.signal.aborted || attempts >= MOST_SHRINKS;
  for (let isSimpler = true; isSimpler;) {
    isSimpler = false;
    for (const candidate of values.shrink(value.value_, value.context).join(shorterLists(values, value.value_))) {
      if (isCutShort()) break;
      attempts++;
      const trail = await follow(failed.branch(undefined), () => run(candidate.value));
      if (trail.violation?.identity !== failed.violation?.identity) continue;
      value = candidate;
      simplest = trail;
      isSimpler = true;
      break;
    }
  }
  const history = { found_in: { case: at, steps: 0 }, shrinking: { attempts, complete: !isCutShort() } };
  Object.assign(simplest.violation as CheckFailure, history);
  return simplest;
}

/** Gives the trail of the last case, or of the simplest failure, with the counts and warnings of them all. */
export async function searchAll<T>(search: Search<T>, parent: Trail): Promise<Trail> {
  const { seed, values, run, cases, milliseconds } = search;
  const started = performance.now();
  const warnings = new Map<string, CheckFailure>();
  let decisions = 0;
  for (let at = 0; ; at++) {
    const value = values.generate(randomFrom(seed, at), undefined);
    let trail = await follow(parent.branch(undefined), () => run(value.value));
    decisions += Math.min(trail.decisions, 1);
    // Warnings are not shrunk, so the one that is shortest to tell stands for its kind.
    for (const it of trail.failures)
      if (it.isWarning && it.message.length < (warnings.get(it.identity)?.message.length ?? Infinity))
        warnings.set(it.identity, it);
    if (trail.violation) trail = await shrink(search, value, trail, at);
    const isSpent = at + 1 >= cases || performance.now() - started >= milliseconds;
    if (!isSpent && !trail.violation && trail.doubts.length === 0) continue;
    const violations = trail.failures.filter(({ isWarning }) => !isWarning);
    trail.failures.splice(0, Infinity, ...violations, ...warnings.values());
    return Object.assign(trail, { decisions, cases: at + 1 });
  }
}
