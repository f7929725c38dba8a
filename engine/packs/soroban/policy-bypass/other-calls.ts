// An agent's calls of contracts that its policy was never meant to cover.
import {
  type AccountActor,
  amount,
  anyValue,
  type Contract,
  fc,
  functionsOf,
  type SuiteContext,
} from "../../../chains/soroban/index.js";
import type { PolicyParties } from "./parties.js";

interface OtherCall {
  readonly contract: Contract;
  readonly function: string;
  readonly args: Record<string, unknown>;
}

export function otherCalls(
  { world, handler }: SuiteContext,
  parties: PolicyParties,
  targets: readonly Contract[],
  agents: readonly AccountActor[],
): void {
  const { account, outsider } = parties;
  const rules = account.rules();
  const hashes = world.entries().flatMap(({ kind, key }) => (kind === "code" ? [key] : []));
  /** Drawn freely, an id or a hash would never be one that exists. */
  const likely: Readonly<Record<string, fc.Arbitrary<unknown>>> = {
    u32: fc.nat(Math.max(2, ...rules.map(({ id }) => id))),
    i128: amount(0n, parties.balance),
    "BytesN<32>": fc.constantFrom(...hashes),
    ContextRule: fc.constantFrom(...rules),
  };
  const callsOf = (contract: Contract): fc.Arbitrary<OtherCall>[] =>
    functionsOf(contract)
      .filter(({ isView, inputs }) => !isView && inputs.every(({ type }) => type !== "Val"))
      .flatMap(({ name, inputs }) => {
        let values;
        try {
          values = inputs.map(
            (input) => [input.name, likely[input.type] ?? anyValue(contract, input.type, [account, outsider])] as const,
          );
        } catch {
          // A type with a Val inside it cannot be drawn.
          return [];
        }
        return fc.record({
          contract: fc.constant(contract),
          function: fc.constant(name),
          args: fc.record(Object.fromEntries(values)),
        });
      });
  const calls = targets.map(callsOf).filter((some) => some.length > 0);
  const anyCall = fc.oneof(...calls.map((some) => fc.oneof(...some)));
  handler("call_other", {
    actors: agents,
    optional: true,
    weight: 2,
    // These arguments are wild, and a trap on them is no way past a policy.
    panics: "reject",
    args: () => anyCall,
    call: (_, { contract, function: name, args }) => void contract[name]?.(args),
  });
}
