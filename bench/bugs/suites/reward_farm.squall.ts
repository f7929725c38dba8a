import { amount, fc, sum } from "squall-fuzz";
import type { RewardFarm } from "./reward_farm.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("reward_farm", (context, wasm) => {
  const { world, handler, invariant, configure } = context;
  configure({ panics: "reject" });
  const { admin, users, usdc } = cast(context);
  const farm = world.deploy<RewardFarm>("farm", wasm);
  farm.initialize({ admin, token: usdc });
  const some = fc.record({ amount: amount(1n, MOST) });

  handler("stake", { actors: users, args: () => some, call: (user, args) => farm.stake({ user, ...args }) });
  handler("unstake", {
    actors: users,
    args: (user) => fc.record({ amount: amount(1n, farm.user_info({ user }).staked) }),
    call: (user, args) => farm.unstake({ user, ...args }),
  });
  handler("claim", { actors: users, call: (user) => farm.claim({ user }) });
  handler("notify_reward", { actors: admin, args: () => some, call: (_, args) => farm.notify_reward(args) });

  invariant(
    "stakes and rewards are backed",
    () => usdc.balance({ id: farm }) >= farm.total_staked() + sum(users, (user) => farm.user_info({ user }).accrued),
  );
});
