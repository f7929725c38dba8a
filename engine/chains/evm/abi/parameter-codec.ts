// A list of parameters, to and from ABI data. Words are checked here, and ox lays out what is not a plain list of them.
import * as AbiParameters from "ox/AbiParameters";
import { Misuse } from "../../../core/errors.js";
import { brief, suggest } from "../../../core/validate.js";
import { type Fields, isRecord, setField } from "../../../core/values/plain-data.js";
import { EXPECTED_ADDRESS } from "../address.js";
import { bytesOf, hexOfBytes, WORD_DIGITS } from "../hex.js";
import { type AbiField, type AbiType, isWordType, type WordType } from "./abi-type.js";
import { decodeWord, encodeWord } from "./words.js";

/** A value with its words and bytes as hex, and its structs as lists. */
type HexTree = string | HexTree[];

/** A value that is not of its type. Each enclosing value adds its part of the path on the way out. */
class WrongValue extends Error {
  path = "";
}

/** To ox every word is a bytes32, since it would let through a uint8 of 256 and give some integers as numbers. */
function layoutOf(type: AbiType): AbiParameters.Parameter {
  if (type.kind === "struct") return { type: "tuple", components: type.fields.map((field) => layoutOf(field.type)) };
  if (type.kind !== "array") return { type: type.kind === "bytes" || type.kind === "string" ? "bytes" : "bytes32" };
  const item = layoutOf(type.item);
  return { ...item, type: `${item.type}[${type.length ?? ""}]` };
}

function describeType(type: AbiType): string {
  switch (type.kind) {
    case "integer":
      return `${type.text}, a bigint from ${type.min} to 2^${type.max.toString(2).length} - 1`;
    case "address":
      return `an address: ${EXPECTED_ADDRESS}`;
    case "bytes":
    case "fixed bytes":
      return `${type.text}, as a Uint8Array or as 0x and hex digits`;
    case "struct":
      return `a record of ${type.fields.map(({ name }) => name).join(", ")}`;
    case "unsupported":
      return `${type.text}, which Squall cannot encode`;
    default:
      return type.text;
  }
}

function tryToHex(value: unknown, type: AbiType): HexTree | undefined {
  switch (type.kind) {
    case "bytes":
      return hexOfBytes(value);
    case "string":
      return typeof value === "string" ? Buffer.from(value).toString("hex") : undefined;
    case "array":
      if (!Array.isArray(value) || value.length !== (type.length ?? value.length)) return undefined;
      return Array.from(value, (item, index) => partToHex(index, item, type.item));
    case "struct":
      return isRecord(value) ? fieldsToHex(value, type.fields, "field") : undefined;
    case "unsupported":
      return undefined;
    default:
      return encodeWord(value, type);
  }
}

function partToHex(part: string | number, value: unknown, type: AbiType): HexTree {
  try {
    const hex = tryToHex(value, type);
    if (hex === undefined) throw new WrongValue(`expected ${describeType(type)}, and got ${brief(value)}`);
    return hex;
  } catch (error) {
    if (error instanceof WrongValue) error.path = (typeof part === "number" ? `[${part}]` : `.${part}`) + error.path;
    throw error;
  }
}

function fieldsToHex(record: Fields, fields: readonly AbiField[], noun: "argument" | "field"): HexTree[] {
  for (const key in record) {
    if (fields.some(({ name }) => name === key)) continue;
    const names = fields.map(({ name }) => name);
    const isOption = noun === "argument" && (key === "value" || key === "from");
    const advice = isOption ? ` A call's \`${key}\` goes in a second record, after the arguments.` : "";
    throw new WrongValue(`there is no ${noun} "${key}". ${suggest(key, names)}${advice}`);
  }
  return fields.map(({ name, type }) => {
    if (!Object.hasOwn(record, name)) throw new WrongValue(`the ${noun} "${name}" (${type.text}) is missing`);
    return partToHex(name, record[name], type);
  });
}

function withPrefixes(tree: HexTree): HexTree {
  return typeof tree === "string" ? `0x${tree}` : tree.map(withPrefixes);
}

/** Undefined if any part is not of its type. */
function fromHex(tree: HexTree, type: AbiType): unknown {
  if (type.kind === "array" || type.kind === "struct") {
    const typeAt = (index: number): AbiType =>
      (type.kind === "array" ? type.item : type.fields[index]?.type) as AbiType;
    const values = (tree as HexTree[]).map((item, index) => fromHex(item, typeAt(index)));
    if (values.includes(undefined)) return undefined;
    return type.kind === "array" ? values : recordOf(type.fields, values);
  }
  const hex = (tree as string).slice(2);
  if (isWordType(type)) return decodeWord(hex, type);
  if (type.kind === "unsupported") return undefined;
  return type.kind === "string" ? bytesOf(hex).toString() : bytesOf(hex);
}

export function recordOf(fields: readonly AbiField[], values: readonly unknown[]): Fields {
  const record = {};
  fields.forEach(({ name }, index) => {
    setField(record, name, values[index]);
  });
  return record;
}

export class ParameterCodec {
  /** Present if each parameter is one word, so that the data is those words in a row. Most calls are so. */
  private readonly words: readonly WordType[] | undefined;
  private readonly layout: readonly AbiParameters.Parameter[];

  constructor(readonly fields: readonly AbiField[]) {
    const types = fields.map(({ type }) => type);
    this.words = types.every(isWordType) ? types : undefined;
    this.layout = types.map(layoutOf);
  }

  /** Throws a Misuse that begins with `place` if the arguments do not fit. */
  encode(args: unknown, place: string): string {
    if (!isRecord(args)) {
      const example = `{ ${this.fields.map(({ name }) => name).join(", ")} }`;
      throw new Misuse(`${place} takes its arguments by name, as in ${example}, and got ${brief(args)}`);
    }
    try {
      const parts = fieldsToHex(args, this.fields, "argument");
      return this.words ? parts.join("") : AbiParameters.encode(this.layout, parts.map(withPrefixes)).slice(2);
    } catch (error) {
      if (!(error instanceof WrongValue)) throw error;
      throw new Misuse(`${place}${error.path && `: ${error.path.slice(1)}`}: ${error.message}`);
    }
  }

  /** Undefined if the data is not of these types. Data past their end is allowed, as it is in Solidity. */
  decode(data: string): unknown[] | undefined {
    if (data.length < this.fields.length * WORD_DIGITS) return undefined;
    const values = this.words
      ? this.words.map((type, index) => decodeWord(data.slice(index * WORD_DIGITS, (index + 1) * WORD_DIGITS), type))
      : this.split(data)?.map((tree, index) => fromHex(tree, (this.fields[index] as AbiField).type));
    return values?.includes(undefined) ? undefined : values;
  }

  decodeRecord(data: string): Fields | undefined {
    const values = this.decode(data);
    return values && recordOf(this.fields, values);
  }

  private split(data: string): HexTree[] | undefined {
    try {
      return AbiParameters.decode(this.layout, bytesOf(data)) as HexTree[];
    } catch {
      // ox has a dozen errors for data that is too short or that points outside itself.
      return undefined;
    }
  }
}
