// The types of an ABI, parsed once.

/** A parameter as a compiler describes it. */
export interface RawParameter {
  readonly name?: string | undefined;
  readonly type: string;
  readonly internalType?: string | undefined;
  readonly components?: readonly RawParameter[];
  readonly indexed?: boolean | undefined;
}

/** A type whose value is one word. */
export type WordType =
  | { readonly kind: "integer"; readonly text: string; readonly min: bigint; readonly max: bigint }
  | { readonly kind: "address" | "bool"; readonly text: string }
  | { readonly kind: "fixed bytes"; readonly text: string; readonly length: number };

/** Its `text` is how a signature spells it. */
export type AbiType =
  | WordType
  | { readonly kind: "bytes" | "string" | "unsupported"; readonly text: string }
  | { readonly kind: "array"; readonly text: string; readonly item: AbiType; readonly length: number | undefined }
  | { readonly kind: "struct"; readonly text: string; readonly name: string; readonly fields: readonly AbiField[] };

export interface AbiField {
  readonly name: string;
  readonly type: AbiType;
  /** As the source has it, where that says more, as `IERC20` does of an address. */
  readonly typeName?: string;
}

const DEEPEST_TYPE = 32;
/** A function is an address and a selector. */
const FUNCTION_BYTES = 24;

export function isWordType(type: AbiType): type is WordType {
  return type.kind === "integer" || type.kind === "address" || type.kind === "bool" || type.kind === "fixed bytes";
}

/** Undefined if the text names no type of one word. */
export function parseWordType(text: string): WordType | undefined {
  if (text === "address" || text === "bool") return { kind: text, text };
  if (text === "function") return { kind: "fixed bytes", text, length: FUNCTION_BYTES };
  const [, family, digits = "256"] = /^(uint|int|bytes)([1-9]\d{0,2})?$/.exec(text) ?? [];
  const size = Number(digits);
  if (family === "bytes") return size <= 32 ? { kind: "fixed bytes", text, length: size } : undefined;
  if (family === undefined || size > 256 || size % 8 !== 0) return undefined;
  const count = 2n ** BigInt(size);
  const min = family === "int" ? -count / 2n : 0n;
  return { kind: "integer", text: `${family}${size}`, min, max: min + count - 1n };
}

function parseType(parameter: RawParameter, depth: number): AbiType {
  const { type: text, components = [], internalType = "" } = parameter;
  if (depth > DEEPEST_TYPE) return { kind: "unsupported", text };
  const suffix = text.slice(text.lastIndexOf("["));
  if (/^\[(?:[1-9]\d{0,8})?\]$/.test(suffix)) {
    const item = parseType({ ...parameter, type: text.slice(0, -suffix.length) }, depth + 1);
    const length = suffix === "[]" ? undefined : Number(suffix.slice(1, -1));
    return { kind: "array", text: item.text + suffix, item, length };
  }
  if (text === "tuple" && components.length > 0) {
    const fields = parseFields(components, depth + 1);
    const [, name = "struct"] = /^struct (?:\w+\.)?(\w+)/.exec(internalType) ?? [];
    return { kind: "struct", text: signatureOf("", fields), name, fields };
  }
  if (text === "bytes" || text === "string") return { kind: text, text };
  return parseWordType(text) ?? { kind: "unsupported", text };
}

/** A parameter with no name, or with one that is already taken, is `arg` and its position. */
export function parseFields(parameters: readonly RawParameter[], depth = 0): AbiField[] {
  const taken = new Set<string>();
  return parameters.map((parameter, position) => {
    let name = parameter.name && !taken.has(parameter.name) ? parameter.name : `arg${position}`;
    while (taken.has(name)) name += "_";
    taken.add(name);
    const [, typeName] = /^contract (\w+)/.exec(parameter.internalType ?? "") ?? [];
    return { name, type: parseType(parameter, depth), ...(typeName !== undefined && { typeName }) };
  });
}

export function signatureOf(name: string, fields: readonly AbiField[]): string {
  return `${name}(${fields.map(({ type }) => type.text).join(",")})`;
}
