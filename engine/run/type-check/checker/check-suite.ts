import type { CheckRequest, TypeCheckResult } from "../messages.js";
import { bindClients } from "./bind-clients.js";
import { contractModules } from "./contract-modules.js";
import type { Library } from "./library.js";
import { findMissingFields } from "./missing-fields.js";
import { findNeverEqual } from "./never-equal.js";
import { programOf } from "./program.js";
import { SuiteSource } from "./suite-source.js";
import { UserFiles } from "./user-files.js";
import { findWrongOperands } from "./wrong-operands.js";

/** The compiler is asked for types and never for its errors, most of which do a run no harm. */
export function checkSuite(folder: string, request: CheckRequest, library: Library): TypeCheckResult {
  const files = new UserFiles(folder, request);
  const { clients, mayVary } = bindClients(files, request);
  const program = programOf(files, library, contractModules(request, clients));
  const source = new SuiteSource(program, files, request, mayVary);
  findMissingFields(source);
  findNeverEqual(source);
  findWrongOperands(source);
  return { slips: source.slips, nameUses: source.nameUses, inputs: files.inputs };
}
