// Arguments that are filled together, by their names, from one earlier call or one stored record.
import type { StoredEntry } from "../../../contract/storage.js";
import { type IsAddress, type Slot, walkSlots } from "../../../core/values/slots.js";
import type { NamedValue } from "../../state/index.js";
import type { Assignment } from "../../solver/index.js";
import type { ArgumentPart } from "../../values/index.js";
import { LIKENESS, likenessOf } from "../../words/likeness.js";
import type { SentLeaves } from "./sent-leaves.js";

const MOST_SAMPLES = 3;
const MOST_LIST_ITEMS = 4;

/** Values that belong together, in order. A name may have several, as the items of a list do. */
export type Sample = readonly Pick<NamedValue, "name" | "value">[];

/** One for each record, at any depth, with the scalars of the record itself and those of the keys that lead to it. */
export function storedSamples(entries: readonly StoredEntry[], isAddress: IsAddress): Sample[] {
  const records = new Map<Slot, { name: string; value: unknown }[]>();
  const items = entries.flatMap((entry) => entry.items);
  walkSlots(items, { isAddress, mostListItems: MOST_LIST_ITEMS }, (slot) => {
    if (!slot.isScalar || !slot.parent || slot.label === undefined) return;
    const keys = slot.root.keyData.map((value) => ({ name: `${slot.root.name} id`, value }));
    records.set(slot.parent, [...(records.get(slot.parent) ?? keys), { name: slot.label, value: slot.value }]);
  });
  return [...records.values()];
}

/** @param samples The likeliest first. */
export function suggestionsFromSamples(
  samples: readonly Sample[],
  assignment: Assignment,
  leaves: SentLeaves,
): Assignment[] {
  const filled = samples.map((sample) => {
    const matches = leaves.all.flatMap((part): { part: ArgumentPart; value: unknown; score: number }[] => {
      const fitting = sample.filter(({ value }) => leaves.operandFor(part, value) !== undefined);
      const score = Math.max(0, ...fitting.map(({ name }) => likenessOf(name, part.place.name)));
      const alike = fitting.filter(
        ({ name }) => score >= LIKENESS.contains && likenessOf(name, part.place.name) === score,
      );
      const { value } = alike[part.place.position?.index ?? 0] ?? {};
      return value === undefined ? [] : [{ part, value, score }];
    });
    const changed = leaves.changed(
      assignment,
      matches.map(({ part, value }) => [part, value]),
    );
    return { changed, score: matches.reduce((sum, it) => sum + it.score, 0) };
  });
  return filled
    .filter(({ score }) => score >= LIKENESS.same)
    .sort((left, right) => right.score - left.score)
    .flatMap(({ changed }) => changed ?? [])
    .slice(0, MOST_SAMPLES);
}
