// A value with the type that it had in XDR. Generated code must say it, and a decoded value has lost it.
import { readAddress } from "../address.js";
import { XdrReader } from "../sandbox/xdr.js";
import { type HostError, readHostError, sliceValue } from "./decode.js";
import { INTEGERS, type IntegerType, TAG } from "./entries.js";

export type TypedValue = { readonly xdr: Buffer } & (
  | { readonly kind: "integer"; readonly type: IntegerType; readonly value: bigint }
  | { readonly kind: "bool"; readonly value: boolean }
  | { readonly kind: "void" | "other" }
  | { readonly kind: "error"; readonly error: HostError }
  | { readonly kind: "bytes" | "string" | "symbol"; readonly bytes: Buffer }
  | { readonly kind: "address"; readonly strkey: string }
  | { readonly kind: "vec"; readonly items: readonly TypedValue[] }
  | { readonly kind: "map"; readonly pairs: readonly (readonly [TypedValue, TypedValue])[] }
);

export function readTyped(outer: XdrReader): TypedValue {
  const xdr = sliceValue(outer);
  const input = new XdrReader(xdr);
  const tag = input.u32();
  const [type, integer] = Object.entries(INTEGERS).find(([, it]) => it.tag === tag) ?? [];
  if (integer)
    return { xdr, kind: "integer", type: type as IntegerType, value: input.integer(integer.bits / 32, integer.signed) };
  const blob = (["bytes", "string", "symbol"] as const).find((kind) => TAG[kind] === tag);
  if (blob) return { xdr, kind: blob, bytes: input.bytes() };
  switch (tag) {
    case TAG.bool:
      return { xdr, kind: "bool", value: input.bool() };
    case TAG.error:
      return { xdr, kind: "error", error: readHostError(input) };
    case TAG.address:
      return { xdr, kind: "address", strkey: readAddress(input) };
    case TAG.vec:
      return { xdr, kind: "vec", items: input.bool() ? input.list(() => readTyped(input)) : [] };
    case TAG.map:
      return {
        xdr,
        kind: "map",
        pairs: input.bool() ? input.list(() => [readTyped(input), readTyped(input)] as const) : [],
      };
    default:
      return { xdr, kind: tag === TAG.void ? "void" : "other" };
  }
}

export const symbolOf = (value: TypedValue | undefined): string | undefined =>
  value?.kind === "symbol" ? value.bytes.toString() : undefined;

/** A struct's value for a field. With SDK 28 one that is absent reads as void. */
export function fieldOf(struct: Extract<TypedValue, { kind: "map" }>, name: string): TypedValue {
  return (
    struct.pairs.find(([key]) => symbolOf(key) === name)?.[1] ?? { kind: "void", xdr: Buffer.of(0, 0, 0, TAG.void) }
  );
}
