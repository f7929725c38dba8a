// What every arbitrary of a form has in common. A corpus records a step as the random choices that made it, so a change
// to the order or the ranges of the choices in this folder changes what the sequences of a saved corpus mean.
import fc, { type Arbitrary } from "fast-check";
import type { Builder, LeafForm } from "../walk.js";

export type ArbitraryBuilder = Builder<Arbitrary<unknown>>;

const recordOf = (fields: Record<string, Arbitrary<unknown>>): Arbitrary<unknown> =>
  fc.record(fields, { noNullPrototype: true });

export const STRUCTURE: Pick<ArbitraryBuilder, "deepest" | "tuple" | "record" | "union"> = {
  deepest: 4,
  tuple: (items) => fc.tuple(...items),
  record: (fields) => recordOf(Object.fromEntries(fields)),
  union(cases) {
    const drawable = cases.flatMap(({ tag, build }) => {
      const values = build();
      if (!values) return [];
      return recordOf({ tag: fc.constant(tag), ...(values.length > 0 && { values: fc.tuple(...values) }) });
    });
    return drawable.length > 0 ? fc.oneof(...drawable) : undefined;
  },
};

/** For a leaf with so few values that none is likelier. Undefined for an untyped one. */
export function evenly(form: Extract<LeafForm, { kind: "flag" | "enum" | "other" }>): Arbitrary<unknown> | undefined {
  if (form.kind === "flag") return fc.boolean();
  if (form.kind === "enum") return form.values.length > 0 ? fc.constantFrom(...form.values) : undefined;
  return form.isUntyped ? undefined : fc.constantFrom(...(form.variants ?? [form.sample]));
}
