// Makes a value that was stored, returned or passed elsewhere into one of a part's type. Storage has no types, and
// another struct may share only some fields, so it goes by structure and names and draws whatever is lacking.
import { isParticipant } from "../../../../core/chain/participant.js";
import { deepCopy, isRecord } from "../../../../core/values/plain-data.js";
import { LIKENESS, likenessOf } from "../../../words/likeness.js";
import { fitScalar } from "../../fit.js";
import { integerAs } from "../../likely/candidates.js";
import type { Made } from "../../value-builder.js";
import { type LivePart, LONGEST_LIST, toMap } from "../live-of.js";
import type { DrawnCall } from "./sites.js";

type Drawing = Pick<DrawnCall, "state" | "random">;
type NamedField = readonly [name: string, value: unknown];

/** A stored record is a Map from its fields' names. Undefined for anything but a record. */
export function fieldsIn(source: unknown): NamedField[] | undefined {
  if (isRecord(source)) return Object.entries(source);
  const pairs = source instanceof Map ? [...(source as Map<unknown, unknown>)] : undefined;
  return pairs?.every(([key]) => typeof key === "string") ? (pairs as NamedField[]) : undefined;
}

function recastAll(parts: readonly LivePart[], sources: unknown, drawing: Drawing): unknown[] | undefined {
  if (!Array.isArray(sources) || sources.length !== parts.length) return undefined;
  const made = parts.map((part, at) => recast(part, sources[at], drawing));
  return made.every((it) => it !== undefined) ? made.map(({ value }) => value) : undefined;
}

/** A field may have moved into a struct of its own, or out of one. */
function recastField(part: LivePart, fields: readonly NamedField[], drawing: Drawing): Made | undefined {
  const reachable = [...fields, ...fields.flatMap(([, value]) => fieldsIn(value) ?? [])];
  for (const likeness of [LIKENESS.same, LIKENESS.contains]) {
    for (const [name, value] of reachable) {
      const made = likenessOf(part.name, name) === likeness && recast(part, value, drawing);
      if (made) return made;
    }
  }
  return part.form.kind === "record" ? recastRecord(part, fields, drawing) : undefined;
}

/** Undefined unless at least half of its fields are found. */
function recastRecord({ parts }: LivePart, fields: readonly NamedField[], drawing: Drawing): Made | undefined {
  const found = parts.map((part) => recastField(part, fields, drawing));
  if (found.filter((made) => made !== undefined).length * 2 < parts.length) return undefined;
  const valueAt = (part: LivePart, at: number): unknown =>
    (found[at] ?? part.arbitrary.generate(drawing.random, undefined)).value;
  return { value: Object.fromEntries(parts.map((part, at) => [part.name, valueAt(part, at)])) };
}

/** A call spells a case as `{ tag, values }`, and storage as a list that begins with the tag. */
function recastCase({ cases }: LivePart, source: unknown, drawing: Drawing): Made | undefined {
  const spelled: unknown = isRecord(source) ? [source.tag, source.values ?? []].flat() : source;
  const [tag, ...sources] = Array.isArray(spelled) ? (spelled as unknown[]) : [];
  const parts = cases?.get(tag as string);
  const values = parts && recastAll(parts, sources, drawing);
  return values && { value: values.length > 0 ? { tag, values } : { tag } };
}

function recastList({ parts: [item] }: LivePart, source: unknown, drawing: Drawing): unknown[] | undefined {
  if (!Array.isArray(source) || source.length > (item ? LONGEST_LIST : 0)) return undefined;
  return recastAll(Array<LivePart>(source.length).fill(item as LivePart), source, drawing);
}

function recastMap({ parts }: LivePart, source: unknown, drawing: Drawing): Made | undefined {
  const sources: unknown = source instanceof Map ? [...(source as Map<unknown, unknown>)] : source;
  if (!Array.isArray(sources) || sources.length > LONGEST_LIST) return undefined;
  const pairs = sources.map((pair) => recastAll(parts, pair, drawing));
  return pairs.includes(undefined) ? undefined : { value: toMap(pairs) };
}

function recastLeaf({ form, arbitrary }: LivePart, source: unknown, { state }: Drawing): Made | undefined {
  let value: unknown;
  if (form.kind === "other") value = deepCopy(source);
  else if (form.kind === "address")
    value = isParticipant(source) || typeof source === "string" ? state.spelling(source) : undefined;
  else value = deepCopy(fitScalar(source, form));
  if (value !== undefined && form.kind === "integer") value = integerAs(form, value as bigint);
  if (value !== undefined && form.kind === "enum") value = form.values[form.cases.indexOf(value as string)];
  return arbitrary.canShrinkWithoutContext(value) ? { value } : undefined;
}

/** The value shares nothing with its source. Undefined if the source does not fit. */
export function recast(part: LivePart, source: unknown, drawing: Drawing): Made | undefined {
  switch (part.form.kind) {
    case "optional":
      if (source === undefined || source === null) return { value: undefined };
      return part.parts[0] && recast(part.parts[0], source, drawing);
    case "list":
    case "tuple": {
      const value =
        part.form.kind === "list" ? recastList(part, source, drawing) : recastAll(part.parts, source, drawing);
      return value && { value };
    }
    case "map":
      return recastMap(part, source, drawing);
    case "record": {
      const fields = fieldsIn(source);
      return fields && recastRecord(part, fields, drawing);
    }
    case "union":
      return recastCase(part, source, drawing);
    default:
      return recastLeaf(part, source, drawing);
  }
}
