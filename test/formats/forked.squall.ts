import { suite } from "squall-fuzz";

suite("forked", ({ world, handler, invariant }) => {
  world.fork({});
  const alice = world.actor("GCW7B7VU4NLDKB7IP7BTX2AMHE743DNMFLLPXWQU4APZ5XLF3QRZHKPI", { name: "alice" });
  const usdc = world.asset("CCT2TZUPPWBCRHKWZZ4TQ35WYMOXPASA633LT544HP4WLMS4ZNJDZWVU", { name: "USDC" });

  handler("pay", { actors: alice, call: (from) => usdc.transfer({ from, to: from, amount: 1n }) });

  invariant("alice has 100", () => usdc.balance({ id: alice }) === 100n);
});
