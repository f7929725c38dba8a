// What one file of Rust adds to a contract. It takes any text, and expands no macro.
import { createHash } from "node:crypto";
import type { Range } from "../../../../protocol/editor.js";
import { appliedAttributes, type Attribute, type Features, isCompiledOut } from "./attributes.js";
import { type TokenTree, tokenTreesOf } from "./token-trees.js";
import type { RustToken } from "./tokens.js";
import { type WasmMention, wasmMentionsIn } from "./wasm-mentions.js";

export interface RustFunction {
  readonly name: string;
  /** That of its name. */
  readonly range: Range;
  readonly parameters: readonly string[];
  /** False where a trait only declares it. */
  readonly hasBody: boolean;
}

/** A block under `#[contractimpl]`. */
export interface ContractImpl {
  /** That of the attribute. */
  readonly range: Range;
  readonly trait: string | undefined;
  /** Whether it also exports the default functions of its trait. */
  readonly takesDefaults: boolean;
  /** Those that it has in its text, and exports. */
  readonly functions: readonly RustFunction[];
}

/** A struct under `#[contract]`. */
export interface ContractStruct {
  readonly name: string;
  /** The modules of the same file that it lies in, outermost first. */
  readonly within: readonly string[];
  readonly isPublic: boolean;
  /** Whether it is declared with braces, which its value then needs too. */
  readonly hasBraces: boolean;
}

/** A `mod name;`. */
export interface FileModule {
  readonly name: string;
  /** The modules of the same file that it lies in, outermost first. */
  readonly within: readonly string[];
  /** What its `#[path]` says. */
  readonly path: string | undefined;
}

export interface RustOutline {
  readonly structs: ContractStruct[];
  readonly impls: ContractImpl[];
  readonly traits: { readonly name: string; readonly functions: readonly RustFunction[] }[];
  /** Every function with a body, exported or not. */
  readonly functions: RustFunction[];
  readonly modules: FileModule[];
  readonly wasm: WasmMention[];
  /** Whether it defines a macro that writes a `#[contractimpl]`. */
  hasContractMacro: boolean;
  /** It stays the same through edits to comments, layout and tests. Undefined if there is no other code. */
  digest: string | undefined;
}

interface RustItem {
  readonly attributes: readonly (Attribute & { readonly range: Range })[];
  /** All that comes between its attributes and its body or semicolon. */
  readonly head: readonly TokenTree[];
  readonly body: readonly TokenTree[] | undefined;
}

const DEEPEST_MODULE = 64;

const rangeOf = (first: RustToken, last = first): Range => ({
  start: { line: first.line, character: first.character },
  end: { line: last.line, character: last.character + last.text.length },
});

