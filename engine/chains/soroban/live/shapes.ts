// An arbitrary for each type of a spec, whose leaves look at the state in which they are drawn.
import fc, { Arbitrary, type Random, type Stream, type Value } from "fast-check";
import { favouring } from "../../../core/values/amount.js";
import { pick } from "../../../core/values/random.js";
import { spell } from "../../../core/values/spell.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { parseMuxed } from "../muxed.js";
import { arbitraryOf } from "../spec/arbitrary.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { INTEGERS, type IntegerType, isInteger, rangeOf, type Type } from "../spec/entries.js";
import {
  isAddress,
  Picked,
  pickAddress,
  pickBytes,
  pickText,
  type Scene,
  simplerThanMuxed,
  sometimesMuxed,
} from "./leaves.js";
import { numberPicker } from "./numbers.js";

const DEEPEST = 4;
const LENGTHS = [0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 5];

/** As fast-check's own, with the length chosen here. */
class Listed extends Arbitrary<unknown[]> {
  private readonly any: Arbitrary<unknown[]>;

  constructor(
    private readonly item: Arbitrary<unknown>,
    private readonly scene: () => Scene,
  ) {
    super();
    this.any = fc.array(item, { maxLength: 1000 });
  }

  generate(random: Random): Value<unknown[]> {
    const scene = this.scene();
    const usual = (scene.length ??= random.nextInt(0, 3) === 0 ? scene.tokens.length : pick(LENGTHS, random));
    const length = random.nextInt(0, 9) === 0 ? pick(LENGTHS, random) : usual;
    return new fc.Value(
      Array.from({ length }, () => this.item.generate(random, undefined).value),
      undefined,
    );
  }

  canShrinkWithoutContext(value: unknown): value is unknown[] {
    return this.any.canShrinkWithoutContext(value);
  }

  shrink(value: unknown[], context: unknown): Stream<Value<unknown[]>> {
    return this.any.shrink(value, context);
  }
}

const toMap = (pairs: unknown[]): Map<unknown, unknown> => {
  const distinct = new Map((pairs as [unknown, unknown][]).map((pair) => [spell(pair[0]), pair]));
  return new Map(distinct.values());
};

export class Shapes {
  /** @param scene That of the draw in progress. */
  constructor(
    private readonly spec: ContractSpec,
    private readonly scene: () => Scene,
  ) {}

  /** Undefined if it cannot be built without a `Val`. A part with no name of its own takes its parent's. */
  of(type: Type, name: string, depth = 0): Arbitrary<unknown> | undefined {
    const { scene } = this;
    const shape = this.spec.shapeOf(type);
    if (depth > DEEPEST * 2) return undefined;
    const inner = (part: Type, own = name): Arbitrary<unknown> | undefined => this.of(part, own, depth + 1);
    const shallow = (part: Type): Arbitrary<unknown> | undefined => (depth < DEEPEST ? inner(part) : undefined);
    const tuple = (parts: readonly Type[], own = name): Arbitrary<unknown> | undefined => {
      const built = parts.map((part) => inner(part, own));
      return built.every((part) => part !== undefined) ? fc.tuple(...built) : undefined;
    };
    if (isInteger(shape.kind)) return this.integer(shape.kind, name);
    switch (shape.kind) {
      case "address":
        return new Picked((random) => pickAddress(name, meaningOf(name, "address"), scene(), random), isAddress);
      case "muxed_address":
        return new Picked(
          (random) => sometimesMuxed(pickAddress(name, meaningOf(name, "address"), scene(), random), random),
          (value) => isAddress(value) || parseMuxed(value) !== undefined,
          (address) => simplerThanMuxed(address, scene().actors),
        );
      case "string":
      case "symbol": {
        const clean = (text: string): string => (shape.kind === "symbol" ? text.replace(/\W/g, "").slice(0, 32) : text);
        const fits = (value: unknown): boolean => typeof value === "string" && clean(value) === value;
        return new Picked(
          (random) => clean(pickText(scene(), random)),
          fits,
          (text) => (text.length > 1 ? ["a"] : []),
        );
      }
      case "bytes":
      case "bytes_n": {
        const length = shape.kind === "bytes_n" ? shape.length : undefined;
        const fits = (value: unknown): boolean =>
          value instanceof Uint8Array && value.length === (length ?? value.length);
        return new Picked((random) => pickBytes(name, length, scene(), random), fits);
      }
      case "option":
        return fc.option(shallow(shape.item) ?? fc.constant(undefined), { nil: undefined, freq: 3 });
      case "result":
        return inner(shape.ok);
      case "vec": {
        const item = shallow(shape.item);
        return item ? new Listed(item, scene) : fc.constant([]);
      }
      case "map": {
        const pair = depth < DEEPEST ? tuple([shape.key, shape.item]) : undefined;
        return pair
          ? new Listed(pair, scene).map(toMap, (map) => [...(map as Map<unknown, unknown>)])
          : fc.constant(new Map());
      }
      case "tuple":
        return tuple(shape.items);
      case "struct": {
        const fields = shape.fields.map((field) => [field.name, inner(field.type, field.name)] as const);
        if (fields.some(([, field]) => !field)) return undefined;
        return fc.record(Object.fromEntries(fields) as Record<string, Arbitrary<unknown>>, { noNullPrototype: true });
      }
      case "union": {
        const cases = [...shape.cases].flatMap(([tag, types]): Arbitrary<unknown>[] => {
          const values = tuple(types, `${name}_${tag}`);
          const fields = { tag: fc.constant(tag), ...(types.length > 0 && { values }) };
          return values ? [fc.record(fields as Record<string, Arbitrary<unknown>>, { noNullPrototype: true })] : [];
        });
        return cases.length > 0 ? fc.oneof(...cases) : undefined;
      }
      default:
        return arbitraryOf(type, this.spec, []);
    }
  }

  private integer(type: IntegerType, name: string): Arbitrary<unknown> {
    const range = rangeOf(type);
    const choose = numberPicker(type, meaningOf(name, "number"), range);
    const wide = favouring(...range, (random) => choose(random, this.scene())).map(
      (value) => (this.scene().numbers.push(value), value),
      (value) => value as bigint,
    );
    if (INTEGERS[type].bits > 32) return wide;
    return wide.map(Number, (value) => (Number.isInteger(value) ? BigInt(value as number) : (value as never)));
  }
}
