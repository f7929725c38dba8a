import { type Actor, amount, fc, sum } from "squall-fuzz";
import type { StabilityPool } from "./stability_pool.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("stability_pool", (context, wasm) => {
  const { world, handler, invariant } = context;
  const { admin, users, usdc } = cast(context);
  const pool = world.deploy<StabilityPool>("pool", wasm);
  pool.init({ governor: admin, token: usdc });
  const shortfall = world.ghost(0n, "lost beyond 1%");
  const worth = (member: Actor): bigint => {
    const { assets, units } = pool.pool();
    return units === 0n ? 0n : (pool.units({ member }) * assets) / units;
  };

  handler("join", {
    actors: users,
    args: () => fc.record({ amount: amount(1n, MOST) }),
    call: (member, args) => {
      const had = worth(member);
      pool.join({ member, ...args });
      shortfall.value = args.amount - args.amount / 100n - (worth(member) - had);
    },
  });
  handler("leave", {
    actors: users,
    args: (member) => fc.record({ units: amount(1n, pool.units({ member })) }),
    call: (member, args) => pool.leave({ member, ...args }),
  });
  handler("burn_surplus", { actors: admin, call: () => pool.burn_surplus() });

  invariant("units are backed", () => usdc.balance({ id: pool }) >= sum(users, worth));
  invariant("a deposit keeps its value", () => shortfall.value <= 1n);
});
