// `world.load` for the snapshot of a Rust test.
import * as z from "zod";
import { nameCodeFiles } from "../../../contract/usual-names.js";
import { displayPath } from "../../../core/location.js";
import { validate } from "../../../core/validate.js";
import { loadState, stateAt, type StateSite, unpackState } from "./load-state.js";
import { type LoadedTest, loadedTest } from "./loaded-test.js";

export interface LoadOptions {
  /** The Wasm of the contracts that the test had. In a record, the keys name them in place of the files' names. */
  readonly wasm: string | URL | readonly (string | URL)[] | Readonly<Record<string, string | URL>>;
}

const path = z.union([z.string().min(1), z.instanceof(URL)]);
const loadOptions = z.strictObject({
  wasm: z.union(
    [path.transform((it) => [it]), z.array(path).min(1), z.record(z.string(), path)],
    "expected the paths of Wasm files",
  ),
});

/** @param source An absolute path, or a state as a plan carries it. */
export function loadTest(
  site: StateSite,
  source: string | Uint8Array,
  options: LoadOptions,
  pathOf: (where: string | URL) => string,
): LoadedTest {
  const { wasm } = validate(loadOptions, options, "world.load");
  const files = Array.isArray(wasm)
    ? nameCodeFiles(wasm.map(pathOf))
    : Object.entries(wasm).map(([name, where]) => ({ name, path: pathOf(where) }));
  const { state, isAsLeft } =
    typeof source === "string" ? stateAt(source, files) : { state: unpackState(source), isAsLeft: false };
  loadState(site, state, files, typeof source === "string" ? displayPath(source) : `the state of ${state.cast.test}`);
  return loadedTest(site.world, state.cast, isAsLeft);
}
