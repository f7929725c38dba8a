// An agent spends from the example's smart account. bench/peer has the same workload for soroban-breakwater.
import { advance, fc, hours, suite } from "squall-fuzz";
import { agentWallet, PER_DAY, USDC } from "../examples/policy-bypass/wallet.js";

suite("smart account", ({ world, handler, invariant, configure }) => {
  configure({ auth: "real", credentials: "address", steps: [1, 20], advance: advance.fixed(hours(6)) });
  const { account, agent, token } = agentWallet(world, PER_DAY.ledgers, "../examples/policy-bypass");
  const shop = world.address("shop");

  handler("spend", {
    actors: account.via(agent),
    args: () => fc.noBias(fc.record({ amount: fc.bigInt(1n, 60n * USDC) })),
    call: (from, { amount }) => {
      token.transfer({ from, to: shop, amount });
    },
  });

  invariant("rolling cap", ({ log }) => {
    const recent = log.filter(
      ({ outcome, ledger }) => outcome.kind === "success" && ledger + PER_DAY.ledgers > world.now.ledger,
    );
    return recent.reduce((spent, { args }) => spent + (args.amount as bigint), 0n) <= PER_DAY.amount;
  });
});
