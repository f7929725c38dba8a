// What a missing dependency might answer, likeliest first.
import { meaningOf } from "../../../infer/words/meaning.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { isInteger, type Type } from "../spec/entries.js";
import { NOW } from "../stand-in/stand-in.js";
import type { Named } from "./blueprint.js";
import { wordsOf } from "../../../infer/words/split.js";
import { says } from "../../../infer/words/says.js";

const ONE = 10_000_000n;
const MOST_STRUCTS = 12;
/** SEP-40's, which a caller's spec may leave out. */
const PRICE_DATA = { price: ONE, timestamp: NOW };

function sample(type: Type, name: string, spec: ContractSpec, address: Named, depth = 0): unknown {
  const shape = spec.shapeOf(type);
  const inner = (part: Type, own = name): unknown =>
    depth < 4 ? sample(part, own, spec, address, depth + 1) : undefined;
  if (isInteger(shape.kind)) {
    const meaning = meaningOf(name, "number");
    if (shape.kind === "u64" && meaning === "time" && depth === 1) return NOW;
    if (shape.kind === "u32") return meaning === "decimals" ? 7 : 1;
    const value = meaning === "rate" ? 0n : meaning === "price" ? ONE : ONE * ONE;
    return shape.kind === "i128" ? value : { [shape.kind]: shape.kind === "i32" ? 1 : value };
  }
  if (shape.kind === "struct")
    return Object.fromEntries(shape.fields.map((field) => [field.name, inner(field.type, field.name)]));
  if (shape.kind === "tuple") return shape.items.map((item) => inner(item));
  if (shape.kind === "enum") return shape.cases[0]?.value;
  if (shape.kind === "union")
    return [...shape.cases].slice(0, 1).flatMap(([symbol, types]) => [{ symbol }, ...types.map((it) => inner(it))]);
  if (shape.kind === "bytes_n") return new Uint8Array(shape.length);
  const plain = {
    address,
    bool: true,
    string: "example",
    symbol: { symbol: "example" },
    bytes: new Uint8Array(),
    vec: [],
    map: new Map(),
  };
  return (plain as Record<string, unknown>)[shape.kind];
}

/** @param caller Its spec has the structs that it expects of others too. */
export function answersFor(name: string, caller: ContractSpec, address: Named): unknown[] {
  const words = wordsOf(name);
  const closeness = (type: string): number =>
    words.filter((word) => type.toLowerCase().includes(word.replace(/^last/, ""))).length;
  const structs = [...caller.types]
    .filter(([type, { kind }]) => kind === "struct" && !/Key$|Event$/.test(type))
    .sort(([left], [right]) => closeness(right) - closeness(left))
    .slice(0, MOST_STRUCTS)
    .map(([type]) => sample({ udt: { name: type } }, "", caller, address));
  const likely = [
    ["question", [!says(name, "flag that blocks")]],
    ["decimals", [7]],
    ["prices", [[PRICE_DATA]]],
    ["price or rate", [PRICE_DATA, ONE]],
    ["clock", [NOW]],
  ] as const;
  const plain = [undefined, ONE, true, 1, address, { u128: ONE }, { u64: 1n }, [], [ONE, ONE]];
  return [
    ...likely.flatMap(([topic, answers]): readonly unknown[] => (says(name, topic) ? answers : [])),
    ...plain,
    ...structs,
  ];
}
