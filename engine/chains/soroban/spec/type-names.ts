// Types as Rust spells them.
import { suggest } from "../../../core/validate.js";
import type { ContractSpec } from "./contract-spec.js";
import type { SimpleType, Type } from "./entries.js";

const SIMPLE_NAMES: Readonly<Record<SimpleType, string>> = {
  val: "Val",
  bool: "bool",
  void: "()",
  error: "Error",
  u32: "u32",
  i32: "i32",
  u64: "u64",
  i64: "i64",
  timepoint: "Timepoint",
  duration: "Duration",
  u128: "u128",
  i128: "i128",
  u256: "U256",
  i256: "I256",
  bytes: "Bytes",
  string: "String",
  symbol: "Symbol",
  address: "Address",
  muxed_address: "MuxedAddress",
};

export function typeName(type: Type): string {
  const list = (...types: readonly Type[]): string => types.map(typeName).join(", ");
  if (typeof type === "string") return SIMPLE_NAMES[type];
  if ("udt" in type) return type.udt.name;
  if ("option" in type) return `Option<${list(type.option.value_type)}>`;
  if ("vec" in type) return `Vec<${list(type.vec.element_type)}>`;
  if ("result" in type) return `Result<${list(type.result.ok_type, type.result.error_type)}>`;
  if ("map" in type) return `Map<${list(type.map.key_type, type.map.value_type)}>`;
  return "tuple" in type ? `(${list(...type.tuple.value_types)})` : `BytesN<${type.bytes_n.n}>`;
}

export function parseTypeName(text: string, spec: ContractSpec): Type {
  if (spec.types.has(text)) return { udt: { name: text } };
  const tokens = text.match(/[^\s<>(),]+|\S/g) ?? [];
  const malformed = (): TypeError => new TypeError(`cannot read the type "${text}". Spell it as in Rust: Vec<i128>.`);
  const parseList = (close: string): Type[] => {
    const items: Type[] = [];
    while (tokens[0] !== close) {
      items.push(parse());
      if (tokens[0] !== close && tokens.shift() !== ",") throw malformed();
    }
    tokens.shift();
    return items;
  };
  const parseGeneric = (name: string): Type => {
    if (name === "BytesN" && /^\d+$/.test(tokens[0] ?? "") && tokens[1] === ">") {
      return { bytes_n: { n: Number(tokens.splice(0, 2)[0]) } };
    }
    const [first, second, ...extra] = parseList(">");
    if (first && !second && name === "Option") return { option: { value_type: first } };
    if (first && !second && name === "Vec") return { vec: { element_type: first } };
    if (!first || !second || extra.length > 0) throw malformed();
    if (name === "Map") return { map: { key_type: first, value_type: second } };
    if (name === "Result") return { result: { ok_type: first, error_type: second } };
    throw malformed();
  };
  const parse = (): Type => {
    const name = tokens.shift();
    if (name === undefined) throw malformed();
    if (name === "(") {
      const items = parseList(")");
      return items.length === 0 ? "void" : { tuple: { value_types: items } };
    }
    if (tokens[0] === "<" && tokens.shift()) return parseGeneric(name);
    if (spec.types.has(name)) return { udt: { name } };
    const simple = Object.entries(SIMPLE_NAMES).find(([, known]) => known.toLowerCase() === name.toLowerCase());
    if (simple) return simple[0] as SimpleType;
    const advice = suggest(name, [...spec.types.keys(), ...Object.values(SIMPLE_NAMES)]);
    throw new TypeError(`the contract has no type "${name}". ${advice}`);
  };
  const type = parse();
  if (tokens.length > 0) throw malformed();
  return type;
}

/** Only for a name that is spelled exactly as `typeName` would: `address` may be a struct's field, and `Address` is not. */
export function typeCalled(name: string, spec: ContractSpec): Type | undefined {
  try {
    const type = parseTypeName(name, spec);
    return typeName(type) === name ? type : undefined;
  } catch (error) {
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}
