// The benchmark's workload for Squall. test/Transfer.t.sol has the same one for forge.
import { type Address, advance, fc, suite } from "squall-fuzz/evm";

interface Token {
  mint(args: { to: Address; value: bigint }): undefined;
  transfer(args: { to: Address; value: bigint }): boolean;
  balanceOf(args: { account: Address }): bigint;
  totalSupply(): bigint;
}

suite("erc20", ({ world, handler, invariant, configure }) => {
  configure({ steps: 20, advance: advance.still });
  const holders = world.actors("alice", "bob", "carol", "dave");
  const token = world.deploy<Token>("token", "./src/Token.sol");
  for (const to of holders) token.mint({ to, value: 1_000_000_000n });

  // Even draws. Edge values would repeat, and so flatter the read cache.
  const transfers = fc.noBias(fc.record({ to: fc.constantFrom(...holders), value: fc.bigInt(1n, 1_000_000n) }));
  handler("transfer", {
    actors: holders,
    expect: "success",
    args: () => transfers,
    call: (_, { to, value }) => token.transfer({ to, value }),
  });

  invariant(
    "conserved",
    () => holders.reduce((sum, account) => sum + token.balanceOf({ account }), 0n) === token.totalSupply(),
  );
});
