import { type Actor, amount, fc, sum } from "squall-fuzz";
import type { ShareVault, ShareVaultConstructor } from "./share_vault.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("share_vault", (context, wasm) => {
  const { world, handler, invariant, configure } = context;
  configure({ panics: "reject" });
  const { users, usdc } = cast(context);
  const vault = world.deploy<ShareVault, ShareVaultConstructor>("vault", wasm, { underlying: usdc });
  const worth = (account: Actor): bigint => {
    const shares = vault.shares_of({ account });
    return shares === 0n ? 0n : (shares * vault.total_assets()) / vault.total_shares();
  };
  const shortfall = world.ghost(0n, "lost beyond 1%");
  const some = fc.record({ amount: amount(1n, MOST) });

  handler("deposit", {
    actors: users,
    args: () => some,
    call: (from, args) => {
      const had = worth(from);
      vault.deposit({ from, ...args });
      shortfall.value = args.amount - args.amount / 100n - (worth(from) - had);
    },
  });
  handler("redeem", {
    actors: users,
    args: (account) => fc.record({ shares: amount(1n, vault.shares_of({ account })) }),
    call: (from, args) => vault.redeem({ from, ...args }),
  });
  handler("donate", {
    actors: users,
    args: () => some,
    call: (from, args) => usdc.transfer({ from, to: vault, ...args }),
  });

  invariant("shares are backed", () => usdc.balance({ id: vault }) >= sum(users, worth));
  invariant("a deposit keeps its value", () => shortfall.value <= 1n);
});
