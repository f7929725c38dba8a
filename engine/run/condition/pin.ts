// The way out wherever a symbolic value cannot be followed: it is taken as it was in the finding, on the proviso that it still is.
import { isParticipant } from "../../core/chain/participant.js";
import { deepCopy, isRecord, mapFields } from "../../core/values/plain-data.js";
import { not, operation } from "../../core/values/terms.js";
import type { Term } from "../../protocol/report.js";
import { evaluate } from "./evaluate.js";
import type { Interpretation } from "./interpretation.js";
import { Alternatives, FilteredList, NotUnderstood, ResultPart, Scalar, scalarOf } from "./values.js";

export function pinTest({ branches, results }: Interpretation, test: Term): boolean {
  const decided = branches.decided(test);
  const answer = evaluate(decided, results) === true;
  branches.provide(answer ? decided : not(decided));
  return answer;
}

function pinScalar(run: Interpretation, { term, type }: Scalar): unknown {
  if (type === "boolean") return pinTest(run, term);
  const value = evaluate(term, run.results);
  run.branches.provide(operation("==", term, (scalarOf(value) as Scalar).term));
  return type === "number" ? Number(value) : value;
}

/** Gives a value with nothing symbolic in it. One that had nothing keeps its identity, as it may be a Map's key. */
export function pin(run: Interpretation, value: unknown): unknown {
  run.seen(value);
  if (value instanceof Scalar) return pinScalar(run, value);
  if (value instanceof Alternatives) return pin(run, pinTest(run, value.test) ? value.yes : value.no);
  if (value instanceof FilteredList)
    return value.entries.filter(({ when }) => pinTest(run, when)).map(({ item }) => pin(run, item));
  if (value instanceof ResultPart) {
    run.branches.provide(value.as("unchanged"));
    return deepCopy(value.sample);
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => pin(run, item));
    return items.every((item, at) => Object.is(item, value[at])) ? value : items;
  }
  if (isRecord(value)) {
    if (Object.values(Object.getOwnPropertyDescriptors(value)).some((field) => !("value" in field)))
      throw new NotUnderstood("a record with a getter");
    const fields = mapFields(value, (field) => pin(run, field));
    return Object.keys(value).every((key) => Object.is(fields[key], value[key])) ? value : fields;
  }
  const isData = Object(value) !== value || [Map, Set, Uint8Array].some((type) => value instanceof type);
  if (isData || isParticipant(value)) return value;
  throw new NotUnderstood("an object with code of its own");
}
