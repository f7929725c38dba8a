// An arbitrary of a form's likely values, which depend on the state in which they are drawn.
import fc, { Arbitrary, type Random, type Stream, Value } from "fast-check";
import type { NamedForm } from "../../../contract/interface.js";
import type { AddressRules } from "../../../contract/port.js";
import { pick } from "../../../core/values/random.js";
import { spell } from "../../../core/values/spell.js";
import { placeOfParameter, walk } from "../walk.js";
import { type CurrentContext, liveLeaf } from "./live-leaves.js";
import { type ArbitraryBuilder, STRUCTURE } from "./structure.js";

const LENGTHS = [0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 5];
const LONGEST_LIST = 1000;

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
function toMap(pairs: unknown[]): Map<unknown, unknown> {
  const distinct = new Map((pairs as [unknown, unknown][]).map((pair) => [spell(pair[0]), pair]));
  return new Map(distinct.values());
}

const toPairs = (map: unknown): unknown[] => [...(map as Map<unknown, unknown>)];

/** Undefined if no value can be made without an untyped one. */
export function liveOf(input: NamedForm, context: CurrentContext, rules: AddressRules): Arbitrary<unknown> | undefined {
  const builder: ArbitraryBuilder = {
    ...STRUCTURE,
    // A union's case says what its values are, as in `limit: Deadline(u64)`.
    leaf: (form, { name, tags }) => liveLeaf(form, [name, ...tags].join("_"), context, rules),
    optional: (item) => fc.option(item() ?? fc.constant(undefined), { nil: undefined, freq: 3 }),
    list(item) {
      const items = item();
      return items ? new ListArbitrary(items, context) : fc.constant([]);
    },
    map(entry) {
      const pair = entry();
      return pair ? new ListArbitrary(fc.tuple(...pair), context).map(toMap, toPairs) : fc.constant(new Map());
    },
  };
  return walk(input.form, placeOfParameter(input.name), builder);
}
