// What a parameter probably means, going by its name and type. A guess is only where a user's editing starts.
import type { ContractSpec } from "../spec/contract-spec.js";
import { type Field, INTEGERS, isInteger, type Type } from "../spec/entries.js";
import { typeName } from "../spec/type-names.js";
import { asKey, quote } from "./source-text.js";

const CALLER = /^_?(from|caller|sender|spender|user|owner|operator|admin|depositor|account|voter|payer|signer)$/;
const NOT_CALLER = /^_?(to|new_\w+|recipient|receiver|beneficiary|id)$/;
const ASSET = /(^|_)(token|asset|currency|underlying)(s|_in|_out|_[ab01]|_address|_id|_addr)?$/;
const LEDGER = /ledger|live_until/;
const TIME = /deadline|expir|timestamp|_time$|_at$|^(start|end|time)$/;

export const isAddress = (type: Type): boolean => type === "address" || type === "muxed_address";

export const isAsset = ({ name, type }: Field): boolean => isAddress(type) && ASSET.test(name);

/** The parameter that should be the step's actor. A spender acts for the owner, so it comes first. */
export function callerOf(inputs: readonly Field[]): Field | undefined {
  const people = inputs.filter((input) => isAddress(input.type) && !isAsset(input) && !NOT_CALLER.test(input.name));
  return (
    people.find(
      ({ name }) => name === "spender" && people.some((it) => it.name === "from") && inputs[0]?.name === name,
    ) ??
    people.find(({ name }) => CALLER.test(name)) ??
    people[0]
  );
}

/** An arbitrary for one parameter, as source. `contract` is the variable that holds the client. */
export function arbitrarySource(input: Field, contract: string, assets: readonly string[]): string {
  const { name, type } = input;
  if (isAsset(input)) return `fc.constantFrom(${assets.join(", ")})`;
  if (isAddress(type)) return "fc.constantFrom(...everyone)";
  if (type === "bool") return "fc.boolean()";
  if (type === "u32" && LEDGER.test(name)) return "fc.nat(days(30)).map((ledgers) => world.now.ledger + ledgers)";
  if (type === "timepoint" || (type === "u64" && TIME.test(name)))
    return "amount(world.now.timestamp, world.now.timestamp + 2_592_000n)";
  if (isInteger(type)) return INTEGERS[type].bits === 32 ? "fc.nat(100)" : "amount(0n, 1_000_0000000n)";
  const addresses = typeof type === "string" || "bytes_n" in type ? "" : ", everyone";
  return `anyValue(${contract}, ${quote(typeName(type))}${addresses})`;
}

/** One plain value of a type, as source. `val` is the source to use for a `Val`. */
export function sampleSource(
  input: Field,
  spec: ContractSpec,
  sources: { asset: () => string; val: string },
  depth = 0,
): string {
  const sample = (type: Type, name = input.name): string =>
    depth < 20 ? sampleSource({ name, type }, spec, sources, depth + 1) : "undefined";
  const shape = spec.shapeOf(input.type);
  if (isInteger(shape.kind))
    return INTEGERS[shape.kind].bits === 32 ? (input.name.includes("decimal") ? "7" : "1") : "1n";
  switch (shape.kind) {
    case "address":
    case "muxed_address":
      return isAsset(input) ? sources.asset() : "admin";
    case "val":
      return sources.val;
    case "bool":
      return "false";
    case "string":
    case "symbol":
      return quote("example");
    case "bytes":
    case "bytes_n":
      return `new Uint8Array(${"length" in shape ? shape.length : 0})`;
    case "vec":
    case "map":
      return "[]";
    case "error":
      return '{ type: "Contract", code: 1 }';
    case "result":
      return sample(shape.ok);
    case "tuple":
      return `[${shape.items.map((type) => sample(type)).join(", ")}]`;
    case "struct":
      return `{ ${shape.fields.map(({ name, type }) => `${asKey(name)}: ${sample(type, name)}`).join(", ")} }`;
    case "union": {
      const [tag = "", types = []] =
        [...shape.cases].sort(([, left], [, right]) => left.length - right.length)[0] ?? [];
      return `{ tag: ${quote(tag)}${types.length > 0 ? `, values: [${types.map((type) => sample(type)).join(", ")}]` : ""} }`;
    }
    case "enum":
      return String(shape.cases[0]?.value);
    case "error_enum":
      return quote(shape.cases[0]?.name ?? "");
    default:
      return "undefined";
  }
}
