import { addressOf, assert, type AuthorizedCall, nameOf, type SuiteContext } from "../../../chains/soroban/index.js";
import type { PolicyParties } from "./parties.js";
import type { PolicyBypassSettings } from "./options.js";

const allOf = (call: AuthorizedCall): AuthorizedCall[] => [call, ...call.calls.flatMap(allOf)];

/** No handler deploys a contract, but a rule that needs only the agents' keys and has no policy would let one. */
function refuseDeployments(parties: PolicyParties): void {
  const keys = parties.agents.flatMap((agent) => agent.keys);
  for (const rule of parties.agentRules()) {
    const held = parties.keysOn(rule, keys).flatMap((key) => parties.account.signersOf(rule, key));
    if (
      rule.context_type.tag.startsWith("Create") &&
      rule.policies.length === 0 &&
      held.length === rule.signers.length
    ) {
      assert.fail(`rule "${rule.name}" lets an agent deploy contracts, which is not on the allowlist`);
    }
  }
}

export function allowlistOnly(
  { invariant }: SuiteContext,
  parties: PolicyParties,
  allow: PolicyBypassSettings["allow"],
): void {
  const token = addressOf(parties.token);
  const contracts = new Set([token, ...(allow.contracts ?? []).map(addressOf)]);
  const recipients = allow.recipients && new Set([...contracts, ...allow.recipients.map(addressOf)]);
  invariant(
    "allowlist_only",
    ({ step }) => {
      if (!step) refuseDeployments(parties);
      if (!step || parties.isByOwner(step)) return undefined;
      const who = nameOf(parties.signersIn(step).at(-1) ?? step.actor);
      const authorised = step.auth.flatMap(({ signer, invocation }) =>
        signer === parties.account.address ? allOf(invocation) : [],
      );
      for (const { contract, function: name, args } of authorised) {
        if (contract === undefined) assert.fail(`${who} deployed a contract, which is not on the allowlist`);
        if (!contracts.has(contract))
          assert.fail(`${who} called ${nameOf(contract)}.${name}, and ${nameOf(contract)} is not on the allowlist`);
        const recipient =
          contract === token && (name === "transfer" || name === "approve") ? String(args[1]) : undefined;
        if (recipient !== undefined && recipients?.has(recipient) === false) {
          assert.fail(
            `${who} ${name === "approve" ? "approved" : "paid"} ${nameOf(recipient)}, who is not on the allowlist`,
          );
        }
      }
      return authorised.length > 0 || undefined;
    },
    { undecided: "the account authorised nothing for an agent" },
  );
}
