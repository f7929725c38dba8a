import { readFileSync } from "node:fs";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { withConfirmation } from "../../repro/confirm.js";
import type { Confirmation } from "../../repro/disappearance.js";
import { writeWhole } from "../../io/files.js";
import type { ReproFile } from "./repro-file.js";

const BYTE_ORDER_MARK = "\ufeff";

/** Records in a file that was just replayed that its violation is rightly gone. */
export function writeConfirmation({ path, source }: ReproFile, basis: Confirmation): void {
  const onDisk = readFileSync(path, "utf8");
  const mark = onDisk.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  if (onDisk !== mark + source)
    throw new SuiteError(`${displayPath(path)} was edited while it was replayed, so it is not confirmed`, null);
  writeWhole(path, mark + withConfirmation(source, basis));
}
