// The properties that every target has, and the search for an input that breaks one.
import assert from "node:assert/strict";
import { messageOf } from "../engine/core/errors.js";
import { inputAt } from "./mutate.js";
import type { Profile } from "./profiles.js";
import type { Target } from "./target.js";

const MOST_REFUSALS = 100;
const LONGEST_REFUSAL = 4096;

export interface Failure {
  readonly case: number;
  readonly reason: string;
  /** Minimised, in base64. */
  readonly input: string;
}

export interface Examination {
  readonly cases: number;
  readonly accepted: number;
  readonly refused: number;
  readonly failures: readonly Failure[];
}

/** Says whether the input was accepted, and throws if a property is broken. */
export async function examineOne(target: Target, input: Buffer): Promise<boolean> {
  const first = await target.evaluate(Buffer.from(input));
  const second = await target.evaluate(Buffer.from(input));
  assert.deepEqual(second, first, "it gave another result the second time");
  if (!("refusals" in first)) return true;
  const { refusals } = first;
  assert.ok(refusals.length > 0 && refusals.every((it) => it.trim() !== ""), "it was refused with no message");
  assert.ok(
    refusals.length <= MOST_REFUSALS && refusals.every(({ length }) => length <= LONGEST_REFUSAL),
    "its diagnostics have no cap",
  );
  return false;
}

/** Without what varies from one input to the next. */
const kindOf = (thrown: unknown): string => messageOf(thrown).replace(/\n.*/s, "").replace(/\d+/g, "N").slice(0, 60);

/** Removes ever shorter runs of bytes, while it still fails in the same way. */
async function minimise(target: Target, input: Buffer, kind: string, mostShrinks: number): Promise<Buffer> {
  let shrinks = 0;
  for (let length = 2 ** Math.floor(Math.log2(input.length || 1)); length >= 1; length /= 2) {
    for (let at = 0; at < input.length && shrinks++ < mostShrinks;) {
      const shorter = Buffer.concat([input.subarray(0, at), input.subarray(at + length)]);
      if (
        await examineOne(target, shorter).then(
          () => false,
          (thrown: unknown) => kindOf(thrown) === kind,
        )
      )
        input = shorter;
      else at += length;
    }
  }
  return input;
}

interface Terms {
  /** Hears of each input before it is evaluated, for whoever must name one that hangs or crashes. */
  readonly onInput?: (input: Buffer) => void;
  readonly mostFailures?: number;
  readonly mostShrinks?: number;
}

export async function examine(
  target: Target,
  { cases, largestInput }: Pick<Profile, "cases" | "largestInput">,
  { onInput, mostFailures = 5, mostShrinks = 1500 }: Terms = {},
): Promise<Examination> {
  const counts = { cases: 0, accepted: 0, refused: 0 };
  const failures = new Map<string, Failure>();
  const watched: Target = { ...target, evaluate: (input) => (onInput?.(input), target.evaluate(input)) };
  for (; counts.cases < cases && failures.size < mostFailures; counts.cases++) {
    const input = inputAt(counts.cases, target, largestInput);
    try {
      counts[(await examineOne(watched, input)) ? "accepted" : "refused"]++;
    } catch (thrown) {
      const kind = kindOf(thrown);
      const reason = thrown instanceof Error ? (thrown.stack ?? thrown.message) : String(thrown);
      if (!failures.has(kind))
        failures.set(kind, {
          case: counts.cases,
          reason: reason.slice(0, LONGEST_REFUSAL),
          input: (await minimise(watched, input, kind, mostShrinks)).toString("base64"),
        });
    }
  }
  const all = [...failures.values()];
  for (const outcome of ["accepted", "refused"] as const) {
    if (all.length === 0 && counts[outcome] === 0)
      all.push({ case: 0, reason: `no input was ${outcome}, so the campaign shows nothing`, input: "" });
  }
  return { ...counts, failures: all };
}
