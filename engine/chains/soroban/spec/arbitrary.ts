import fc, { type Arbitrary } from "fast-check";
import { amount } from "../../../core/values/amount.js";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import { spell } from "../../../core/values/spell.js";
import { isAccount } from "../address.js";
import { MUXED_IDS, muxedStrkey } from "../muxed.js";
import type { ContractSpec } from "./contract-spec.js";
import { INTEGERS, isInteger, rangeOf, type Type } from "./entries.js";
import { typeName } from "./type-names.js";

/** Past this depth collections are empty and options absent, which ends a type that contains itself. */
const DEEPEST = 4;
const LONGEST_COLLECTION = 4;
const SYMBOL_CHARACTERS = fc.constantFrom("a", "b", "c", "X", "0", "_");

function muxedFormsOf(addresses: readonly (Participant | string)[]): string[] {
  const accounts = addresses.map(addressOf).filter(isAccount);
  return MUXED_IDS.flatMap((id) => accounts.map((base) => muxedStrkey({ base, id })));
}

/** Any value of a type, or undefined if it cannot be built without a `Val`. */
export function arbitraryOf(
  type: Type,
  spec: ContractSpec,
  addresses: readonly (Participant | string)[],
  depth = 0,
): Arbitrary<unknown> | undefined {
  const inner = (part: Type): Arbitrary<unknown> | undefined => arbitraryOf(part, spec, addresses, depth + 1);
  const shallow = (part: Type): Arbitrary<unknown> | undefined => (depth < DEEPEST ? inner(part) : undefined);
  const all = (parts: readonly Type[]): Arbitrary<unknown>[] | undefined => {
    const built = depth < DEEPEST * 2 ? parts.map(inner) : [undefined];
    return built.every((part) => part !== undefined) ? built : undefined;
  };
  const shape = spec.shapeOf(type);
  if (isInteger(shape.kind)) {
    const [min, max] = rangeOf(shape.kind);
    return INTEGERS[shape.kind].bits === 32 ? fc.integer({ min: Number(min), max: Number(max) }) : amount(min, max);
  }
  switch (shape.kind) {
    case "bool":
      return fc.boolean();
    case "void":
      return fc.constant(undefined);
    case "error":
      return fc.record({ type: fc.constant("Contract"), code: fc.nat(9) });
    case "bytes":
      return fc.uint8Array({ maxLength: 64 });
    case "bytes_n":
      return fc.uint8Array({ minLength: shape.length, maxLength: shape.length });
    case "string":
      return fc.string();
    case "symbol":
      return fc.string({ unit: SYMBOL_CHARACTERS });
    case "address":
    case "muxed_address":
      if (addresses.length === 0)
        throw new TypeError(`anyValue needs a list of addresses to draw ${typeName(type)} from`);
      return fc.constantFrom(...addresses, ...(shape.kind === "muxed_address" ? muxedFormsOf(addresses) : []));
    case "option":
      return fc.option(shallow(shape.item) ?? fc.constant(undefined), { nil: undefined });
    case "result":
      return inner(shape.ok);
    case "vec": {
      const item = shallow(shape.item);
      return item ? fc.array(item, { maxLength: LONGEST_COLLECTION }) : fc.constant([]);
    }
    case "map": {
      const key = shallow(shape.key);
      const item = shallow(shape.item);
      if (!key || !item) return fc.constant([]);
      return fc.uniqueArray(fc.tuple(key, item), { maxLength: LONGEST_COLLECTION, selector: ([it]) => spell(it) });
    }
    case "tuple": {
      const items = all(shape.items);
      return items && fc.tuple(...items);
    }
    case "struct": {
      const values = all(shape.fields.map((field) => field.type));
      return (
        values &&
        fc.record(Object.fromEntries(values.map((value, at) => [shape.fields[at]?.name ?? "", value])), {
          noNullPrototype: true,
        })
      );
    }
    case "union": {
      const cases = [...shape.cases].flatMap(([name, types]): Arbitrary<unknown>[] => {
        const tag = fc.constant(name);
        const values = all(types);
        return values
          ? [fc.record({ tag, ...(types.length > 0 && { values: fc.tuple(...values) }) }, { noNullPrototype: true })]
          : [];
      });
      return cases.length > 0 ? fc.oneof(...cases) : undefined;
    }
    case "enum":
    case "error_enum":
      return fc.constantFrom(...shape.cases.map(({ name, value }) => (shape.kind === "enum" ? value : name)));
    default:
      return undefined;
  }
}
