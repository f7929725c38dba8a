import type { Chain } from "../chain/chain.js";
import { isSlip, messageOf, SuiteError } from "../errors.js";
import { locationOf } from "../location.js";
import type { Declared } from "./suite.js";
import { suggest } from "../validate.js";

/** What was thrown as a fault of the suite's, if it is a slip such as a misspelt name. */
export function asMistake(thrown: unknown, { label, location }: Declared, { cast }: Chain): SuiteError | undefined {
  if (!isSlip(thrown)) return undefined;
  const [, method] = /\.(\w+) is not a function$/.exec(thrown.message) ?? [];
  const methods = [...cast.values()].flatMap((it) =>
    Object.entries(it).flatMap(([name, member]) => (typeof member === "function" ? name : [])),
  );
  const advice = method === undefined ? "" : `. ${suggest(method, [...new Set(methods)])}`;
  return new SuiteError(
    `${label} cannot be checked: ${messageOf(thrown)}${advice}`,
    locationOf(thrown) ?? location ?? null,
  );
}
