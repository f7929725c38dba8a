import { contractsOf, mainContractOf } from "../../contract/set-up-plan.js";
import type { Target } from "../../contract/target.js";
import { nameCodeFiles } from "../../contract/usual-names.js";
import { displayPath } from "../../core/location.js";
import { isEvmCode } from "../../protocol/file-names.js";
import type { Report } from "../../protocol/report.js";

/** The contracts that a plan tests, each with the file of its code. Undefined unless the target is files of code. */
export function plannedContracts(target: Target): Report["contracts"] {
  if (target.kind !== "contracts" || !target.plan || isEvmCode(target.file)) return undefined;
  const files = nameCodeFiles([target.file, ...target.others]);
  const main = mainContractOf(target.plan, files[0]?.name ?? "");
  return contractsOf(target.plan).flatMap(({ name, code }) => {
    const path = files.find((file) => file.name === code)?.path;
    return path === undefined ? [] : { name, file: displayPath(path), main: name === main || undefined };
  });
}
