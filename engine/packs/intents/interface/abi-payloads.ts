// Payloads in Solidity's ABI encoding, which a bridge on any chain may take from the EVM.
import * as AbiParameters from "ox/AbiParameters";
import type { AddressRules, Form, NamedForm, RecordForm } from "../../../contract/index.js";
import { addressOf, type Participant, SuiteError } from "../../../core/index.js";
import { isWhole } from "../../../infer/state/index.js";

export const WORD_BYTES = 32;
/** Another chain's contract may have a longer address, so its bytes are given in a word. */
const ADDRESS: Form = { kind: "bytes", length: 20, typeName: "address" };
/** The parser recurses for each character, and runs out of stack at about 6,000. */
const LONGEST_DECLARATION = 4000;
const LONGEST_FIXED_ARRAY = 32;
const MOST_VALUES = 2048;

type HexTree = string | HexTree[];

/** To ox every word is a bytes32, as a form's own bounds have been kept already. */
function layoutOf(form: Form): AbiParameters.Parameter {
  if (form.kind === "record") return { type: "tuple", components: form.fields.map((field) => layoutOf(field.form)) };
  if (form.kind === "tuple") return { type: "tuple", components: form.items.map(layoutOf) };
  if (form.kind === "list") return { ...layoutOf(form.item), type: `${layoutOf(form.item).type}[]` };
  return { type: form.kind === "text" || (form.kind === "bytes" && form.length === undefined) ? "bytes" : "bytes32" };
}

/** A scalar as the number that its word spells. Bytes and addresses are padded on the left. */
export function wordOf(value: unknown, rules: AddressRules): bigint {
  if (isWhole(value) || typeof value === "boolean") return BigInt.asUintN(8 * WORD_BYTES, BigInt(value));
  const isText = typeof value === "string" && !rules.isAddress(value);
  const bytes = value instanceof Uint8Array || isText ? value : rules.bytesOf(addressOf(value as Participant | string));
  return BigInt(`0x0${Buffer.from(bytes).toString("hex")}`);
}

function hexOf(value: unknown, form: Form, rules: AddressRules): HexTree {
  const inner = (part: unknown, own: Form): HexTree => hexOf(part, own, rules);
  if (form.kind === "record")
    return form.fields.map((it) => inner((value as Record<string, unknown>)[it.name], it.form));
  if (form.kind === "tuple") return form.items.map((item, at) => inner((value as unknown[])[at], item));
  if (form.kind === "list") return (value as unknown[]).map((item) => inner(item, form.item));
  if (form.kind !== "text" && (form.kind !== "bytes" || form.typeName === ADDRESS.typeName))
    return `0x${wordOf(value, rules)
      .toString(16)
      .padStart(2 * WORD_BYTES, "0")}`;
  const digits = Buffer.from(value as Uint8Array | string).toString("hex");
  return `0x${form.kind === "bytes" && form.length !== undefined ? digits.padEnd(2 * WORD_BYTES, "0") : digits}`;
}

/** @param isFlat Whether its fields are encoded as a function's arguments are, and not as one struct. */
export function encodeAbi(record: RecordForm, value: unknown, isFlat: boolean, rules: AddressRules): Uint8Array {
  const parts = hexOf(value, record, rules) as HexTree[];
  const layouts = isFlat ? record.fields.map(({ form }) => layoutOf(form)) : [layoutOf(record)];
  return Buffer.from(AbiParameters.encode(layouts, isFlat ? parts : [parts]).slice(2), "hex");
}

function packedWidthOf(form: Form): number | undefined {
  if (form.kind === "integer") return Math.ceil((form.max - form.min).toString(2).length / 8);
  if (form.kind === "flag") return 1;
  return form.kind === "bytes" ? form.length : undefined;
}

