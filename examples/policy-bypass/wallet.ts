// A smart account whose owner has given an agent a session key for USDC.
import {
  type Actor,
  type Address,
  type Asset,
  days,
  encode,
  type SmartAccount,
  type Val,
  type World,
} from "squall-fuzz";
import type { Account, AccountConstructor } from "./account.contract.js";

export const USDC = 1_0000000n;

/** What the owner means: 50 USDC a ledger, and 100 a day. */
export const PER_LEDGER = { amount: 50n * USDC, ledgers: 1 };
export const PER_DAY = { amount: 100n * USDC, ledgers: days(1) };

interface AgentWallet {
  readonly owner: Actor;
  readonly agent: Actor;
  readonly token: Asset;
  readonly account: SmartAccount;
}

/**
 * @param day How many ledgers the daily limit was installed with.
 * @param folder Where the Wasm files are, from the suite.
 */
export function agentWallet(world: World, day: number, folder = "."): AgentWallet {
  const [owner, agent] = world.actors("owner", "agent");
  const wallet = world.deploy<Account, AccountConstructor>("wallet", `${folder}/account.wasm`, {
    owner: { tag: "Delegated", values: [owner] },
  });
  const token = world.asset("USDC").fund(wallet, 100_000n * USDC);
  const verifier = world.deploy("verifier", `${folder}/ed25519_verifier.wasm`);
  const limit = (name: string, spending_limit: bigint, period_ledgers: number): readonly [Address, Val] => {
    const policy = world.deploy(name, `${folder}/spending_limit.wasm`);
    return [policy, encode(policy, "SpendingLimitAccountParams", { spending_limit, period_ledgers })];
  };
  wallet.add_context_rule({
    name: "session",
    context_type: { tag: "CallContract", values: [token] },
    signers: [{ tag: "External", values: [verifier, agent.publicKey] }],
    policies: [limit("ledger_limit", PER_LEDGER.amount, PER_LEDGER.ledgers), limit("daily_limit", PER_DAY.amount, day)],
  });
  return { owner, agent, token, account: world.account(wallet) };
}
