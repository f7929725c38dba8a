// Finds a contract's function in Rust source, by its name and its parameters.
import type { Crates } from "../../engine/chains/soroban/cargo/crates.js";
import { outlineOf } from "../../engine/chains/soroban/cargo/source/outline.js";
import type { Site, ToServer } from "../../engine/protocol/editor.js";
import { normalPath } from "../paths.js";
import type { Workspace } from "../workspace.js";

type Query = ToServer["squall/contractFunction"]["input"];

/** The SDK leaves this mark of an unused parameter out of a spec. */
const unmarked = (parameter: string): string => parameter.replace(/^_/, "");

function definitionsIn(file: string, source: string, { name, parameters }: Query): { site: Site; score: number }[] {
  if (!source.includes(name)) return [];
  const { impls, traits, functions } = outlineOf(source, undefined);
  const exported = [...impls, ...traits].flatMap((it) => it.functions).map(({ range }) => JSON.stringify(range));
  return functions
    .filter((it) => it.name === name)
    .map(({ range, parameters: declared }) => {
      const fits = parameters.every((it) => declared.map(unmarked).includes(unmarked(it)));
      return { site: { file, range }, score: (exported.includes(JSON.stringify(range)) ? 2 : 0) + (fits ? 1 : 0) };
    });
}

export function findRustFunction(query: Query, workspace: Workspace, crates: Crates): Site[] {
  const built = query.code === undefined ? undefined : workspace.contracts.thatBuilds(query.code);
  const exact = built && workspace.contracts.sourceOf(built).functions.get(query.name);
  if (exact) return [exact];
  const roots = [query.root, ...workspace.folders];
  const own = query.code === undefined ? undefined : crates.sourcesOf(query.code, roots);
  // A Wasm that has been renamed names no crate. Then only a function that fits in every way will do.
  const found = (own ?? crates.allSources(roots))
    .map((file) => normalPath(file))
    .flatMap((file) => definitionsIn(file, workspace.sources.text(file) ?? "", query))
    .filter(({ score }) => score >= (own ? 1 : 3));
  const best = Math.max(...found.map(({ score }) => score));
  return found.filter(({ score }) => score === best).map(({ site }) => site);
}
