// ScVal to JavaScript. A value says what it is, so the spec only names its parts: one that is not what the spec
// promised, as after an upgrade, still decodes, in its generic form.
import { isUtf8 } from "node:buffer";
import { setField } from "../../../core/values/plain-data.js";
import { readAddress } from "../address.js";
import { XdrReader } from "../sandbox/xdr.js";
import type { ContractSpec, Shape } from "./contract-spec.js";
import { INTEGERS, TAG, type Type } from "./entries.js";

export const ERROR_TYPES = [
  "Contract",
  "WasmVm",
  "Context",
  "Storage",
  "Object",
  "Crypto",
  "Events",
  "Budget",
  "Value",
  "Auth",
];
const ERROR_CODES = [
  "ArithDomain",
  "IndexBounds",
  "InvalidInput",
  "MissingValue",
  "ExistingValue",
  "ExceededLimit",
  "InvalidAction",
  "InternalError",
  "UnexpectedType",
  "UnexpectedSize",
];
const INTEGER_BY_TAG = new Map<number, { bits: number; signed: boolean }>(
  Object.values(INTEGERS).map((it) => [it.tag, it]),
);

/** A value of the type `Error`. */
export interface HostError {
  /** "Contract", or the part of the host that failed. */
  readonly type: string;
  readonly code: number;
}

export function readHostError(input: XdrReader): HostError {
  return { type: ERROR_TYPES[input.u32()] ?? "Unknown", code: input.u32() };
}

export function hostErrorName({ type, code }: HostError): string {
  return type === "Contract" ? `#${code}` : `${type}.${ERROR_CODES[code] ?? code}`;
}

function expectedShape(type: Type | undefined, spec: ContractSpec | undefined): Shape | undefined {
  const shape = type && spec?.shapeOf(type);
  if (shape?.kind === "option") return expectedShape(shape.item, spec);
  return shape?.kind === "result" ? expectedShape(shape.ok, spec) : shape;
}

function decodeVec(input: XdrReader, shape: Shape | undefined, spec: ContractSpec | undefined): unknown {
  let types = shape?.kind === "tuple" ? shape.items : undefined;
  const items = input.list((index) => {
    if (shape?.kind !== "union") return decodeValue(input, shape?.kind === "vec" ? shape.item : types?.[index], spec);
    const item = decodeValue(input, types?.[index - 1], spec);
    if (index === 0) types = shape.cases.get(item as string);
    return item;
  });
  if (shape?.kind !== "union" || !types) return items;
  const [tag, ...values] = items;
  return values.length > 0 ? { tag, values } : { tag };
}

function decodeMap(input: XdrReader, shape: Shape | undefined, spec: ContractSpec | undefined): unknown {
  const map = shape?.kind === "map" ? shape : undefined;
  const fields = shape?.kind === "struct" ? shape.fields : undefined;
  const entries = input.list(() => {
    const key = decodeValue(input, map?.key, spec);
    return [key, decodeValue(input, map?.item ?? fields?.find(({ name }) => name === key)?.type, spec)] as const;
  });
  if (!fields || entries.some(([key]) => typeof key !== "string")) return new Map(entries);
  const struct = {};
  for (const { name } of fields) setField(struct, name, undefined);
  for (const [key, value] of entries) setField(struct, key as string, value);
  return struct;
}

function decodeInstance(input: XdrReader): unknown {
  const readers = [
    () => Buffer.from(input.raw(32)),
    () => "StellarAsset",
    () => ({ owner: readAddress(input), tag: input.string() }),
  ];
  return {
    executable: readers[input.u32()]?.(),
    storage: input.bool() ? decodeMap(input, undefined, undefined) : new Map(),
  };
}

export function decodeValue(input: XdrReader, type?: Type, spec?: ContractSpec): unknown {
  const tag = input.u32();
  const integer = INTEGER_BY_TAG.get(tag);
  if (integer?.bits === 32) return integer.signed ? input.u32() | 0 : input.u32();
  if (integer) return input.integer(integer.bits / 32, integer.signed);
  switch (tag) {
    case TAG.bool:
      return input.bool();
    case TAG.void:
    case TAG.instanceKey:
      return undefined;
    case TAG.error: {
      const error = readHostError(input);
      const shape = expectedShape(type, spec);
      const named = shape?.kind === "error_enum" && error.type === "Contract" ? shape.cases : [];
      return named.find(({ value }) => value === error.code)?.name ?? error;
    }
    case TAG.bytes:
      return Buffer.from(input.bytes());
    case TAG.string:
    case TAG.symbol:
    case TAG.executableTag: {
      // Replacing what is not UTF-8 would make different strings equal.
      const bytes = input.bytes();
      return isUtf8(bytes) ? bytes.toString() : Buffer.from(bytes);
    }
    case TAG.vec:
      return input.bool() ? decodeVec(input, expectedShape(type, spec), spec) : [];
    case TAG.map:
      return input.bool() ? decodeMap(input, expectedShape(type, spec), spec) : new Map();
    case TAG.address:
      return readAddress(input);
    case TAG.instance:
      return decodeInstance(input);
    case TAG.nonceKey:
      return { nonce: input.integer(2, true) };
    default:
      throw new Error(`the sandbox sent a value of the unknown type ${tag}`);
  }
}

export function decodeBytes(xdr: Buffer, type?: Type, spec?: ContractSpec): unknown {
  return decodeValue(new XdrReader(xdr), type, spec);
}

function skipValue(input: XdrReader): void {
  const tag = input.u32();
  const bits = INTEGER_BY_TAG.get(tag)?.bits;
  if (bits) input.offset += bits / 8;
  else if (tag === TAG.bytes || tag === TAG.string || tag === TAG.symbol) input.bytes();
  else if (tag === TAG.vec || tag === TAG.map) {
    for (let left = input.bool() ? input.u32() * (tag === TAG.map ? 2 : 1) : 0; left > 0; left--) skipValue(input);
  } else {
    input.offset -= 4;
    decodeValue(input);
  }
}

/** Steps over one value and returns its XDR. */
export function sliceValue(input: XdrReader): Buffer {
  const start = input.offset;
  skipValue(input);
  return input.buffer.subarray(start, input.offset);
}
