import {
  type Address,
  addressOf,
  type ContextRule,
  encode,
  functionsOf,
  nameOf,
  type Participant,
  SuiteError,
  type Val,
  type World,
} from "../../../chains/soroban/index.js";
import type { PolicyParties } from "./parties.js";
import { type Positional, positional } from "./positional.js";

const MANAGEMENT = { add_context_rule: 5, remove_context_rule: 1, remove_signer: 2, add_policy: 3, remove_policy: 2 };

/** What the owner does to the account's rules. Before version 0.7, signers and policies had no ids. */
export class RuleManager {
  private readonly call: Positional;

  constructor(
    private readonly world: World,
    private readonly parties: PolicyParties,
    private readonly installParams: readonly (readonly [Address, Val])[],
  ) {
    this.call = positional(parties.client, MANAGEMENT, "an account whose owner can manage its rules");
  }

  revoke(key: Participant): void {
    for (const rule of this.parties.rulesOf([key])) {
      const own = this.parties.account.signersOf(rule, key);
      // A rule must keep a signer or a policy.
      if (own.length === rule.signers.length && rule.policies.length === 0) this.call("remove_context_rule", rule.id);
      else
        for (const signer of own)
          this.call("remove_signer", rule.id, rule.signer_ids?.[rule.signers.indexOf(signer)] ?? signer);
    }
  }

  rotateRule(rule: ContextRule): void {
    const policies = rule.policies.map((policy) => [policy, this.paramsOf(policy, rule)]);
    this.call("remove_context_rule", rule.id);
    this.call("add_context_rule", rule.context_type, rule.name, rule.valid_until, rule.signers, policies);
  }

  rotatePolicy(rule: ContextRule, policy: string): void {
    const params = this.paramsOf(policy, rule);
    this.call("remove_policy", rule.id, rule.policy_ids?.[rule.policies.indexOf(policy)] ?? policy);
    this.call("add_policy", rule.id, policy, params);
  }

  /** OpenZeppelin's policies keep their parameters in storage, whatever a deployment calls its getters. */
  paramsOf(policy: string, rule: ContextRule): Val {
    const given = this.installParams.find(([contract]) => addressOf(contract) === policy)?.[1];
    if (given) return given;
    const key = ["AccountContext", this.parties.account.address, rule.id].join();
    const stored = this.world.entries().find((entry) => entry.owner === policy && String(entry.key) === key)?.value;
    const client = this.world.contract(policy);
    const type = functionsOf(client).find(({ name }) => name === "install")?.inputs[0]?.type ?? "";
    if (type === "SimpleThresholdAccountParams" && stored !== undefined)
      return encode(client, type, { threshold: stored });
    if (type === "SpendingLimitAccountParams" && stored instanceof Map) {
      const fields = stored as ReadonlyMap<string, unknown>;
      return encode(client, type, {
        spending_limit: fields.get("spending_limit"),
        period_ledgers: fields.get("period_ledgers"),
      });
    }
    const advice = "Give `installParams: [[policy, encode(policy, typeName, value)]]`, or `rotation: false`.";
    throw new SuiteError(
      `policyBypass cannot tell what to install ${nameOf(policy)} with when it rotates a rule. ${advice}`,
    );
  }
}
