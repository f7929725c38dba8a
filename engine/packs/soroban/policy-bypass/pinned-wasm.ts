import { addressOf, assert, nameOf, type SuiteContext } from "../../../chains/soroban/index.js";
import type { PolicyParties } from "./parties.js";
import type { PolicyBypassSettings } from "./options.js";

export function pinnedWasm(
  { world, invariant }: SuiteContext,
  { account }: PolicyParties,
  given: PolicyBypassSettings["pins"],
): void {
  const hashOf = (contract: string): string => world.wasmHash(contract)?.toString("hex") ?? "none";
  /** Every contract that has a say in what the account authorises. */
  const trusted = (): string[] => [
    account.address,
    ...account
      .rules()
      .flatMap(({ policies, signers }) => [
        ...policies,
        ...signers.flatMap(({ tag, values }) => (tag === "External" ? values[0] : [])),
      ]),
  ];
  const pins = new Map([
    ...trusted().map((contract) => [contract, hashOf(contract)] as const),
    ...given.map(([contract, hash]) => [addressOf(contract), hash] as const),
  ]);
  invariant("pinned_wasm", ({ step }) => {
    if (step && !step.calls.some((call) => call.changedState)) return true;
    // These come first, since an account that runs other code may have no rules to read.
    for (const [contract, pin] of pins) {
      if (hashOf(contract) !== pin)
        assert.fail(`${nameOf(contract)} runs the Wasm ${hashOf(contract)}, and was pinned to ${pin}`);
    }
    const stranger = trusted().find(
      (contract) => !pins.has(contract) && ![...pins.values()].includes(hashOf(contract)),
    );
    if (stranger) assert.fail(`a rule now trusts ${nameOf(stranger)}, whose Wasm ${hashOf(stranger)} is not pinned`);
    return true;
  });
}
