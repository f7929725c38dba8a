// The other values of an argument that picks one of a few cases.
import type { Form } from "../../../contract/index.js";
import { fc, spell } from "../../../core/index.js";
import { anyOf } from "../../../infer/values/index.js";

const VARIANT_SAMPLES = 8;

/** Whether the value picks one of a few cases, and holds no data. */
function isPlainCase(form: Form, value: unknown): boolean {
  if (form.kind === "optional") return value !== undefined && isPlainCase(form.item, value);
  if (form.kind === "union") return Object.keys(value ?? {}).join() === "tag";
  return form.kind === "flag" || form.kind === "enum";
}

/** None unless it is a flag or a variant. @param people For a variant that holds an address. */
export function otherCasesOf(form: Form, value: unknown, people: readonly string[]): unknown[] {
  const arbitrary = isPlainCase(form, value) ? anyOf(form, people) : undefined;
  const samples = arbitrary ? fc.sample(arbitrary, { seed: 1, numRuns: VARIANT_SAMPLES }) : [];
  const others = new Map(samples.map((other) => [spell(other), other]));
  others.delete(spell(value));
  return [...others.values()];
}
