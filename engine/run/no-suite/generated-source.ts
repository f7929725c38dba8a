// The source of a suite that Squall writes. A run uses the very source that `squall init` would write, but for its types.
import type { Scaffolder, WrittenSuite } from "../../contract/scaffolder.js";
import type { PlannedTarget } from "../../contract/target.js";
import { nameCodeFiles } from "../../contract/usual-names.js";
import { isDrawable } from "../../infer/values/index.js";
import { readHints } from "../intents/hints-file.js";
import { noOrderSource, orderFunctionsOf } from "../intents/order-functions.js";

/** @param keptPathOf For a suite that the user is to keep: how it is to spell a path. */
export function writeSuite(
  scaffolder: Scaffolder,
  target: PlannedTarget,
  keptPathOf?: (path: string) => string,
): WrittenSuite {
  const wantsHints = target.kind === "contracts" && target.pack === "intents" && !target.hints;
  const whole = wantsHints ? { ...target, hints: readHints(target.file) } : target;
  return scaffolder.writeSuite(whole, { isDrawable, keptPathOf });
}

export function generatedSource(scaffolder: Scaffolder, target: PlannedTarget): string {
  if (target.kind === "contracts" && target.pack === "intents") {
    const contract = scaffolder.readInterface(target.file);
    const [main] = nameCodeFiles([target.file]);
    if (orderFunctionsOf(contract).length === 0) return noOrderSource(main?.name ?? "", contract);
  }
  return writeSuite(scaffolder, target).source;
}
