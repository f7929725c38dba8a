// Finds a contract's function in Solidity source, by its name and its parameters.
import { isSolidityFile } from "../../engine/chains/evm/artifacts/contract-path.js";
import type { Site, ToServer } from "../../engine/protocol/editor.js";
import { linesOf } from "../anchor.js";
import type { Workspace } from "../workspace.js";

type Query = ToServer["squall/contractFunction"]["input"];

const blanked = (text: string): string => text.replace(/[^\r\n]/g, " ");

function definitionsIn(file: string, source: string, { name, parameters }: Query): { site: Site; fits: boolean }[] {
  const code = source.replace(/"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\/\/.*|\/\*[^]*?\*\//g, blanked);
  // A function that ends in a semicolon has no body. A public variable is its own getter.
  const functions = code.matchAll(/(?<=\bfunction\s{1,99})([\w$]+)\s*\(([^{;]{0,2000})\{/g);
  const getters = code.matchAll(/(?<=\bpublic\s[\w\s]{0,99})\b([\w$]+)\s*[;=]/g);
  return [...functions, ...getters]
    .filter(([, found]) => found === name)
    .map(({ index, 2: signature }) => {
      const lines = linesOf(code.slice(0, index));
      const start = { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
      const words = signature?.split(/[^\w$]+/);
      const fits = parameters.every((it) => /^(arg\d+|msg\.value)$/.test(it) || (words?.includes(it) ?? true));
      return { site: { file, range: { start, end: start } }, fits };
    });
}

/** Those of the first source that has any, since a contract comes before what it inherits from. */
export function findSolidityFunction(query: Query, code: string, workspace: Workspace): Site[] {
  const sources = workspace.inspections.of({ path: code }).files.filter(isSolidityFile);
  const found = sources.flatMap((file) => definitionsIn(file, workspace.sources.text(file) ?? "", query));
  const fitting = found.filter(({ fits }) => fits);
  const sites = (fitting.length > 0 ? fitting : found).map(({ site }) => site);
  return sites.filter(({ file }) => file === sites[0]?.file);
}
