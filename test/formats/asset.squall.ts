import { amount, fc, suite } from "squall-fuzz";

suite("asset", ({ world, handler, invariant }) => {
  const [alice, bob] = world.actors("alice", "bob");
  const usdc = world.asset("USDC").fund([alice, bob], 100n);

  handler("pay", {
    actors: alice,
    args: () => fc.record({ amount: amount(1n, 40n) }),
    call: (from, args) => usdc.transfer({ from, to: bob, ...args }),
  });

  invariant("bob has under 150", () => usdc.balance({ id: bob }) < 150n);
});
