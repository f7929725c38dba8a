import { amount, fc } from "squall-fuzz";
import type { BullionDesk, BullionDeskConstructor } from "./bullion_desk.contract.js";
import { cast, bothVersions } from "./common.js";

bothVersions("bullion_desk", (context, wasm) => {
  const { world, handler, invariant } = context;
  const { users, usdc } = cast(context);
  const desk = world.deploy<BullionDesk, BullionDeskConstructor>("desk", wasm, { cash: usdc });

  handler("buy", {
    actors: users,
    args: () => fc.record({ milligrams: amount(1n, 1_000_000_000n) }),
    call: (customer, args) => desk.buy({ customer, ...args }),
  });
  handler("sell", {
    actors: users,
    args: (customer) => fc.record({ milligrams: amount(1n, desk.holding({ customer })) }),
    call: (customer, args) => desk.sell({ customer, ...args }),
  });

  invariant("the desk can buy everything back", () => usdc.balance({ id: desk }) >= desk.liability());
});
