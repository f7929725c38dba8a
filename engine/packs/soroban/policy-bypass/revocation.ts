import { assert, fc, nameOf, type Participant, type SuiteContext } from "../../../chains/soroban/index.js";
import type { PolicyParties } from "./parties.js";
import type { PolicyBypassSettings } from "./options.js";
import type { RuleManager } from "./rule-manager.js";

export function revocation(
  { world, handler, invariant }: SuiteContext,
  parties: PolicyParties,
  manager: RuleManager | undefined,
  options: PolicyBypassSettings,
): void {
  const revoked = world.ghost(new Set(options.revoked), "revoked");
  if (manager && parties.owner) {
    const { keys: ownKeys } = parties.owner;
    const keys = [...new Set(parties.agents.flatMap((agent) => agent.keys))].filter((key) => !ownKeys.includes(key));
    const standing = (): Participant[] => keys.filter((key) => !revoked.value.has(key));
    handler("revoke", {
      actors: parties.owner,
      // It ends what a case can spend.
      weight: 0.3,
      when: () => standing().length > 0,
      args: () => fc.record({ key: fc.constantFrom(...standing()) }),
      call(_, { key }) {
        if (options.revoke) options.revoke(key);
        else manager.revoke(key);
        revoked.value.add(key);
      },
    });
  }
  invariant(
    "revoked_never_auths",
    ({ step }) => {
      const keys = step && !parties.isByOwner(step) ? parties.signersIn(step).flatMap((signer) => signer.keys) : [];
      // Together with a key that stands, a revoked one may have counted for nothing.
      if (!step || keys.length === 0 || !keys.every((key) => revoked.value.has(key))) return undefined;
      const granted = step.auth.find(({ signer }) => signer === parties.account.address)?.invocation;
      if (!granted) return step.outcome.kind === "unauthorized" || undefined;
      const how = parties.signersIn(step).at(-1)?.keys.length === 0 ? " with no signature at all" : "";
      const what = `${nameOf(granted.contract ?? "")}.${granted.function}`;
      return assert.fail(
        `${nameOf(keys[0] as Participant)} was revoked, and ${parties.account.name} still authorised its ${what}${how}`,
      );
    },
    { undecided: "no agent tried anything after its keys were revoked" },
  );
}
