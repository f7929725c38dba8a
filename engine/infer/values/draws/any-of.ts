// An arbitrary of every value of a form, whatever the state.
import fc, { type Arbitrary } from "fast-check";
import type { Form } from "../../../contract/interface.js";
import type { AddressRules } from "../../../contract/port.js";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import { amount } from "../../../core/values/amount.js";
import { spell } from "../../../core/values/spell.js";
import { type Builder, type LeafForm, placeOfParameter, walk } from "../walk.js";
import { type ArbitraryBuilder, evenly, STRUCTURE } from "./structure.js";

type Addresses = readonly (Participant | string)[];

const LONGEST_COLLECTION = 4;
const LONGEST_BYTES = 64;
const WORD_CHARACTERS = fc.constantFrom("a", "b", "c", "X", "0", "_");

/** The simplest alias of each address, then the next of each, since an arbitrary shrinks towards its first values. */
function aliasesByRank(addresses: Addresses, aliasesOf: AddressRules["aliasesOf"]): string[] {
  const ranked = addresses.flatMap((it) => aliasesOf(addressOf(it)).map((alias, rank) => ({ alias, rank })));
  return ranked.sort((left, right) => left.rank - right.rank).map(({ alias }) => alias);
}

function anyLeaf(
  form: LeafForm,
  addresses: Addresses,
  aliasesOf: AddressRules["aliasesOf"],
): Arbitrary<unknown> | undefined {
  switch (form.kind) {
    case "integer":
      return form.isNarrow ? fc.integer({ min: Number(form.min), max: Number(form.max) }) : amount(form.min, form.max);
    case "bytes":
      return fc.uint8Array({ minLength: form.length ?? 0, maxLength: form.length ?? LONGEST_BYTES });
    case "text":
      return form.pattern ? fc.string({ unit: WORD_CHARACTERS }) : fc.string();
    case "address":
      if (addresses.length === 0)
        throw new TypeError(`anyValue needs a list of addresses to draw ${form.typeName ?? "an address"} from`);
      return fc.constantFrom(...addresses, ...(form.takesAliases ? aliasesByRank(addresses, aliasesOf) : []));
    default:
      return evenly(form);
  }
}

/** Undefined if no value can be made without an untyped one. */
export function anyOf(
  form: Form,
  addresses: Addresses,
  aliasesOf: AddressRules["aliasesOf"] = () => [],
): Arbitrary<unknown> | undefined {
  const builder: ArbitraryBuilder = {
    ...STRUCTURE,
    leaf: (leaf) => anyLeaf(leaf, addresses, aliasesOf),
    optional: (item) => fc.option(item() ?? fc.constant(undefined), { nil: undefined }),
    list(item) {
      const items = item();
      return items ? fc.array(items, { maxLength: LONGEST_COLLECTION }) : fc.constant([]);
    },
    map(entry) {
      const pair = entry();
      if (!pair) return fc.constant([]);
      return fc.uniqueArray(fc.tuple(...pair), { maxLength: LONGEST_COLLECTION, selector: ([key]) => spell(key) });
    },
  };
  return walk(form, placeOfParameter(""), builder);
}

/** For a chain's `anyValue`. */
export function requireAnyOf(
  form: Form,
  addresses: Addresses,
  aliasesOf?: AddressRules["aliasesOf"],
): Arbitrary<unknown> {
  const arbitrary = anyOf(form, addresses, aliasesOf);
  if (arbitrary) return arbitrary;
  throw new TypeError(`anyValue cannot draw ${form.typeName ?? "this"}: it needs a Val, whose type only you know`);
}

/** Whether `liveArguments` can draw it. That also draws an untyped value, where the chain says what types it may have. */
export function isDrawable(form: Form): boolean {
  const builder: Builder<true> = {
    deepest: STRUCTURE.deepest,
    leaf(leaf) {
      if (leaf.kind === "other") return !leaf.isUntyped || leaf.types !== undefined || undefined;
      return leaf.kind !== "enum" || leaf.values.length > 0 || undefined;
    },
    optional: () => true,
    list: () => true,
    map: () => true,
    tuple: () => true,
    record: () => true,
    union: (cases) => cases.some(({ build }) => build()) || undefined,
  };
  return walk(form, placeOfParameter(""), builder) ?? false;
}
