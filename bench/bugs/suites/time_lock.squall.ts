import { advance, amount, days, fc, sum } from "squall-fuzz";
import type { TimeLock, TimeLockConstructor } from "./time_lock.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("time_lock", (context, wasm) => {
  const { world, handler, invariant, configure } = context;
  configure({ panics: "reject", advance: advance.random(1, days(30)) });
  const { users, usdc } = cast(context);
  const locker = world.deploy<TimeLock, TimeLockConstructor>("locker", wasm, { token: usdc });

  handler("lock", {
    actors: users,
    args: () => fc.record({ amount: amount(1n, MOST), ledgers: fc.integer({ min: 0, max: days(365) }) }),
    call: (owner, args) => locker.lock({ owner, ...args }),
  });
  handler("withdraw", { actors: users, call: (owner) => locker.withdraw({ owner }) });

  invariant(
    "every token belongs to a lock",
    () => usdc.balance({ id: locker }) === sum(users, (owner) => locker.get_lock({ owner })?.amount ?? 0n),
  );
});
