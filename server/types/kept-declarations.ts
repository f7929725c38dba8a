// Keeps the declarations that `squall init` wrote beside a suite in step with its Wasm.
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { DECLARATIONS_HEADER, writeDeclarations } from "../../engine/chains/soroban/scaffold/declarations.js";
import { nameCodeFiles } from "../../engine/contract/usual-names.js";
import type { FileOutline } from "../discovery/outline.js";
import { readFromDisk } from "../sources.js";
import { readSpec } from "./read-spec.js";

/** A file that `init` did not write is left alone, and none is made. */
export function refreshDeclarations(changed: ReadonlySet<string>, outlines: readonly FileOutline[]): void {
  for (const { file: suiteFile, suites } of outlines) {
    const used = suites.flatMap(({ contractFiles, loadedWasm }) => [
      ...contractFiles.map((it) => it.path),
      ...loadedWasm,
    ]);
    for (const { name, path } of nameCodeFiles([...new Set(used)]).filter((it) => changed.has(it.path))) {
      const file = join(dirname(suiteFile), `${name}.contract.d.ts`);
      const old = readFromDisk(file);
      const spec = old?.includes(DECLARATIONS_HEADER) ? readSpec(path) : undefined;
      const source = spec && writeDeclarations(name, spec).source;
      if (source !== undefined && source !== old?.replaceAll("\r\n", "\n")) writeFileAtomic.sync(file, source);
    }
  }
}
