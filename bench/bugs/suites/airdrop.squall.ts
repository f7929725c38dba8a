import { type Actor, amount, fc, sum } from "squall-fuzz";
import type { Airdrop, AirdropConstructor } from "./airdrop.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("airdrop", (context, wasm) => {
  const { world, handler, invariant } = context;
  const { admin, users, anyone, usdc } = cast(context);
  const airdrop = world.deploy<Airdrop, AirdropConstructor>("airdrop", wasm, { admin, token: usdc });
  const unclaimed = (account: Actor): bigint =>
    airdrop.is_claimed({ account }) ? 0n : airdrop.allocation({ account });

  handler("allocate", {
    actors: admin,
    args: () => fc.record({ account: anyone, amount: amount(1n, MOST) }),
    call: (_, args) => airdrop.allocate(args),
  });
  handler("claim", {
    actors: users,
    args: () => fc.record({ wallet: anyone }),
    call: (account, args) => airdrop.claim({ account, ...args }),
  });

  invariant("unclaimed allocations are backed", () => usdc.balance({ id: airdrop }) >= sum(users, unclaimed));
});
