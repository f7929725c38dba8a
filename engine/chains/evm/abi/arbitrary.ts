// Arbitraries of the values of ABI types.
import fc, { type Arbitrary } from "fast-check";
import { amount } from "../../../core/values/amount.js";
import type { Fields } from "../../../core/values/plain-data.js";
import type { Address } from "../address.js";
import type { AbiField, AbiType } from "./abi-type.js";

const LONGEST_ARRAY = 4;
const LONGEST_BYTES = 68;

function arbitraryOf(type: AbiType, addresses: readonly Address[]): Arbitrary<unknown> {
  switch (type.kind) {
    case "integer":
      return amount(type.min, type.max);
    case "address":
      return fc.constantFrom(...addresses);
    case "bool":
      return fc.boolean();
    case "fixed bytes":
      return fc.uint8Array({ minLength: type.length, maxLength: type.length });
    case "bytes":
      return fc.uint8Array({ maxLength: LONGEST_BYTES });
    case "string":
      return fc.string();
    case "array":
      return fc.array(arbitraryOf(type.item, addresses), {
        minLength: type.length ?? 0,
        maxLength: type.length ?? LONGEST_ARRAY,
      });
    case "struct":
      return arbitraryOfFields(type.fields, addresses);
    case "unsupported":
      throw new TypeError(`Squall cannot draw a value of the type ${type.text}`);
  }
}

export function arbitraryOfFields(fields: readonly AbiField[], addresses: readonly Address[]): Arbitrary<Fields> {
  return fc.record(Object.fromEntries(fields.map(({ name, type }) => [name, arbitraryOf(type, addresses)])));
}
