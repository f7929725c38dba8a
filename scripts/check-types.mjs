// Each part has its own globals: Node's, a browser's, or the editor's.
import { join } from "node:path";
import { run } from "./tools.mjs";

for (const project of [".", "webview/panel", "server", "client", "examples", "bench", "harden"]) {
  run(process.execPath, [join("node_modules", "typescript", "bin", "tsc"), "--noEmit", "-p", project]);
}
