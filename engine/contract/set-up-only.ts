import type { Chain, Scope } from "../core/chain/chain.js";
import { SuiteError } from "../core/errors.js";

/** Refuses `what` anywhere but in a suite's own body. A probe that the body makes has another scope. */
export function requireSetUpScope(
  chain: Chain,
  setUp: Scope,
  what: string,
  advice = "call it from the suite's body",
): void {
  if (chain.scope !== setUp) throw new SuiteError(`${what} is for set-up only: ${advice}`);
}
