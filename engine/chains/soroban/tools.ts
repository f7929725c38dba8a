import type { ChainTools } from "../../contract/chain-tools.js";
import { whyStaleHere } from "./cargo/why-stale.js";
import { functionLinesOf } from "./explain/function-lines.js";
import { secondBuildOf } from "./explain/second-build.js";
import { rustTest } from "./export/rust/rust-test.js";
import { usualRustFile } from "./export/rust/site.js";
import { shellScript } from "./export/shell-script.js";
import { SECRET_KEYS } from "./keys.js";

export const sorobanTools: ChainTools = {
  title: "Soroban",
  exporters: new Map([
    [".rs", rustTest],
    [".sh", shellScript],
  ]),
  usualTestFile: usualRustFile,
  secretKeys: SECRET_KEYS,
  whyStale: whyStaleHere,
  secondBuildOf,
  functionLinesOf,
};
