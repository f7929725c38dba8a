import { advance, amount, days, fc } from "squall-fuzz";
import type { BridgeToken, BridgeTokenConstructor } from "./bridge_token.contract.js";
import { anyU32, MOST, sep41, bothVersions } from "./common.js";

bothVersions("bridge_token", (context, wasm) => {
  const { world, handler, configure } = context;
  configure({ panics: "reject", advance: advance.random(1, days(1)) });
  const [admin, ...users] = world.actors("admin", "alice", "bob", "carol");
  const token = world.deploy<BridgeToken, BridgeTokenConstructor>("token", wasm, { relayer: admin });

  handler("bridge_in", {
    actors: admin,
    args: () => fc.record({ to: fc.constantFrom(...users), amount: amount(1n, MOST) }),
    call: (_, args) => token.bridge_in(args),
  });
  handler("bridge_out", {
    actors: users,
    args: (id) =>
      fc.record({ chain: anyU32, recipient: fc.constantFrom(...users), amount: amount(1n, token.balance({ id })) }),
    call: (from, args) => token.bridge_out({ from, ...args }),
  });
  sep41(context, token, users, {
    supply: () => token.supply(),
    approve: (args, expiration_ledger) => token.approve({ ...args, expiration_ledger }),
  });
});
