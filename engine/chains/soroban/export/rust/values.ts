// Values as Rust expressions, of the types that soroban-sdk's `contractimport!` gives them.
import { isUtf8 } from "node:buffer";
import type { ContractSpec, Shape } from "../../spec/contract-spec.js";
import { INTEGERS, type Type } from "../../spec/entries.js";
import { fieldOf, symbolOf, type TypedValue } from "../../spec/typed-value.js";

export const RUST_KEYWORDS = `as async await break const continue crate dyn else enum extern false fn for gen if impl in let loop match mod
  move mut pub ref return self Self static struct super trait true type unsafe use where while abstract become box do final macro
  override priv try typeof unsized virtual yield _`;
const KEYWORDS = new Set(RUST_KEYWORDS.split(/\s+/));

export const isIdentifier = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name) && !KEYWORDS.has(name);

export function rustString(text: string): string {
  const escape = (character: string): string =>
    /["\\]/.test(character)
      ? `\\${character}`
      : `\\u{${(/\p{Cs}/u.test(character) ? 0xfffd : (character.codePointAt(0) ?? 0)).toString(16)}}`;
  return `"${text.replace(/["\\\p{C}\p{Zl}\p{Zp}]/gu, escape)}"`;
}

export const rustInteger = (value: bigint | number): string =>
  /^-?\d{5,}$/.test(String(value)) ? String(value).replace(/\B(?=(\d{3})+$)/g, "_") : String(value);

/** Where a value's type is defined. */
export interface Typing {
  readonly spec: ContractSpec;
  /** The path of its client's type. */
  readonly client: string;
  /** The module into which its types were imported. The crate's own contract has none, as its types may be private. */
  readonly module: string | undefined;
}

export interface RustScope {
  /** An expression that can be borrowed, and must be cloned to be moved. */
  address(strkey: string): string;
  /** An expression to write in place of a string literal, which holds a text or bytes in hex. */
  substitute(literal: string): string | undefined;
}

/** The value is not what its type says, as after an upgrade. */
export class Untypable extends Error {}

const owned = (expression: string): string => (/^[\w.]+$/.test(expression) ? `${expression}.clone()` : expression);
export const tuple = (items: readonly string[]): string => `(${items.join(", ")}${items.length === 1 ? "," : ""})`;
const collection = (macro: string, items: readonly string[]): string => `${macro}![${["&env", ...items].join(", ")}]`;
/** Whether a contract's source must call it by the name that its spec does. A curve's point is bytes there, for one. */
const isPlain = (type: Type): boolean =>
  typeof type === "string" && /^(bool|string|symbol|(muxed_)?address|[iu](32|64|128))$/.test(type);

/** Whether Rust code can name the type. */
export const isNameable = (type: Type, { module }: Typing): boolean => module !== undefined || isPlain(type);

const fromXdr = ({ xdr }: TypedValue): string => `from_xdr(&env, "${xdr.toString("hex")}")`;

export class RustValues {
  constructor(private readonly scope: RustScope) {}

  /** A call's argument. */
  borrowed(value: TypedValue, type: Type, typing: Typing): string {
    if (!isNameable(type, typing)) return `&arg(&env, ${this.plain(value, true)})`;
    return `&${value.kind === "address" && (type === "address" || (type === "muxed_address" && !value.strkey.startsWith("M"))) ? this.scope.address(value.strkey) : this.typed(value, type, typing)}`;
  }

  /** @param suffixed Whether integers must say their type, as nothing around them does. */
  typed(value: TypedValue, type: Type, typing: Typing, suffixed = false): string {
    const shape = typing.spec.shapeOf(type);
    const name = typeof type === "object" && "udt" in type ? `${typing.module ?? ""}::${type.udt.name}` : "";
    // A named type says what its parts are.
    const ofPart = (item: TypedValue, itemType: Type): string => this.typed(item, itemType, typing, suffixed && !name);
    const expression = this.shaped(value, shape, name, ofPart, suffixed);
    if (expression === undefined) throw new Untypable();
    return expression;
  }

  /** As a `Val`. */
  untyped(value: TypedValue): string {
    return `val(&env, ${this.plain(value, true)})`;
  }

  private literal(text: string): string {
    return this.scope.substitute(text) ?? rustString(text);
  }

  private bytes(bytes: Buffer): string {
    return `&hex(${this.literal(bytes.toString("hex"))})`;
  }

  /** As a type that its XDR tells, for anything that takes an `IntoVal`. */
  plain(value: TypedValue, suffixed: boolean): string {
    switch (value.kind) {
      case "integer": {
        const digits = rustInteger(value.value);
        const { type } = value;
        const varying = this.scope.substitute(`number ${value.value}`);
        if (varying !== undefined && /^[iu](32|64|128)$/.test(type)) return `((${varying}) as ${type})`;
        if (type === "timepoint") return `Timepoint::from_unix(&env, ${digits})`;
        if (type === "duration") return `Duration::from_seconds(&env, ${digits})`;
        if (INTEGERS[type].bits < 256) return suffixed ? `${digits}_${type}` : digits;
        return `${type.toUpperCase()}::from_be_bytes(&env, &Bytes::from_slice(&env, ${this.bytes(value.xdr.subarray(4))}))`;
      }
      case "bool":
        return String(value.value);
      case "void":
        return "()";
      case "bytes":
        return `Bytes::from_slice(&env, ${this.bytes(value.bytes)})`;
      case "string":
        return isUtf8(value.bytes)
          ? `String::from_str(&env, ${this.literal(value.bytes.toString())})`
          : `String::from_bytes(&env, ${this.bytes(value.bytes)})`;
      case "symbol":
        return `Symbol::new(&env, ${this.literal(value.bytes.toString())})`;
      case "address":
        return value.strkey.startsWith("M")
          ? `MuxedAddress::from_str(&env, "${value.strkey}")`
          : owned(this.scope.address(value.strkey));
      case "vec":
        return value.items.length > 0
          ? collection(
              "vec",
              value.items.map((item) => this.untyped(item)),
            )
          : "Vec::<Val>::new(&env)";
      case "map":
        if (value.pairs.length > 0 && value.pairs.every(([key]) => key.kind === "symbol")) {
          const fields = value.pairs.map(([key, item]) =>
            tuple([this.literal(symbolOf(key) ?? ""), this.untyped(item)]),
          );
          return `record(&env, &[${fields.join(", ")}])`;
        }
        return value.pairs.length > 0
          ? collection(
              "map",
              value.pairs.map((pair) => tuple(pair.map((it) => this.untyped(it)))),
            )
          : "Map::<Val, Val>::new(&env)";
      case "error":
        return `Error::try_from_val(&env, &${fromXdr(value)}).unwrap()`;
      default:
        return fromXdr(value);
    }
  }

  private shaped(
    value: TypedValue,
    shape: Shape,
    name: string,
    of: (item: TypedValue, type: Type) => string,
    suffixed: boolean,
  ): string | undefined {
    const all = (items: readonly TypedValue[], types: readonly Type[] | undefined): string[] | undefined =>
      types?.length === items.length ? items.map((item, at) => of(item, types[at] as Type)) : undefined;
    switch (shape.kind) {
      case "val":
        return this.untyped(value);
      case "option":
        return value.kind === "void" ? (suffixed ? "None::<()>" : "None") : `Some(${of(value, shape.item)})`;
      case "result":
        return value.kind === "error" ? undefined : `Ok(${of(value, shape.ok)})`;
      case "muxed_address":
        if (value.kind !== "address") return undefined;
        return value.strkey.startsWith("M")
          ? this.plain(value, suffixed)
          : `MuxedAddress::from(${this.plain(value, suffixed)})`;
      case "bytes_n":
        return value.kind === "bytes"
          ? `bytes_n::<${shape.length}>(&env, ${this.literal(value.bytes.toString("hex"))})`
          : undefined;
      case "vec":
        if (value.kind !== "vec") return undefined;
        return suffixed && value.items.length === 0
          ? this.plain(value, true)
          : collection(
              "vec",
              value.items.map((item) => of(item, shape.item)),
            );
      case "map":
        if (value.kind !== "map") return undefined;
        return suffixed && value.pairs.length === 0
          ? this.plain(value, true)
          : collection(
              "map",
              value.pairs.map(([key, item]) => tuple([of(key, shape.key), of(item, shape.item)])),
            );
      case "tuple": {
        const items = value.kind === "vec" ? all(value.items, shape.items) : undefined;
        return items && (name ? `${name}(${items.join(", ")})` : tuple(items));
      }
      case "struct":
        return value.kind === "map"
          ? `${name} { ${shape.fields.map((field) => `${field.name}: ${of(fieldOf(value, field.name), field.type)}`).join(", ")} }`
          : undefined;
      case "union": {
        const [tag, ...rest] = value.kind === "vec" ? value.items : [];
        const items = all(rest, shape.cases.get(symbolOf(tag) ?? ""));
        return items && `${name}::${symbolOf(tag) ?? ""}${items.length > 0 ? `(${items.join(", ")})` : ""}`;
      }
      case "enum":
      case "error_enum": {
        const code = value.kind === "error" ? value.error.code : value.kind === "integer" ? Number(value.value) : NaN;
        const found = shape.cases.find((it) => it.value === code);
        return found && `${name}::${found.name}`;
      }
      default:
        return shape.kind === (value.kind === "integer" ? value.type : value.kind)
          ? this.plain(value, suffixed)
          : undefined;
    }
  }
}