const bare = (name: string): string => name.replace(/^r#/, "");

/** Whether the item before this has been left unfinished. `fn` with no name is a type. */
function startsAnItem(trees: readonly TokenTree[], at: number): boolean {
  const text = trees[at]?.text;
  if (text === "fn") return trees[at + 1]?.text !== "(" && trees[at - 1]?.text !== "pub";
  return text === "#" || text === "pub";
}

/** Those that a build for Wasm has. */
function itemsIn(trees: readonly TokenTree[], features: Features): RustItem[] {
  const items: RustItem[] = [];
  let attributes: RustItem["attributes"][number][] = [];
  let head: TokenTree[] = [];
  const finish = (body?: readonly TokenTree[]): void => {
    if (!isCompiledOut(attributes, features)) items.push({ attributes, head, body });
    attributes = [];
    head = [];
  };
  for (let at = 0; at < trees.length; at++) {
    const tree = trees[at] as TokenTree;
    if (head.length > 0 && head.at(-1)?.line !== tree.line && startsAnItem(trees, at)) finish();
    const isInner = trees[at + 1]?.text === "!";
    const brackets = tree.text === "#" ? trees[at + (isInner ? 2 : 1)] : undefined;
    if (brackets?.text === "[" && brackets.inner) {
      const applied = appliedAttributes(brackets.inner, features);
      const range = rangeOf(
        tree,
        brackets.inner.findLast(({ inner }) => !inner),
      );
      if (!isInner) for (const attribute of applied) attributes.push({ ...attribute, range });
      else if (isCompiledOut(applied, features)) return [];
      at += isInner ? 2 : 1;
    } else if (tree.text === "{" || tree.text === ";") finish(tree.inner);
    else head.push(tree);
  }
  finish();
  return items;
}

function wordAfter(keyword: string, { head }: RustItem): TokenTree | undefined {
  const at = head.findIndex(({ text }) => text === keyword);
  const word = at < 0 ? undefined : head[at + 1];
  return word && /^[_\p{XID_Start}]/u.test(word.text) ? word : undefined;
}

function functionOf(item: RustItem): RustFunction | [] {
  const name = wordAfter("fn", item);
  if (!name) return [];
  const list = item.head.slice(item.head.indexOf(name)).find(({ text }) => text === "(")?.inner ?? [];
  const isColon = (at: number): boolean => list[at]?.text === ":";
  const parameters = list.filter((_, at) => !isColon(at) && isColon(at + 1) && !isColon(at + 2));
  return {
    name: bare(name.text),
    range: rangeOf(name),
    parameters: parameters.map(({ text }) => bare(text)),
    hasBody: item.body !== undefined,
  };
}

/** The last part of the path before `for`, without its type arguments. */
function traitOf({ head }: RustItem): string | undefined {
  let depth = 0;
  let last: string | undefined;
  for (const { text } of head) {
    if (text === "<") depth++;
    else if (text === ">") depth--;
    else if (depth === 0 && text === "for") return last;
    else if (depth === 0) last = text;
  }
  return undefined;
}

const isPublic = ({ head }: RustItem): boolean => head[0]?.text === "pub" && head[1]?.text !== "(";

function contractImplOf(item: RustItem, members: readonly RustItem[]): ContractImpl | undefined {
  const attribute = item.attributes.find(({ name }) => name === "contractimpl");
  if (!attribute || !item.head.some(({ text }) => text === "impl")) return undefined;
  const trait = traitOf(item);
  return {
    range: attribute.range,
    trait,
    takesDefaults: attribute.args.some(({ text }) => text === "contracttrait"),
    functions: members.filter((member) => trait !== undefined || isPublic(member)).flatMap(functionOf),
  };
}

function isContractMacro({ head, body = [] }: RustItem): boolean {
  if (head[0]?.text !== "macro_rules") return false;
  const trees = [...body];
  for (const { inner = [] } of trees) for (const tree of inner) trees.push(tree);
  return trees.some(({ text }) => text === "contractimpl");
}

/** Each `cfg_if!` gives way to the items of the branch that is taken. */
function moduleItemsIn(trees: readonly TokenTree[], features: Features, depth = 0): RustItem[] {
  return itemsIn(trees, features).flatMap((item) => {
    if (item.head.at(-2)?.text !== "cfg_if" || depth >= DEEPEST_MODULE) return item;
    const [taken] = itemsIn(item.body ?? [], features);
    return moduleItemsIn(taken?.body ?? [], features, depth + 1);
  });
}

function codeOf({ attributes, head, body }: RustItem): string {
  const trees = [...attributes.flatMap(({ args }) => args), ...head, ...(body ?? [])];
  for (const { inner = [] } of trees) for (const tree of inner) trees.push(tree);
  const words = trees.map(({ text, inner }) => (inner ? `${text}${inner.length}` : text));
  return JSON.stringify([attributes.map(({ name, value }) => [name, value]), words]);
}

export function outlineOf(text: string, features: Features): RustOutline {
  const code: string[] = [];
  const outline: RustOutline = {
    structs: [],
    impls: [],
    traits: [],
    functions: [],
    modules: [],
    wasm: [],
    hasContractMacro: false,
    digest: undefined,
  };

  function readBlock(item: RustItem): void {
    const members = itemsIn(item.body ?? [], features);
    const functions = members.flatMap(functionOf);
    const trait = wordAfter("trait", item)?.text;
    const impl = contractImplOf(item, members);
    if (trait !== undefined) outline.traits.push({ name: trait, functions });
    if (impl) outline.impls.push(impl);
    for (const member of functions) if (member.hasBody) outline.functions.push(member);
  }

  function readModule(trees: readonly TokenTree[], within: readonly string[]): void {
    for (const item of moduleItemsIn(trees, features)) {
      const module = wordAfter("mod", item)?.text;
      const path = item.attributes.find(({ name }) => name === "path")?.value;
      if (module === undefined) {
        if (item.head.length > 0 || item.body) code.push(codeOf(item));
        for (const mention of wasmMentionsIn([...item.head, ...(item.body ?? [])])) outline.wasm.push(mention);
        outline.hasContractMacro ||= isContractMacro(item);
        const struct = item.attributes.some(({ name }) => name === "contract") && wordAfter("struct", item)?.text;
        if (struct) outline.structs.push({ name: struct, within, isPublic: isPublic(item), hasBraces: !!item.body });
        if (wordAfter("fn", item)) outline.functions.push(...[functionOf(item)].flat());
        else if (item.head.some(({ text }) => text === "impl" || text === "trait")) readBlock(item);
      } else if (!item.body) outline.modules.push({ name: bare(module), within, path });
      else if (within.length < DEEPEST_MODULE) readModule(item.body, [...within, path ?? bare(module)]);
    }
  }

  readModule(tokenTreesOf(text), []);
  if (code.length > 0) outline.digest = createHash("sha256").update(code.join("\n")).digest("hex");
  return outline;
}
