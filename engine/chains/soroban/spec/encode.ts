// JavaScript to ScVal. The sandbox puts the keys of maps in order.
import { Misuse } from "../../../core/errors.js";
import { identityOf, isParticipant } from "../../../core/chain/participant.js";
import { DEEPEST_VALUE, isRecord } from "../../../core/values/plain-data.js";
import { brief, suggest } from "../../../core/validate.js";
import { isAccount, isContract, tryAddressToXdr } from "../address.js";
import type { XdrWriter } from "../sandbox/xdr.js";
import { withoutAliases } from "./aliases.js";
import type { ContractSpec, Shape } from "./contract-spec.js";
import { ERROR_TYPES } from "./decode.js";
import { type Field, INTEGERS, type IntegerType, isInteger, rangeOf, TAG, type Type } from "./entries.js";
import { typeCalled, typeName } from "./type-names.js";

/** A value whose type has been said, for a `Val` parameter. */
export class Val {
  constructor(readonly xdr: Uint8Array) {}
}

/** What a `Val` parameter takes. Plain data has its type's name as its only key, as in `{ u64: 5n }`. Nothing is `()`. */
export type ValInput = Val | Readonly<Record<string, unknown>> | undefined;

/** A value that does not fit its type. Each enclosing value adds its step to the path on the way out. */
class TypeMismatch extends Error {
  path = "";
}

const RANGES = Object.fromEntries(Object.keys(INTEGERS).map((type) => [type, rangeOf(type as IntegerType)]));

class Encoder {
  private depth = 0;

  constructor(
    private readonly out: XdrWriter,
    private readonly spec: ContractSpec,
  ) {}

  value(value: unknown, type: Type): void {
    if (!this.tryValue(value, this.spec.shapeOf(type))) {
      throw new TypeMismatch(
        `expected ${typeName(type)}${HINTS[this.spec.shapeOf(type).kind] ?? ""}, and got ${brief(value)}`,
      );
    }
  }

  part(step: string, value: unknown, type: Type): void {
    try {
      if (++this.depth > DEEPEST_VALUE) throw new TypeMismatch(`is nested more than ${DEEPEST_VALUE} deep`);
      this.value(value, type);
      this.depth--;
    } catch (error) {
      if (error instanceof TypeMismatch && error.path.length < 80) error.path = step + error.path;
      throw error;
    }
  }

  /** Checks that a record has these fields and no others. An Option or a Val may be left out. */
  checkFields(record: Record<string, unknown>, fields: readonly Field[], noun: string): void {
    for (const key in record) {
      if (fields.some(({ name }) => name === key)) continue;
      throw new TypeMismatch(
        `there is no ${noun} "${key}". ${suggest(
          key,
          fields.map(({ name }) => name),
        )}`,
      );
    }
    for (const { name, type } of fields) {
      if (Object.hasOwn(record, name) || ["option", "val"].includes(this.spec.shapeOf(type).kind)) continue;
      throw new TypeMismatch(`the ${noun} "${name}" (${typeName(type)}) is missing`);
    }
  }

  private tryValue(value: unknown, shape: Shape): unknown {
    const { out } = this;
    const isNothing = value === undefined || value === null;
    if (value instanceof Val && (shape.kind === "val" || shape.kind === "result")) return out.raw(value.xdr);
    if (isInteger(shape.kind)) return this.integer(value, shape.kind);
    switch (shape.kind) {
      case "bool":
        return typeof value === "boolean" && out.u32(TAG.bool).bool(value);
      case "void":
        return isNothing && out.u32(TAG.void);
      case "val":
        return isNothing ? out.u32(TAG.void) : isRecord(value) && this.namedByType(value);
      case "option":
        if (isNothing) return out.u32(TAG.void);
        this.value(value, shape.item);
        return true;
      case "result":
        this.value(value, shape.ok);
        return true;
      case "bytes":
        return value instanceof Uint8Array && out.u32(TAG.bytes).bytes(value);
      case "bytes_n":
        return value instanceof Uint8Array && value.length === shape.length && out.u32(TAG.bytes).bytes(value);
      case "string":
        if (value instanceof Uint8Array) return out.u32(TAG.string).bytes(value);
        return typeof value === "string" && out.u32(TAG.string).string(value);
      case "symbol":
        return typeof value === "string" && /^\w{0,32}$/.test(value) && out.u32(TAG.symbol).string(value);
      case "address":
      case "muxed_address":
        return this.address(value, shape.kind === "muxed_address");
      case "vec":
        return Array.isArray(value) && this.list(value, () => shape.item);
      case "tuple":
        return Array.isArray(value) && value.length === shape.items.length && this.list(value, (at) => shape.items[at]);
      case "map":
        return this.map(value, shape.key, shape.item);
      case "struct":
        return isRecord(value) && this.struct(value, shape.fields);
      case "union":
        return (
          isRecord(value) && typeof value.tag === "string" && this.union(value.tag, value.values ?? [], shape.cases)
        );
      case "enum":
      case "error_enum": {
        const found = shape.cases.find((it) => it.value === value || it.name === value);
        if (!found)
          throw new TypeMismatch(
            `expected one of ${shape.cases.map((it) => `${it.value} ("${it.name}")`).join(", ")}, and got ${brief(value)}`,
          );
        return (shape.kind === "enum" ? out.u32(INTEGERS.u32.tag) : out.u32(TAG.error).u32(0)).u32(found.value);
      }
      case "error": {
        const { type, code } = isRecord(value) ? value : {};
        const index = ERROR_TYPES.indexOf(type as string);
        const isCode = typeof code === "number" && code === code >>> 0 && (index === 0 || code < 10);
        return index >= 0 && isCode && out.u32(TAG.error).u32(index).u32(code);
      }
      default:
        return false;
    }
  }

