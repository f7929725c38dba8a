// OpenZeppelin smart accounts, from the example's contracts.
import { type Address, encode, type World } from "../../engine/index.js";

const EXAMPLE = "../../examples/policy-bypass/";

export const delegated = (who: Address) => ({ tag: "Delegated", values: [who] });
export const external = (verifier: Address, key: Uint8Array) => ({ tag: "External", values: [verifier, key] });

export function smartWallet(world: World) {
  const [owner, agent, shop] = world.actors("owner", "agent", "shop");
  const wallet = world.deploy("wallet", `${EXAMPLE}account.wasm`, { owner: delegated(owner) });
  const token = world.asset("USDC").fund(wallet, 10_000n).fund(shop, 0n);
  const verifier = world.deploy("verifier", `${EXAMPLE}ed25519_verifier.wasm`);
  function limit(name: string, spending_limit: bigint, period_ledgers: number) {
    const policy = world.deploy(name, `${EXAMPLE}spending_limit.wasm`);
    return [policy, encode(policy, "SpendingLimitAccountParams", { spending_limit, period_ledgers })] as const;
  }
  function addRule(
    name: string,
    policies: readonly unknown[],
    signers = [external(verifier, agent.publicKey)],
    target: Address | null = token,
  ) {
    const context_type = target ? { tag: "CallContract", values: [target] } : { tag: "Default" };
    return wallet.add_context_rule({ name, context_type, signers, policies }).id as number;
  }
  const pay = (amount: bigint) => token.transfer({ from: wallet, to: shop, amount });
  return { owner, agent, shop, wallet, token, verifier, limit, addRule, pay, account: world.account(wallet) };
}
