import { addressOf, checkOptions, type SuiteContext, SuiteError } from "../../../chains/soroban/index.js";
import { suiteContext } from "../../options.js";
import { allowlistOnly } from "./allowlist.js";
import { Cast } from "./cast.js";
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
export function policyBypass(context: SuiteContext, options: PolicyBypassOptions): void {
  const { world, requireAuth } = checkOptions(suiteContext, context, "policyBypass");
  requireAuth("real", "policyBypass tries the account's policies, which run only when signatures are checked");
  const checked = checkOptions(policyBypassOptions, options, "policyBypass");
  const cast = new Cast(world, checked);
  const { owner } = cast;
  if (checked.revoke && !owner) throw new SuiteError("policyBypass: `revoke` needs an `owner` to sign for it");
  const manager = owner && new RuleManager(world, cast, checked.installParams);
  const agents = [
    ...new Set([...cast.agents, ...cast.coalitions(), ...checked.revoked.map((key) => cast.account.via(key))]),
  ];
  const named = cast.account
    .rules()
    .flatMap(({ policies, context_type: { tag, values = [] } }) => [
      ...policies,
      ...(tag === "CallContract" ? (values as string[]) : []),
    ]);
  const deployed = new Set(world.entries().map(({ owner }) => owner));
  const wanted = [
    cast.account,
    ...named.filter((it) => deployed.has(it)),
    cast.token,
    ...checked.others,
    ...(checked.allow.contracts ?? []),
  ];
  const targets = [...new Set(wanted.map(addressOf))].map((target) => world.contract(target));

  spendingHandlers(context, cast, checked, agents);
  otherTokens(context, cast, targets, agents);
  otherCalls(context, cast, targets, agents);
  if (checked.caps.length > 0) rollingCap(context, cast, checked.caps);
  allowlistOnly(context, cast, checked.allow);
  if (manager ?? checked.revoked.length > 0) revocation(context, cast, manager, checked);
  if (owner && manager && checked.rotation) rotation(context, cast, owner, manager);
  pinnedWasm(context, cast, checked.pins);
}
