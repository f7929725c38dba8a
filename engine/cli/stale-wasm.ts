import { resolve } from "node:path";
import type { Report } from "../protocol/report.js";
import { workspaceOf } from "../run/inputs.js";

/** Only of a Wasm that is still where Cargo put it, since that says where to look for its source. */
export async function warnOfStaleWasm(reports: readonly Report[]): Promise<void> {
  for (const wasm of new Set(reports.flatMap((report) => report.wasm.map(({ file }) => resolve(file))))) {
    const workspace = workspaceOf(wasm);
    if (workspace === undefined) continue;
    const { Crates } = await import("../run/crates.js");
    const warning = new Crates().staleness(wasm, [workspace]);
    if (warning !== undefined) console.error(`warning: ${warning}`);
  }
}
