import { advance, amount, days, fc } from "squall-fuzz";
import type { StableToken } from "./stable_token.contract.js";
import { MOST, sep41, bothVersions } from "./common.js";

bothVersions("stable_token", (context, wasm) => {
  const { world, handler, configure } = context;
  configure({ advance: advance.random(1, days(1)) });
  const [admin, ...users] = world.actors("admin", "alice", "bob", "carol");
  const token = world.deploy<StableToken>("token", wasm);
  token.initialize({ issuer: admin });

  handler("issue", {
    actors: admin,
    args: () => fc.record({ to: fc.constantFrom(...users), amount: amount(1n, MOST) }),
    call: (_, args) => token.issue(args),
  });
  sep41(context, token, users, {
    supply: () => token.circulating(),
    approve: (args, live_until_ledger) => token.approve({ ...args, live_until_ledger }),
  });
});
