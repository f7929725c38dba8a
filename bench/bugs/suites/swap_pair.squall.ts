import { amount, fc, sum } from "squall-fuzz";
import type { SwapPair, SwapPairConstructor } from "./swap_pair.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("swap_pair", (context, wasm) => {
  const { world, handler, invariant } = context;
  const { users, usdc } = cast(context);
  const eurc = world.asset("EURC").fund(users, 100n * MOST);
  const pair = world.deploy<SwapPair, SwapPairConstructor>("pair", wasm, { token_a: usdc, token_b: eurc });
  const either = fc.constantFrom(usdc, eurc);

  handler("add_liquidity", {
    actors: users,
    args: () => fc.record({ max_a: amount(1n, MOST), max_b: amount(1n, MOST) }),
    call: (provider, args) => pair.add_liquidity({ provider, ...args }),
  });
  handler("remove_liquidity", {
    actors: users,
    args: (provider) => fc.record({ shares: amount(1n, pair.shares_of({ provider })) }),
    call: (provider, args) => pair.remove_liquidity({ provider, ...args }),
  });
  handler("swap", {
    actors: users,
    args: () => fc.record({ sell: either, buy: either, amount: amount(1n, MOST) }),
    call: (trader, args) => pair.swap({ trader, min_out: 0n, ...args }),
  });

  invariant("reserves are backed", () =>
    [usdc, eurc].every((token) => token.balance({ id: pair }) >= pair.reserve_of({ token })),
  );
  invariant(
    "shares sum to their total",
    () => sum(users, (provider) => pair.shares_of({ provider })) === pair.total_shares(),
  );
});
