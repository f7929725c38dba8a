// Where a contract's functions are in its Rust source.
import { dirname } from "node:path";
import type { FunctionSource } from "../../../contract/chain-tools.js";
import { displayPath } from "../../../core/location.js";
import { foldersAbove, statsOf } from "../../../io/optional-reads.js";
import { crateOfWasm, manifestIn } from "../cargo/contract-crates.js";
import { defaultFeaturesOf, outlineCrate } from "../cargo/source/crate-outline.js";

/** By name. It is empty unless the Wasm's crate is at hand, and leaves out a name that two functions have. */
export function functionLinesOf(wasm: string): Map<string, FunctionSource> {
  // A copy mostly lies in its crate's folder, or in its workspace's.
  const crate = crateOfWasm(
    wasm,
    foldersAbove(dirname(wasm)).filter((it) => statsOf(manifestIn(it))),
  );
  const files = crate?.isContract ? [...outlineCrate(crate.entry, defaultFeaturesOf(crate.manifest))] : [];
  const inherited = files.flatMap(([, outline]) => outline?.impls ?? []).filter((it) => it.takesDefaults);
  const own = files.flatMap(([file, outline]) =>
    (outline?.impls ?? []).flatMap(({ functions }) => functions.map((it) => ({ file, ...it }))),
  );
  const defaults = files.flatMap(([file, outline]) =>
    (outline?.traits ?? [])
      .filter(({ name }) => inherited.some(({ trait }) => trait === name))
      .flatMap(({ functions }) => functions.map((it) => ({ file, ...it })))
      .filter(({ name, hasBody }) => hasBody && !own.some((it) => it.name === name)),
  );
  const all = [...own, ...defaults];
  return new Map(
    all
      .filter((it) => !all.some((other) => other !== it && other.name === it.name))
      .map(({ name, file, range, parameters }) => [
        name,
        { location: { file: displayPath(file), line: range.start.line + 1 }, parameters },
      ]),
  );
}
