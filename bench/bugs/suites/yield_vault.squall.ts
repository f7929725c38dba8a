import { amount, fc } from "squall-fuzz";
import type { YieldVault, YieldVaultConstructor } from "./yield_vault.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("yield_vault", (context, wasm) => {
  const { world, handler, invariant } = context;
  const { admin, users, usdc } = cast(context);
  const vault = world.deploy<YieldVault, YieldVaultConstructor>("vault", wasm, { manager: admin, asset: usdc });

  handler("deposit", {
    actors: users,
    args: () => fc.record({ assets: amount(1n, MOST) }),
    call: (owner, args) => vault.deposit({ owner, ...args }),
  });
  handler("withdraw", {
    actors: users,
    args: (owner) => fc.record({ assets: amount(1n, vault.max_withdraw({ owner })) }),
    call: (owner, args) => vault.withdraw({ owner, ...args }),
  });
  handler("harvest", {
    actors: admin,
    args: () => fc.record({ gain: amount(1n, vault.totals()[0] / 10n) }),
    call: (_, args) => vault.harvest(args),
  });

  invariant("assets are backed", () => usdc.balance({ id: vault }) === vault.totals()[0]);
  invariant("the share price never falls", ({ before }) => {
    const [assets, shares] = vault.totals();
    const [oldAssets, oldShares] = before(() => vault.totals());
    return assets * oldShares >= oldAssets * shares;
  });
});
