// The arguments that a mock's function is given, and the result that it gives.
import { Misuse } from "../../../../core/errors.js";
import { brief } from "../../../../core/validate.js";
import { XdrWriter } from "../../sandbox/xdr.js";
import type { ContractSpec, Shape } from "../../spec/contract-spec.js";
import { decodeBytes } from "../../spec/decode.js";
import { encodeValue, Val } from "../../spec/encode.js";
import { type Field, INTEGERS, isInteger, TAG, type Type } from "../../spec/entries.js";
import { typeName } from "../../spec/type-names.js";
import { fromUntyped, toVal } from "../../spec/untyped.js";

const TAGS: Partial<Record<Shape["kind"], number>> = {
  ...TAG,
  bytes_n: TAG.bytes,
  muxed_address: TAG.address,
  tuple: TAG.vec,
  union: TAG.vec,
  struct: TAG.map,
  enum: INTEGERS.u32.tag,
  error_enum: TAG.error,
};

/** It goes by the outside of the value alone. */
function mayBe(tag: number, type: Type, spec: ContractSpec): boolean {
  const shape = spec.shapeOf(type);
  if (shape.kind === "option") return tag === TAG.void || mayBe(tag, shape.item, spec);
  return tag === (isInteger(shape.kind) ? INTEGERS[shape.kind].tag : (TAGS[shape.kind] ?? tag));
}

export const decodeAs = (xdr: Buffer, type: Type, spec: ContractSpec): unknown =>
  spec.shapeOf(type).kind === "val" ? fromUntyped(xdr) : decodeBytes(xdr, type, spec);

/** A caller's types are fixed in its code, so one that differs is a mistake in the mock. */
export function argumentOf(xdr: Buffer, { name, type }: Field, spec: ContractSpec): unknown {
  if (mayBe(xdr.readUInt32BE(0), type, spec)) return decodeAs(xdr, type, spec);
  const advice = 'Give it the type that the caller has, or "Val".';
  throw new Misuse(
    `its argument ${name} is declared as ${typeName(type)}, and got ${brief(fromUntyped(xdr))} of another type. ${advice}`,
  );
}

export function resultOf(value: unknown, type: Type, spec: ContractSpec): Uint8Array {
  if (value instanceof Val || spec.shapeOf(type).kind === "val") return toVal(value, "its result").xdr;
  const out = new XdrWriter();
  encodeValue(out, value, type, spec, "its result");
  return out.finish();
}
