import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { noteCodeRead } from "../../contract/code-reads.js";
import { fileFault, SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { suggest } from "../../core/validate.js";
import { addon } from "./sandbox/addon.js";
import { ContractSpec } from "./spec/contract-spec.js";
import type { SpecEntry } from "./spec/entries.js";
import { STELLAR_ASSET_SPEC } from "./spec/stellar-asset.js";

/** Many times what any network takes, and little enough to read at once. */
const LARGEST_FILE = 16 << 20;

/** What an exported function can reach, going by its call graph. */
export interface ExportEffects {
  readonly calls: boolean;
  readonly writes: boolean;
  readonly requiresAuth: boolean;
  /** Whether it calls others, and names a token's function that moves value. */
  readonly pays?: boolean;
  /** Whether it deploys a contract, and whether it checks a signature itself. */
  readonly creates?: boolean;
  readonly verifies?: boolean;
}

export interface Wasm {
  readonly code: Buffer;
  readonly spec: ContractSpec;
  readonly exports: ReadonlyMap<string, ExportEffects>;
}

/** A Stellar Asset Contract has a spec, and no bytes of code. */
export const STELLAR_ASSET: Wasm = {
  code: Buffer.alloc(0),
  spec: STELLAR_ASSET_SPEC,
  exports: new Map(
    STELLAR_ASSET_SPEC.callable.map(({ name }) => {
      const writes = !STELLAR_ASSET_SPEC.views.includes(name);
      return [name, { calls: false, writes, requiresAuth: writes }];
    }),
  ),
};

export function inspectWasm(code: Buffer): Wasm {
  const { spec, exports } = JSON.parse(addon().inspectWasm(code)) as {
    spec: SpecEntry[];
    exports: Record<string, ExportEffects>;
  };
  const views = Object.entries(exports).flatMap(([name, reach]) =>
    reach.calls || reach.writes || reach.requiresAuth ? [] : name,
  );
  return { code, spec: new ContractSpec(spec, views, code), exports: new Map(Object.entries(exports)) };
}

function nearestTo(path: string): string {
  if (existsSync(path) || !existsSync(`${dirname(path)}/`)) return "";
  const others = readdirSync(dirname(path)).filter((name) => name.endsWith(".wasm"));
  return others.length > 0 ? `. ${suggest(basename(path), others)}` : "";
}

export function readWasm(path: string): Wasm {
  noteCodeRead(path);
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("is not a file");
    if (stats.size > LARGEST_FILE) throw new Error(`has ${stats.size} bytes, and Squall reads up to ${LARGEST_FILE}`);
    const wasm = inspectWasm(readFileSync(path));
    if (wasm.spec.functions.size === 0)
      throw new Error("has no functions in a contractspecv0 section, so none can be called");
    return wasm;
  } catch (error) {
    if (error instanceof SuiteError) throw error;
    const isUnreadable = "errno" in (error as Error);
    throw new SuiteError(
      `${displayPath(path)} ${isUnreadable ? "cannot be read: " : ""}${fileFault(error)}${nearestTo(path)}`,
    );
  }
}
