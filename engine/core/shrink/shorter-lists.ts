// fast-check never drops the last item of a list that has a `minLength`.
import { type Arbitrary, Value } from "fast-check";
import { isRecord } from "../values/plain-data.js";

/** What is not on the way to the item keeps its identity, by which fc.constantFrom knows its own. */
function* withoutOneLastItem(value: unknown, above: readonly unknown[]): Generator {
  if (above.includes(value)) return;
  if (Array.isArray(value)) {
    if (value.length > 1) yield value.slice(0, -1);
    for (const [at, item] of value.entries())
      for (const shorter of withoutOneLastItem(item, [...above, value])) yield value.with(at, shorter);
  } else if (isRecord(value)) {
    for (const [key, item] of Object.entries(value))
      for (const shorter of withoutOneLastItem(item, [...above, value])) yield { ...value, [key]: shorter };
  }
}

/** The value with one of its lists a last item short, wherever the arbitrary could have drawn that. */
export function* shorterLists<T>(arbitrary: Arbitrary<T>, value: T): Generator<Value<T>> {
  for (const shorter of withoutOneLastItem(value, []))
    if (arbitrary.canShrinkWithoutContext(shorter)) yield new Value(shorter, undefined);
}
