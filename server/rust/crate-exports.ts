// A contract's exported functions, put together from its crate and from those that it uses by path.
import { createHash } from "node:crypto";
import type { ContractImpl, RustFunction } from "../../engine/chains/soroban/cargo/source/outline.js";
import type { Site } from "../../engine/protocol/editor.js";
import type { CrateText } from "./crate-texts.js";

export interface PlacedImpl extends ContractImpl {
  readonly file: string;
  /** The default functions that it takes from its trait. Undefined if that trait's text is not at hand. */
  readonly defaults: readonly PlacedFunction[] | undefined;
}

interface PlacedFunction extends RustFunction {
  readonly file: string;
}

export interface CrateExports {
  readonly impls: readonly PlacedImpl[];
  /** Its first `#[contractimpl]`, or else the top of its crate. */
  readonly site: Site;
  readonly functions: ReadonlyMap<string, Site>;
  /** Where a function that is not in the text most likely comes from. */
  readonly fallback: Site;
  /** The files that it is built from. */
  readonly inputs: readonly string[];
  readonly digest: string;
}

const TOP = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

const outlinesOf = (crates: readonly CrateText[]): CrateText["outlines"] => crates.flatMap((it) => it.outlines);

function defaultsOf(impl: ContractImpl, crates: readonly CrateText[]): PlacedFunction[] | undefined {
  if (!impl.takesDefaults) return [];
  for (const { file, outline } of outlinesOf(crates)) {
    const trait = outline.traits.find(({ name }) => name === impl.trait);
    const isTaken = ({ name, hasBody }: RustFunction): boolean =>
      hasBody && !impl.functions.some((own) => own.name === name);
    if (trait) return trait.functions.filter(isTaken).map((it) => ({ ...it, file }));
  }
  return undefined;
}

/** @param crates Its own comes first. */
export function crateExportsOf(crates: readonly [CrateText, ...CrateText[]]): CrateExports {
  const implsIn = (some: readonly CrateText[]): PlacedImpl[] =>
    outlinesOf(some).flatMap(({ file, outline }) =>
      outline.impls.map((impl) => ({ ...impl, file, defaults: defaultsOf(impl, crates) })),
    );
  const own = implsIn([crates[0]]);
  // A crate may do no more than export a library's contract.
  const impls = own.length > 0 ? own : implsIn(crates);
  const functions = impls.flatMap((impl) => [
    ...(impl.defaults ?? []),
    ...impl.functions.map((it) => ({ ...it, file: impl.file })),
  ]);
  const siteOf = (impl: PlacedImpl | undefined): Site => ({
    file: impl?.file ?? crates[0].entry,
    range: impl?.range ?? TOP,
  });
  return {
    impls,
    site: siteOf(impls[0]),
    functions: new Map(functions.map(({ name, file, range }) => [name, { file, range }])),
    fallback: siteOf(impls.find(({ defaults }) => !defaults) ?? impls[0]),
    inputs: [...new Set(crates.flatMap((it) => [...it.manifests, ...it.outlines.map(({ file }) => file)]))],
    digest: createHash("sha256")
      .update(crates.map(({ digest }) => digest).join())
      .digest("hex"),
  };
}
