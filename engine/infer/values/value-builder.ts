// Makes one plain value of a form, from a caller's choices.
import { spell } from "../../core/values/spell.js";
import type { Builder, FormPlace, ItemPosition, LeafForm } from "./walk.js";

/** Undefined is a value too, that of an absent option, so a value that could be made is wrapped. */
export interface Made {
  readonly value: unknown;
}

export interface ValueChoices extends Pick<Builder<Made>, "deepest" | "around"> {
  readonly leaf: (form: LeafForm, place: FormPlace) => Made | undefined;
  isPresent(place: FormPlace): boolean;
  /** Of a list or a map. */
  lengthOf(place: FormPlace): number;
  caseOf(tags: readonly string[], place: FormPlace): string | undefined;
}

const unwrapped = (parts: readonly Made[]): unknown[] => parts.map(({ value }) => value);

/** A map is a list of pairs, which every chain takes and JSON can hold. */
export function valueBuilder(choices: ValueChoices): Builder<Made> {
  function itemsOf<T>(item: (position: ItemPosition) => T | undefined, place: FormPlace): T[] {
    const count = place.depth < choices.deepest ? choices.lengthOf(place) : 0;
    return Array.from({ length: count }, (_, index) => item({ index, count })).filter((it) => it !== undefined);
  }

  return {
    deepest: choices.deepest,
    around: choices.around,
    leaf: choices.leaf,
    optional: (item, place) => ({
      value: place.depth < choices.deepest && choices.isPresent(place) ? item()?.value : undefined,
    }),
    list: (item, place) => ({ value: unwrapped(itemsOf(item, place)) }),
    map(entry, place) {
      const pairs = itemsOf(entry, place).map(unwrapped);
      return { value: [...new Map(pairs.map((pair) => [spell(pair[0]), pair])).values()] };
    },
    tuple: (items) => ({ value: unwrapped(items) }),
    record: (fields) => ({ value: Object.fromEntries(fields.map(([name, { value }]) => [name, value])) }),
    union(cases, place) {
      // Deep down the smallest case comes first, so that a type that contains itself ends.
      const ordered = place.depth < choices.deepest ? cases : cases.toSorted((left, right) => left.size - right.size);
      const tags = ordered.map(({ tag }) => tag);
      const wanted = choices.caseOf(tags, place);
      const wantedFirst = ordered.toSorted((left, right) => Number(right.tag === wanted) - Number(left.tag === wanted));
      for (const { tag, build } of wantedFirst) {
        const values = build();
        if (values) return { value: values.length > 0 ? { tag, values: unwrapped(values) } : { tag } };
      }
      return undefined;
    },
  };
}
