// A predicate gives only true or false, so the search is steered by how large the numbers are that it goes by.
import type { ChainCall } from "../chain/call.js";
import type { StepRecord } from "../suite/log.js";
import { isRecord } from "../values/plain-data.js";
import { isWhole } from "../values/slots.js";
import { type Feature, featureOf } from "./features.js";

/** Counts up to this are told apart, and larger numbers by their length in bits. */
const LARGEST_COUNT = 32n;
const MOST_SIZES = 16;

function sizeOf(number: bigint): number {
  const magnitude = number < 0n ? -number : number;
  const size = Number(magnitude <= LARGEST_COUNT ? magnitude : LARGEST_COUNT + BigInt(magnitude.toString(2).length));
  return number < 0n ? -size : size;
}

/** Of each number in a value, and of each list's length. */
function sizesIn(value: unknown): number[] {
  if (isWhole(value) || typeof value === "boolean") return [sizeOf(BigInt(value))];
  if (value instanceof Map) return [sizeOf(BigInt(value.size))];
  if (Array.isArray(value)) return [sizeOf(BigInt(value.length)), ...value.slice(0, 2).flatMap(sizesIn)];
  return isRecord(value) ? Object.values(value).flatMap(sizesIn) : [];
}

/** @param reads What its predicate read. One that read nothing goes by the step. */
export function milestoneFeatures(
  name: string,
  isMet: boolean,
  reads: readonly ChainCall[],
  step: StepRecord,
): Feature[] {
  const values =
    reads.length > 0
      ? reads.map((it) => [it.function, it.value] as const)
      : [[step.handler, step.outcome.value] as const];
  const sizes = values.flatMap(([source, value]) =>
    sizesIn(value).map((size, at) => featureOf("near", name, source, at, size)),
  );
  return isMet ? [featureOf("met", name)] : sizes.slice(0, MOST_SIZES);
}
