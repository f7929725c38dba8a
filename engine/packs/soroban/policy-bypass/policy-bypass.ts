import { addressOf, checkOptions, type SuiteContext, SuiteError } from "../../../chains/soroban/index.js";
import { packContext } from "../../options.js";
import { allowlistOnly } from "./allowlist.js";
import { PolicyParties } from "./parties.js";
import { type PolicyBypassOptions, policyBypassOptions } from "./options.js";
import { otherCalls } from "./other-calls.js";
import { otherTokens } from "./other-tokens.js";
import { pinnedWasm } from "./pinned-wasm.js";
import { revocation } from "./revocation.js";
import { rollingCap } from "./rolling-cap.js";
import { rotation } from "./rotation.js";
import { RuleManager } from "./rule-manager.js";
import { spendingHandlers } from "./spending-handlers.js";

/** Looks for a way past the policy that a smart account's owner intended. Call it once the account is set up. */
export function policyBypass(suite: SuiteContext, options: PolicyBypassOptions): void {
  const context = packContext(suite, "policyBypass");
  const { world, requireAuth } = context;
  requireAuth("real", "policyBypass tries the account's policies, which run only when signatures are checked");
  const checked = checkOptions(policyBypassOptions, options, "policyBypass");
  const parties = new PolicyParties(world, checked);
  const { owner } = parties;
  if (checked.revoke && !owner) throw new SuiteError("policyBypass: `revoke` needs an `owner` to sign for it");
  const manager = owner && new RuleManager(world, parties, checked.installParams);
  const agents = [
    ...new Set([...parties.agents, ...parties.coalitions(), ...checked.revoked.map((key) => parties.account.via(key))]),
  ];
  const named = parties.account
    .rules()
    .flatMap(({ policies, context_type: { tag, values = [] } }) => [
      ...policies,
      ...(tag === "CallContract" ? (values as string[]) : []),
    ]);
  const deployed = new Set(world.entries().map(({ owner }) => owner));
  const wanted = [
    parties.account,
    ...named.filter((it) => deployed.has(it)),
    parties.token,
    ...checked.others,
    ...(checked.allow.contracts ?? []),
  ];
  const targets = [...new Set(wanted.map(addressOf))].map((target) => world.contract(target));

  spendingHandlers(context, parties, checked, agents);
  otherTokens(context, parties, targets, agents);
  otherCalls(context, parties, targets, agents);
  if (checked.caps.length > 0) rollingCap(context, parties, checked.caps);
  allowlistOnly(context, parties, checked.allow);
  if (manager ?? checked.revoked.length > 0) revocation(context, parties, manager, checked);
  if (owner && manager && checked.rotation) rotation(context, parties, owner, manager);
  pinnedWasm(context, parties, checked.pins);
}
