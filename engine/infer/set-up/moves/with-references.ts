// Turns concrete arguments back into a plan's.
import type { Reference } from "../../../contract/set-up-plan.js";
import { type Fields, isRecord, mapFields } from "../../../core/values/plain-data.js";
import { scalarKey } from "../../values/index.js";

/** A copy in which each value that one of the references stands for is that reference again. */
export function withReferences(
  args: Fields,
  references: readonly Reference[],
  resolve: (reference: Reference) => unknown,
): Fields {
  const byValue = new Map(references.map((it) => [scalarKey(resolve(it)), it]));
  function inValue(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(inValue);
    if (value instanceof Map) return new Map([...value].map(([key, item]) => [inValue(key), inValue(item)]));
    if (isRecord(value)) return mapFields(value, inValue);
    return (
      (typeof value === "string" || value instanceof Uint8Array ? byValue.get(scalarKey(value)) : undefined) ?? value
    );
  }
  return mapFields(args, inValue);
}
