import { resolve } from "node:path";
import type { Report } from "../protocol/report.js";
import { workspaceOf } from "../run/inputs.js";

/** Only of a Wasm that is still where Cargo put it, since that says where to look for its source. */
export async function warnOfStaleWasm(reports: readonly Report[]): Promise<void> {
  const files = new Set(reports.flatMap((report) => report.wasm.map(({ file }) => resolve(file))));
  const built = [...files].flatMap((wasm) => {
    const workspace = workspaceOf(wasm);
    return workspace === undefined ? [] : { wasm, workspace };
  });
  if (built.length === 0) return;
  const crates = new (await import("../run/crates.js")).Crates();
  for (const { wasm, workspace } of built) {
    const warning = crates.staleness(wasm, [workspace]);
    if (warning !== undefined) console.error(`warning: ${warning}`);
  }
}
