// An arbitrary of a form's likely values, which depend on the state in which they are drawn.
import fc, { Arbitrary, type Random, type Stream, Value } from "fast-check";
import type { Form } from "../../../contract/interface.js";
import type { AddressRules } from "../../../contract/port.js";
import { pick } from "../../../core/values/random.js";
import { spell } from "../../../core/values/spell.js";
import { type NumberRole, roleOfNumber } from "../likely/number-roles.js";
import { type Builder, type FormPlace, type LeafForm, walk } from "../walk.js";
import { type CurrentContext, LikelyArbitrary, liveLeaf } from "./live-leaves.js";
import { UntypedArbitrary } from "./live-untyped.js";
import { STRUCTURE } from "./structure.js";

const LENGTHS = [0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 5];
export const LONGEST_LIST = 1000;

/** A parameter, or a part of one, with the means to draw it alone. */
export interface LivePart {
  readonly form: Form;
  /** That of the nearest parameter or field. A union's case says what its values are, as in `limit: Deadline(u64)`. */
  readonly name: string;
  readonly path: string;
  readonly role: NumberRole | undefined;
  readonly arbitrary: Arbitrary<unknown>;
  /** Its fields or items, or a map's key and item. None if it lies so deep that it is always empty. */
  readonly parts: readonly LivePart[];
  /** Those of a union's cases that can be made. */
  readonly cases?: ReadonlyMap<string, readonly LivePart[]>;
}

/** It shrinks as fast-check's own arrays do. Its length is mostly that of the call's other lists, and often one for each token. */
class ListArbitrary extends Arbitrary<unknown[]> {
  private readonly anyLength: Arbitrary<unknown[]>;

  constructor(
    private readonly item: Arbitrary<unknown>,
    private readonly context: CurrentContext,
  ) {
    super();
    this.anyLength = fc.array(item, { maxLength: LONGEST_LIST });
  }

  generate(random: Random): Value<unknown[]> {
    const context = this.context();
    context.listLength ??= random.nextInt(0, 3) === 0 ? context.tokens.length : pick(LENGTHS, random);
    const length = random.nextInt(0, 9) === 0 ? pick(LENGTHS, random) : context.listLength;
    const items = Array.from({ length }, () => this.item.generate(random, undefined).value);
    return new Value(items, undefined);
  }

  canShrinkWithoutContext(value: unknown): value is unknown[] {
    return this.anyLength.canShrinkWithoutContext(value);
  }

  shrink(value: unknown[], context: unknown): Stream<Value<unknown[]>> {
    return this.anyLength.shrink(value, context);
  }
}

/** Keys that are equal and not identical, such as two lists, would both be kept by a Map. */
export function toMap(pairs: unknown[]): Map<unknown, unknown> {
  const distinct = new Map((pairs as [unknown, unknown][]).map((pair) => [spell(pair[0]), pair]));
  return new Map(distinct.values());
}

const toPairs = (map: unknown): unknown[] => [...(map as Map<unknown, unknown>)];

const EMPTY_LIST = new LikelyArbitrary<unknown[]>(
  () => [],
  (value) => Array.isArray(value) && value.length === 0,
);

const nameAt = ({ name, tags }: FormPlace): string => [name, ...tags].join("_");

const arbitrariesOf = (parts: readonly LivePart[]): Arbitrary<unknown>[] => parts.map(({ arbitrary }) => arbitrary);

/** The builder's `around` then adds what the walk knows of the part. */
const unplaced = (arbitrary: Arbitrary<unknown>, parts: readonly LivePart[] = []): LivePart =>
  ({ arbitrary, parts }) as LivePart;

/** Undefined if no value can be made. */
export function liveOf(whole: Form, at: FormPlace, context: CurrentContext, rules: AddressRules): LivePart | undefined {
  function leafArbitrary(form: LeafForm, place: FormPlace): Arbitrary<unknown> | undefined {
    if (form.kind !== "other" || !form.isUntyped || !form.types) return liveLeaf(form, nameAt(place), context, rules);
    const inner = { ...place, depth: place.depth + 1 };
    return new UntypedArbitrary(form, nameAt(place), context, (type) => walk(type.form, inner, builder)?.arbitrary);
  }

  const builder: Builder<LivePart> = {
    deepest: STRUCTURE.deepest,
    around(form, place, build) {
      const part = build();
      const name = nameAt(place);
      return part && { ...part, form, name, path: place.path, role: roleOfNumber(form, name) };
    },
    leaf(form, place) {
      const arbitrary = leafArbitrary(form, place);
      return arbitrary && unplaced(arbitrary);
    },
    optional(build) {
      const item = build();
      const arbitrary = fc.option(item?.arbitrary ?? fc.constant(undefined), { nil: undefined, freq: 3 });
      return unplaced(arbitrary, item ? [item] : []);
    },
    list(build) {
      const item = build();
      return item ? unplaced(new ListArbitrary(item.arbitrary, context), [item]) : unplaced(EMPTY_LIST);
    },
    map(build) {
      const pair = build();
      const pairs = pair ? new ListArbitrary(fc.tuple(...arbitrariesOf(pair)), context) : EMPTY_LIST;
      return unplaced(pairs.map(toMap, toPairs), pair);
    },
    tuple: (items) => unplaced(STRUCTURE.tuple(arbitrariesOf(items)), items),
    record: (fields) =>
      unplaced(
        STRUCTURE.record(fields.map(([name, { arbitrary }]) => [name, arbitrary])),
        fields.map(([, field]) => field),
      ),
    union(builders, place) {
      const cases = new Map<string, LivePart[]>();
      for (const { tag, build } of builders) {
        const values = build();
        if (values) cases.set(tag, values);
      }
      const built = [...cases].map(([tag, parts]) => ({ tag, size: parts.length, build: () => arbitrariesOf(parts) }));
      const arbitrary = STRUCTURE.union(built, place);
      return arbitrary && { ...unplaced(arbitrary), cases };
    },
  };
  return walk(whole, at, builder);
}
