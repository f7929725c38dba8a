import { advance, amount, days, fc } from "squall-fuzz";
import type { PointsToken, PointsTokenConstructor } from "./points_token.contract.js";
import { MOST, sep41, bothVersions } from "./common.js";

bothVersions("points_token", (context, wasm) => {
  const { world, handler, configure } = context;
  configure({ panics: "reject", advance: advance.random(1, days(1)) });
  const [admin, ...users] = world.actors("admin", "alice", "bob", "carol");
  const token = world.deploy<PointsToken, PointsTokenConstructor>("token", wasm, { admin });

  handler("mint", {
    actors: admin,
    args: () => fc.record({ to: fc.constantFrom(...users), amount: amount(1n, MOST) }),
    call: (_, args) => token.mint(args),
  });
  sep41(context, token, users, {
    supply: () => token.total_supply(),
    approve: (args, expiration_ledger) => token.approve({ ...args, expiration_ledger }),
  });
});
