// Runs the code of a check, a part or a case, and notes on its trail how it ended.
import { Activity } from "../verdict/activity.js";
import { Concern } from "../suite/concern.js";
import { messageOf, SuiteError } from "../errors.js";
import { describeCall } from "../verdict/evidence.js";
import { spell } from "../values/spell.js";
import { brief } from "../validate.js";
import { Inconclusive, type Ruling } from "./declarations.js";
import { type Trail, trails } from "./trail.js";

export class Skip extends Error {}

/** Puts the contract calls so far among the evidence, so that it stays in order. */
export function noteCalls({ calls, evidence, name: part }: Trail): void {
  for (const call of calls.splice(0))
    evidence.push({
      kind: "note",
      part,
      title: describeCall(call).text,
      value: call.error?.message ?? spell(call.value),
    });
}

function unlessAborted<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason as Error);
    signal.addEventListener("abort", abort);
    void work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}

export async function follow(trail: Trail, run: () => Ruling): Promise<Trail> {
  const named = (reason: string): string => (trail.name === undefined ? reason : `${trail.name}: ${reason}`);
  const fail = (message: string, thrown?: unknown): void => {
    const concern = thrown instanceof Concern ? thrown : undefined;
    trail.decisions++;
    trail.failures.push({
      identity: concern?.subject ?? (thrown instanceof Error ? thrown.name : "false"),
      subject: trail.name ?? concern?.subject,
      message,
      isWarning: concern?.isWarning ?? false,
      evidence: trail.evidence,
      found_in: null,
      shrinking: { attempts: 0, complete: true },
    });
  };
  const activity = new Activity();
  const toItsEnd = async (): Promise<unknown> => {
    try {
      return await trails.run(trail, run);
    } finally {
      while (trail.pending.length > 0) await Promise.allSettled(trail.pending.splice(0));
    }
  };
  trail.renewTime();
  try {
    const returned = await activity.recordUntilDone(() => unlessAborted(trail.signal, toItsEnd));
    // Caught by code that was waiting for a refusal, a misspelt call would pass for one.
    if (activity.misuse) trail.doubts.push(named(messageOf(activity.misuse)));
    else if (returned === false) fail("returned false");
    else if (returned !== true && returned !== undefined)
      trail.doubts.push(named(`it returned ${brief(returned)}. It must return a boolean, or use assert.`));
    else if (returned === true || trail.hasAsserted) trail.decisions++;
    else if (trail.status === "skipped" && trail.skips.length === 0)
      trail.doubts.push(
        named("it neither returned a boolean nor used the `assert` of squall-fuzz, so it could not fail"),
      );
  } catch (thrown) {
    if (thrown instanceof Skip) trail.skips.push(named(thrown.message));
    else if (thrown instanceof Inconclusive || thrown instanceof SuiteError) trail.doubts.push(named(thrown.message));
    else fail(messageOf(thrown), thrown);
  }
  const spot = activity.blindSpot;
  // One of its parts may have told of it.
  if (spot && !trail.doubts.some((doubt) => doubt.endsWith(spot.reason))) trail.doubts.push(named(spot.reason));
  noteCalls(trail);
  return trail;
}