  private namedByType(record: Record<string, unknown>): boolean {
    const [name, ...others] = Object.keys(record);
    if (name === undefined || others.length > 0) return false;
    const type = typeCalled(name, this.spec);
    if (type) this.part(`.${name}`, record[name], type);
    return type !== undefined;
  }

  private integer(value: unknown, type: IntegerType): unknown {
    if (typeof value !== "bigint" && !Number.isSafeInteger(value)) return false;
    const integer = BigInt(value as bigint | number);
    const { tag, bits } = INTEGERS[type];
    const [min, max] = RANGES[type] as readonly [bigint, bigint];
    if (integer < min || integer > max)
      throw new TypeMismatch(`${integer} is outside ${typeName(type)}, which is ${min} to ${max}`);
    return this.out.u32(tag).integer(integer, bits / 32);
  }

  private address(value: unknown, mayBeMuxed: boolean): unknown {
    const strkey = isParticipant(value) ? identityOf(value).address : value;
    if (typeof strkey !== "string" || /^[BL]/.test(strkey)) return false;
    const xdr = mayBeMuxed || isAccount(strkey) || isContract(strkey) ? tryAddressToXdr(strkey) : undefined;
    return xdr && this.out.u32(TAG.address).raw(xdr);
  }

  private list(items: readonly unknown[], typeAt: (index: number) => Type | undefined): true {
    this.out.u32(TAG.vec).bool(true).u32(items.length);
    for (let index = 0; index < items.length; index++) this.part(`[${index}]`, items[index], typeAt(index) ?? "val");
    return true;
  }

  private map(value: unknown, keyType: Type, itemType: Type): boolean {
    const isPair = (entry: unknown): entry is [unknown, unknown] => Array.isArray(entry) && entry.length === 2;
    const entries: unknown = value instanceof Map ? [...value] : value;
    if (!Array.isArray(entries) || !entries.every(isPair)) return false;
    this.out.u32(TAG.map).bool(true).u32(entries.length);
    const keys = new Set<string>();
    for (const [index, [key, item]] of entries.entries()) {
      const start = this.out.length;
      this.part(`[key ${index}]`, key, keyType);
      if (keys.size === keys.add(this.out.since(start).toString("latin1")).size)
        throw new TypeMismatch(`has the key ${brief(key)} twice`);
      this.part(`[value ${index}]`, item, itemType);
    }
    return true;
  }

  private struct(record: Record<string, unknown>, fields: readonly Field[]): true {
    this.checkFields(record, fields, "field");
    this.out.u32(TAG.map).bool(true).u32(fields.length);
    for (const { name, type } of fields) {
      this.out.u32(TAG.symbol).string(name);
      this.part(`.${name}`, own(record, name), type);
    }
    return true;
  }

  private union(tag: string, values: unknown, cases: ReadonlyMap<string, readonly Type[]>): true {
    const types = cases.get(tag);
    if (!types) throw new TypeMismatch(`there is no case "${tag}". ${suggest(tag, [...cases.keys()])}`);
    if (!Array.isArray(values) || values.length !== types.length) {
      throw new TypeMismatch(
        `the case "${tag}" takes the values [${types.map(typeName).join(", ")}], and got ${brief(values)}`,
      );
    }
    this.out
      .u32(TAG.vec)
      .bool(true)
      .u32(types.length + 1)
      .u32(TAG.symbol)
      .string(tag);
    for (const [index, type] of types.entries()) this.part(`.values[${index}]`, values[index], type);
    return true;
  }
}

const HINTS: Partial<Record<Shape["kind"], string>> = {
  val: ", made with encode(contract, typeName, value) or named as in { u64: 5n }",
  address: " (an actor, a contract or a strkey)",
  muxed_address: " (an actor, a contract or a strkey)",
  symbol: " (up to 32 letters, digits and underscores)",
  bytes: " (a Uint8Array)",
  bytes_n: " (a Uint8Array of that length)",
  map: " (a Map, or a list of pairs)",
  union: " ({ tag, values })",
  error: " ({ type, code })",
};

const own = (record: Record<string, unknown>, name: string): unknown =>
  Object.hasOwn(record, name) ? record[name] : undefined;

function explained(error: unknown, place: string, noun: string): unknown {
  if (!(error instanceof TypeMismatch)) return error;
  return new Misuse(`${place}: ${error.path && `${noun} ${error.path}: `}${error.message}`);
}

/** Writes a function's arguments, given by name. `place` names the function in errors. */
export function encodeArguments(
  out: XdrWriter,
  args: unknown,
  inputs: readonly Field[],
  spec: ContractSpec,
  place: string,
): void {
  const encoder = new Encoder(out, spec);
  try {
    if (!isRecord(args)) {
      throw new TypeMismatch(
        `takes its arguments by name, as { ${inputs.map(({ name }) => name).join(", ")} }, and got ${brief(args)}`,
      );
    }
    const named = withoutAliases(args, inputs);
    encoder.checkFields(named, inputs, "argument");
    out.u32(inputs.length);
    for (const { name, type } of inputs) encoder.part(name, own(named, name), type);
  } catch (error) {
    throw explained(error, place, "argument");
  }
}

export function encodeValue(out: XdrWriter, value: unknown, type: Type, spec: ContractSpec, place: string): void {
  try {
    new Encoder(out, spec).value(value, type);
  } catch (error) {
    throw explained(error, place, "at");
  }
}
