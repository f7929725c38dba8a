// Values for which no spec gives a type. Their types follow from their JavaScript ones.
import { isParticipant } from "../../../core/chain/participant.js";
import { Misuse } from "../../../core/errors.js";
import { brief } from "../../../core/validate.js";
import { DEEPEST_VALUE, isRecord, setField } from "../../../core/values/plain-data.js";
import { isStrkey } from "../address.js";
import { readTyped, symbolOf, type TypedValue } from "./typed-value.js";
import { parseMuxed } from "../muxed.js";
import { addon } from "../sandbox/addon.js";
import { XdrReader, XdrWriter } from "../sandbox/xdr.js";
import { ContractSpec } from "./contract-spec.js";
import { decodeBytes } from "./decode.js";
import { encodeValue, Val, type ValInput } from "./encode.js";
import { isInteger, type Type } from "./entries.js";
import { typeCalled, typeName } from "./type-names.js";

const NO_SPEC = new ContractSpec([]);
const USUAL_TYPES: Readonly<Record<string, Type>> = {
  bigint: "i128",
  number: "u32",
  boolean: "bool",
  string: "string",
  undefined: "void",
};

/** The type that a record names by its only key, as `{ u64: 5n }` does. */
function typeNamedBy(record: object): Type | undefined {
  const [name = "", ...others] = Object.keys(record);
  if (others.length > 0) return undefined;
  return isInteger(name) || name === "symbol" ? name : typeCalled(name, NO_SPEC);
}

/** @param place What the value is, for an error. */
export function toVal(value: unknown, place: string, depth = 0): Val {
  const inner = (part: unknown): Val => toVal(part, place, depth + 1);
  const spelled = (plain: unknown, type: Type): Val => {
    const out = new XdrWriter();
    encodeValue(out, plain, type, NO_SPEC, place);
    return new Val(out.finish());
  };
  const mapOf = (pairs: readonly (readonly unknown[])[]): Val =>
    spelled(
      pairs.map((pair) => pair.map(inner)),
      { map: { key_type: "val", value_type: "val" } },
    );
  if (depth > DEEPEST_VALUE) throw new Misuse(`${place} is nested more than ${DEEPEST_VALUE} deep`);
  if (value instanceof Val) return value;
  if (isParticipant(value) || isStrkey(value) || (typeof value === "string" && parseMuxed(value)))
    return spelled(value, "muxed_address");
  if (value instanceof Uint8Array) return spelled(value, "bytes");
  if (Array.isArray(value)) return spelled(value.map(inner), { vec: { element_type: "val" } });
  if (value instanceof Map) return mapOf([...value]);
  if (isRecord(value)) {
    const type = typeNamedBy(value);
    if (type) return spelled(Object.values(value)[0], type);
    return mapOf(Object.entries(value).map(([symbol, field]) => [{ symbol }, field]));
  }
  const type = USUAL_TYPES[typeof value];
  if (!type) throw new Misuse(`${place} cannot be ${brief(value)}`);
  return spelled(value, type);
}

/** The bytes that soroban-sdk's `to_xdr` gives for a value. A record is a struct, and `{ u64: 5n }` names a type. */
export const toXdr = (value: unknown): Buffer => addon().canonicalValue(toVal(value, "toXdr: the value").xdr);

function plainOf(value: TypedValue): unknown {
  if (value.kind === "vec") return value.items.map(plainOf);
  if (value.kind !== "map") return decodeBytes(value.xdr);
  const isStruct = value.pairs.length > 0 && value.pairs.every(([key]) => symbolOf(key) !== undefined);
  if (!isStruct) return new Map(value.pairs.map(([key, item]) => [plainOf(key), plainOf(item)]));
  const struct = {};
  for (const [key, field] of value.pairs) setField(struct, symbolOf(key) as string, plainOf(field));
  return struct;
}

/** A map whose keys are all symbols is taken for a struct. */
export const fromUntyped = (xdr: Buffer): unknown => plainOf(readTyped(new XdrReader(xdr)));

function namedByType(value: TypedValue): ValInput {
  switch (value.kind) {
    case "void":
      return undefined;
    case "vec":
      return { "Vec<Val>": value.items.map(namedByType) };
    case "map":
      return { "Map<Val, Val>": new Map(value.pairs.map(([key, item]) => [namedByType(key), namedByType(item)])) };
    case "address":
      return { [isStrkey(value.strkey) ? "Address" : "MuxedAddress"]: value.strkey };
    case "error":
    case "other":
      return new Val(value.xdr);
    default:
      return { [typeName(value.kind === "integer" ? value.type : value.kind)]: decodeBytes(value.xdr) };
  }
}

/** The same value as a person would write it for a `Val` parameter, such as `{ i128: 5n }`. */
export const toValInput = ({ xdr }: Val): ValInput => namedByType(readTyped(new XdrReader(Buffer.from(xdr))));
