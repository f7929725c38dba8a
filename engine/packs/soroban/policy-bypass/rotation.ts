import {
  type AccountActor,
  addressOf,
  type ContextRule,
  type Contract,
  fc,
  type SuiteContext,
} from "../../../chains/soroban/index.js";
import type { PolicyParties } from "./parties.js";
import type { RuleManager } from "./rule-manager.js";

/** The owner removes an agent's rule or one of its policies, and adds it again just as it was. */
export function rotation(
  { world, handler }: SuiteContext,
  parties: PolicyParties,
  owner: AccountActor,
  manager: RuleManager,
): void {
  // An id does not outlast a rotation, and a repro that named one would not outlast a removed step.
  const named = (name: string): ContextRule[] => parties.agentRules().filter((rule) => rule.name === name);
  const rules = (): ContextRule[] => parties.agentRules();
  const withPolicies = rules().filter(({ policies }) => policies.length > 0);
  for (const rule of withPolicies) for (const policy of rule.policies) manager.paramsOf(policy, rule);

  handler("rotate_rule", {
    actors: owner,
    weight: 2,
    when: () => rules().length > 0,
    args: () => fc.record({ rule: fc.constantFrom(...rules().map(({ name }) => name)) }),
    call(_, { rule }) {
      for (const each of named(rule)) manager.rotateRule(each);
    },
  });
  if (withPolicies.length === 0) return;
  const choices = (): { rule: string; policy: Contract }[] =>
    rules().flatMap(({ name, policies }) => policies.map((policy) => ({ rule: name, policy: world.contract(policy) })));
  handler("rotate_policy", {
    actors: owner,
    weight: 2,
    when: () => choices().length > 0,
    args: () => fc.constantFrom(...choices()),
    call(_, { rule, policy }) {
      for (const each of named(rule))
        if (each.policies.includes(addressOf(policy))) manager.rotatePolicy(each, addressOf(policy));
    },
  });
}
