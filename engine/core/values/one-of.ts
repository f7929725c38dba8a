import { type Arbitrary, constantFrom, pre } from "fast-check";

/** Draws one of the items. With none the step is skipped, where `fc.constantFrom` throws. */
export function oneOf<T>(items: Iterable<T>): Arbitrary<T> {
  const list = [...items];
  pre(list.length > 0);
  return constantFrom(...list);
}
