import { basename, extname } from "node:path";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { suggest } from "../../../core/validate.js";
import type { ContractChoice } from "./contract-path.js";
import type { ContractKind } from "./source-outline.js";
import type { Source } from "./sources.js";

const withArticle = (kind: ContractKind): string => `${/^[ai]/.test(kind) ? "an" : "a"} ${kind}`;

/** The one that is named, or else the file's only deployable contract, or else the one that has the file's name. */
export function chooseContract({ path, contracts }: Source, { contractName: named, forCalls }: ContractChoice): string {
  const file = displayPath(path);
  if (named !== undefined) {
    const kind = contracts.get(named);
    if (kind === undefined)
      throw new SuiteError(`${file} has no contract "${named}". ${suggest(named, [...contracts.keys()])}`);
    if (forCalls || kind === "contract" || kind === "library") return named;
    throw new SuiteError(`${named} in ${file} is ${withArticle(kind)}, which cannot be deployed`);
  }
  const stem = basename(path, extname(path));
  const usable = [...contracts].filter(([, kind]) => forCalls || kind === "contract").map(([name]) => name);
  const [first] = usable;
  if (first === undefined) {
    const found = [...contracts].map(([name, kind]) => `${name} is ${withArticle(kind)}`).join(", ");
    throw new SuiteError(`${file} has no contract to deploy${found && `: ${found}`}`);
  }
  if (usable.includes(stem)) return stem;
  // Beside an abstract Token in Token.sol, the only deployable contract is likelier a helper than what was meant.
  if (usable.length === 1 && !contracts.has(stem)) return first;
  const choices = [...contracts.keys()].join(", ");
  throw new SuiteError(`${file} has several contracts: ${choices}. Name one, as in "${basename(path)}:${first}".`);
}
