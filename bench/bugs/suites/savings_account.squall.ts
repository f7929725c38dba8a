import { type Actor, amount, fc, sum } from "squall-fuzz";
import type { SavingsAccount, SavingsAccountConstructor } from "./savings_account.contract.js";
import { anyU32, cast, MOST, bothVersions } from "./common.js";

bothVersions("savings_account", (context, wasm) => {
  const { world, handler, invariant } = context;
  const { users, usdc } = cast(context);
  const savings = world.deploy<SavingsAccount, SavingsAccountConstructor>("savings", wasm, { token: usdc });
  const saved = (saver: Actor): bigint => savings.account({ saver })?.balance ?? 0n;

  handler("open_account", {
    actors: users,
    args: () => fc.record({ bank: anyU32, product: fc.integer({ min: 0, max: 9999 }) }),
    call: (saver, args) => savings.open_account({ saver, ...args }),
  });
  handler("deposit", {
    actors: users,
    args: () => fc.record({ amount: amount(1n, MOST) }),
    call: (saver, args) => savings.deposit({ saver, ...args }),
  });
  handler("withdraw", {
    actors: users,
    args: (saver) => fc.record({ amount: amount(1n, saved(saver)) }),
    call: (saver, args) => savings.withdraw({ saver, ...args }),
  });

  invariant("savings are backed", () => usdc.balance({ id: savings }) === sum(users, saved));
});