/** As `abi.encodePacked` does with scalars: each takes only its own width. */
export function encodePacked(record: RecordForm, value: unknown, rules: AddressRules): Uint8Array {
  const parts = record.fields.map(({ name, form }) => {
    const part = (value as Record<string, unknown>)[name];
    const width = packedWidthOf(form);
    if (width === undefined) return Buffer.from(part as Uint8Array | string);
    const digits = BigInt.asUintN(8 * width, wordOf(part, rules)).toString(16);
    return Buffer.from(digits.padStart(2 * width, "0"), "hex");
  });
  return Buffer.concat(parts);
}

function formOf(parameter: AbiParameters.Parameter): Form {
  const [, item, length] = /^(.+)\[(\d*)\]$/.exec(parameter.type) ?? [];
  if (item !== undefined) {
    if (Number(length) > LONGEST_FIXED_ARRAY) throw new Error(`an array may have ${LONGEST_FIXED_ARRAY} items at most`);
    const form = formOf({ ...parameter, type: item });
    return length ? { kind: "tuple", items: new Array<Form>(Number(length)).fill(form) } : { kind: "list", item: form };
  }
  if ("components" in parameter)
    return { kind: "record", name: parameter.name ?? "", fields: fieldsOf(parameter.components) };
  const [, family, size] = /^([a-z]+)(\d*)$/.exec(parameter.type) ?? [];
  if (family === "address") return ADDRESS;
  if (family === "bool") return { kind: "flag" };
  if (family === "string") return { kind: "text" };
  if (family === "bytes") return { kind: "bytes", length: size ? Number(size) : undefined };
  if (family !== "int" && family !== "uint") throw new Error(`${parameter.type} is no type of the ABI`);
  const count = 2n ** BigInt(size || 256);
  const min = family === "int" ? -count / 2n : 0n;
  return { kind: "integer", min, max: min + count - 1n, isNarrow: false };
}

function fieldsOf(parameters: readonly AbiParameters.Parameter[]): NamedForm[] {
  const fields = parameters.map((parameter, at) => ({ name: parameter.name ?? `arg${at}`, form: formOf(parameter) }));
  const repeated = fields.find(({ name }, at) => fields.findIndex((it) => it.name === name) < at);
  if (repeated) throw new Error(`two fields are named ${repeated.name}`);
  return fields;
}

/** Nested arrays multiply, so a short declaration can stand for billions. An array's items are all one form. */
function valuesIn(form: Form): number {
  if (form.kind === "record") return form.fields.reduce((sum, field) => sum + valuesIn(field.form), 1);
  if (form.kind === "tuple") return 1 + form.items.length * (form.items[0] ? valuesIn(form.items[0]) : 0);
  return form.kind === "list" ? valuesIn(form.item) : 1;
}

const PACKED = /^\s*packed\s*(?=\()/;

export const isPackedDeclaration = (text: string): boolean => PACKED.test(text);

export const isAbiDeclaration = (text: string): boolean =>
  text.trimStart().startsWith("(") || isPackedDeclaration(text);

const isScalar = ({ form }: NamedForm): boolean => !["record", "tuple", "list"].includes(form.kind);

/** Reads such as `(uint256 nonce, uint32 dstChain)`, with or without `packed` before it. */
export function parseAbiDeclaration(text: string): RecordForm {
  try {
    if (text.length > LONGEST_DECLARATION) throw new Error(`it is longer than ${LONGEST_DECLARATION} characters`);
    const [parameter, ...more] = AbiParameters.from(
      text.replace(PACKED, "").replace(/\s+/g, " ").trim(),
    ) as AbiParameters.Parameter[];
    const form = parameter && formOf(parameter);
    if (form?.kind !== "record" || more.length > 0) throw new Error("it must be one list in brackets");
    if (valuesIn(form) > MOST_VALUES) throw new Error(`it may hold ${MOST_VALUES} values at most`);
    if (isPackedDeclaration(text) && !form.fields.every(isScalar))
      throw new Error("what is packed can hold no struct or array");
    return { ...form, name: "the declared payload" };
  } catch (error) {
    const [cause] = (error as Error).message.split("\n");
    throw new SuiteError(
      `intents: payloads: expected fields such as "(uint256 nonce, uint32 dstChain)": ${cause ?? ""}`,
    );
  }
}
