// A contract spec's entries, as the host's XDR crate writes them in JSON.

export const INTEGERS = {
  u32: { tag: 3, bits: 32, signed: false },
  i32: { tag: 4, bits: 32, signed: true },
  u64: { tag: 5, bits: 64, signed: false },
  i64: { tag: 6, bits: 64, signed: true },
  timepoint: { tag: 7, bits: 64, signed: false },
  duration: { tag: 8, bits: 64, signed: false },
  u128: { tag: 9, bits: 128, signed: false },
  i128: { tag: 10, bits: 128, signed: true },
  u256: { tag: 11, bits: 256, signed: false },
  i256: { tag: 12, bits: 256, signed: true },
} as const;

export type IntegerType = keyof typeof INTEGERS;

/** The other members of ScValType. */
export const TAG = {
  bool: 0,
  void: 1,
  error: 2,
  bytes: 13,
  string: 14,
  symbol: 15,
  vec: 16,
  map: 17,
  address: 18,
  instance: 19,
  instanceKey: 20,
  nonceKey: 21,
  executableTag: 22,
} as const;

export type SimpleType =
  IntegerType | "val" | "bool" | "void" | "error" | "bytes" | "string" | "symbol" | "address" | "muxed_address";

export type Type =
  | SimpleType
  | { readonly option: { readonly value_type: Type } }
  | { readonly result: { readonly ok_type: Type; readonly error_type: Type } }
  | { readonly vec: { readonly element_type: Type } }
  | { readonly map: { readonly key_type: Type; readonly value_type: Type } }
  | { readonly tuple: { readonly value_types: readonly Type[] } }
  | { readonly bytes_n: { readonly n: number } }
  | { readonly udt: { readonly name: string } };

export const isInteger = (type: unknown): type is IntegerType =>
  typeof type === "string" && Object.hasOwn(INTEGERS, type);

export function rangeOf(type: IntegerType): readonly [min: bigint, max: bigint] {
  const { bits, signed } = INTEGERS[type];
  const size = 1n << BigInt(signed ? bits - 1 : bits);
  return [signed ? -size : 0n, size - 1n];
}

export interface Field {
  readonly name: string;
  readonly type: Type;
  /** For a parameter of a Stellar Asset Contract: what soroban-sdk and stellar-cli call it. A call may use either. */
  readonly alias?: string;
}

export interface FunctionEntry {
  readonly name: string;
  readonly doc: string;
  readonly inputs: readonly Field[];
  readonly outputs: readonly Type[];
}

export interface EventEntry {
  readonly name: string;
  readonly prefix_topics: readonly string[];
  readonly params: readonly (Field & { readonly location: "data" | "topic_list" })[];
  readonly data_format: "single_value" | "vec" | "map";
}

export interface NumberedCase {
  readonly name: string;
  readonly value: number;
}

type UnionCase = { readonly void_v0: { name: string } } | { readonly tuple_v0: { name: string; type: Type[] } };

export type SpecEntry =
  | { readonly function_v0: FunctionEntry }
  | { readonly event_v0: EventEntry }
  | { readonly udt_struct_v0: { readonly name: string; readonly fields: readonly Field[] } }
  | { readonly udt_union_v0: { readonly name: string; readonly cases: readonly UnionCase[] } }
  | { readonly udt_enum_v0: { readonly name: string; readonly cases: readonly NumberedCase[] } }
  | { readonly udt_error_enum_v0: { readonly name: string; readonly cases: readonly NumberedCase[] } };
