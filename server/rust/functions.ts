// Finds a contract's function in Rust source, by its name and its parameters.
import type { Site, ToServer } from "../../engine/protocol/editor.js";
import { linesOf } from "../anchor.js";
import { normalPath } from "../paths.js";
import type { Workspace } from "../workspace.js";
import type { Crates } from "../../engine/chains/soroban/cargo/crates.js";

type Query = ToServer["squall/contractFunction"]["input"];

const blanked = (text: string): string => text.replace(/[^\r\n]/g, " ");

function definitionsIn(file: string, source: string, { name, parameters }: Query): { site: Site; score: number }[] {
  const code = source.replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g, blanked);
  // One that ends in a semicolon is a trait's, and has no body.
  const signatures = code.matchAll(/(?<=\bfn\s+)(?:r#)?(\w+)((?:[^{;[]|\[[^\]]*\])*)\{/g);
  return [...signatures]
    .filter(([, found]) => found === name)
    .map(({ index, 2: signature = "" }) => {
      const before = code.slice(0, index);
      const lines = linesOf(before);
      const start = { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
      const declared = [...signature.matchAll(/(\w+)\s*:(?!:)/g)].map(([, it = ""]) => it.replace(/^_/, ""));
      const fits = parameters.every((it) => declared.includes(it.replace(/^_/, "")));
      // A block that is not indented ends at a brace that is not.
      const isExported = /#\[contract(impl|trait)/.test(before.slice(before.lastIndexOf("\n}") + 1));
      return { site: { file, range: { start, end: start } }, score: (isExported ? 2 : 0) + (fits ? 1 : 0) };
    });
}

export function findRustFunction(query: Query, workspace: Workspace, crates: Crates): Site[] {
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
