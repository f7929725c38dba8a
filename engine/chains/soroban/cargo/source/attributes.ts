// Attributes, and whether what they are on is in a contract's Wasm.
import type { TokenTree } from "./token-trees.js";

/** Such as `soroban_sdk::contractimpl(contracttrait)`, `path = "a.rs"`, or a condition of `cfg`. */
export interface Attribute {
  /** The last part of its path. */
  readonly name: string;
  readonly args: readonly TokenTree[];
  /** The text after `=`, without its quotes. */
  readonly value: string | undefined;
}

/** The features that are on. Undefined for a dependency, as those that use it choose them. */
export type Features = ReadonlySet<string> | undefined;

const DEEPEST_CONDITION = 32;
const OFF_IN_A_RELEASE = ["test", "debug_assertions", "doc", "doctest", "unix", "windows"];
const WASM_TARGET = new Map([
  ["target_family", "wasm"],
  ["target_arch", "wasm32"],
]);

function attributeOf(trees: readonly TokenTree[]): Attribute {
  const at = trees.findIndex(({ text }) => text === "(" || text === "=");
  const value = trees[at]?.text === "=" ? trees[at + 1]?.text.slice(1, -1) : undefined;
  return { name: trees.at(at < 0 ? -1 : at - 1)?.text ?? "", args: trees[at]?.inner ?? [], value };
}

function attributesIn(list: readonly TokenTree[]): Attribute[] {
  const parts: TokenTree[][] = [[]];
  for (const tree of list) {
    if (tree.text === ",") parts.push([]);
    else parts.at(-1)?.push(tree);
  }
  return parts.filter((part) => part.length > 0).map(attributeOf);
}

/** Undefined where the text cannot say. */
function holds({ name, args, value }: Attribute, features: Features, depth = 0): boolean | undefined {
  if (depth > DEEPEST_CONDITION) return undefined;
  if (name === "feature") return features?.has(value ?? "") ?? (value === "testutils" ? false : undefined);
  if (WASM_TARGET.has(name)) return WASM_TARGET.get(name) === value;
  if (OFF_IN_A_RELEASE.includes(name)) return false;
  const parts = attributesIn(args).map((part) => holds(part, features, depth + 1));
  if (name === "any" && parts.includes(true)) return true;
  if (name === "all" && parts.includes(false)) return false;
  if (parts.includes(undefined)) return undefined;
  if (name === "not") return !parts[0];
  return name === "all" || name === "any" ? name === "all" : undefined;
}

/** What one `#[…]` comes to. Only a `cfg_attr` can be none, or several. */
export function appliedAttributes(trees: readonly TokenTree[], features: Features): Attribute[] {
  const attribute = attributeOf(trees);
  if (attribute.name !== "cfg_attr") return [attribute];
  const [condition, ...applied] = attributesIn(attribute.args);
  return condition && holds(condition, features) !== false ? applied : [];
}

export const isCompiledOut = (attributes: readonly Attribute[], features: Features): boolean =>
  attributes.some(({ name, args }) => name === "cfg" && holds(attributeOf(args), features) === false);
