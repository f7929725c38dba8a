import { advance, amount, days, fc, sum } from "squall-fuzz";
import type { UnbondingQueue, UnbondingQueueConstructor } from "./unbonding_queue.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("unbonding_queue", (context, wasm) => {
  const { world, handler, invariant, configure } = context;
  configure({ steps: [1, 60], advance: advance.random(1, days(2)) });
  const { users, usdc } = cast(context);
  const pool = world.deploy<UnbondingQueue, UnbondingQueueConstructor>("pool", wasm, { token: usdc });

  handler("stake", {
    actors: users,
    args: () => fc.record({ amount: amount(1n, MOST) }),
    call: (staker, args) => pool.stake({ staker, ...args }),
  });
  handler("unbond", {
    actors: users,
    args: (staker) => fc.record({ amount: amount(1n, pool.staked({ staker })) }),
    call: (staker, args) => pool.unbond({ staker, ...args }),
  });
  handler("withdraw", { actors: users, call: (staker) => pool.withdraw({ staker }) });

  invariant("stakes are backed", () => {
    const credited = sum(users, (staker) => pool.staked({ staker }) + pool.ready({ staker }));
    return usdc.balance({ id: pool }) === credited + sum(pool.queue(), (request) => request.amount);
  });
  invariant("the queue stays short", () => pool.queue().length <= 16);
});
