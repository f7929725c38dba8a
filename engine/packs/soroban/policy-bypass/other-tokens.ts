import {
  type AccountActor,
  addressOf,
  type Contract,
  fc,
  functionsOf,
  type SuiteContext,
} from "../../../chains/soroban/index.js";
import type { PolicyParties } from "./parties.js";
import { positional } from "./positional.js";
import { least } from "./spending.js";

const TOKEN = { balance: 1, transfer: 3 };

const isToken = (contract: Contract): boolean =>
  Object.entries(TOKEN).every(([name, count]) =>
    functionsOf(contract).some((it) => it.name === name && it.inputs.length === count),
  );

/** An agent moves a token that no cap is on: a new one, or any that its account knows of. */
export function otherTokens(
  { world, handler }: SuiteContext,
  parties: PolicyParties,
  targets: readonly Contract[],
  agents: readonly AccountActor[],
): void {
  const { account, outsider } = parties;
  const decoy = world.contract(world.asset("DECOY").fund([account, outsider], 1_000_000n));
  const tokens = [decoy, ...targets.filter((target) => target !== parties.token && isToken(target))];
  handler("transfer_other_token", {
    actors: agents,
    optional: true,
    weight: Math.min(tokens.length, 4),
    args: () => fc.record({ token: fc.constantFrom(...tokens) }),
    call(_, { token }) {
      const call = positional(token, TOKEN, "a token");
      // To itself, which needs no trustline and is authorised just as a payment is.
      call(
        "transfer",
        account,
        addressOf(token) === addressOf(decoy) ? outsider : account,
        least([1n, call("balance", account) as bigint]),
      );
    },
  });
}
