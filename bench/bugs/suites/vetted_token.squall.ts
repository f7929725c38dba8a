import { advance, days, fc } from "squall-fuzz";
import type { VettedToken, VettedTokenConstructor } from "./vetted_token.contract.js";
import { MOST, sep41, bothVersions } from "./common.js";

bothVersions("vetted_token", (context, wasm) => {
  const { world, handler, configure } = context;
  configure({ panics: "reject", advance: advance.random(1, days(1)) });
  const [admin, ...users] = world.actors("admin", "alice", "bob", "carol");
  const token = world.deploy<VettedToken, VettedTokenConstructor>("token", wasm, {
    officer: admin,
    treasury: admin,
    supply: 3n * MOST,
  });
  for (const to of users) token.transfer({ from: admin, to, amount: MOST });
  const verdict = fc.record({ holder: fc.constantFrom(...users), pass: fc.boolean() });

  handler("apply", { actors: users, call: (holder) => token.apply({ holder }) });
  handler("screen", { actors: admin, args: () => verdict, call: (_, args) => token.screen(args) });
  handler("declare", {
    actors: users,
    optional: true,
    args: () => fc.record({ sanctioned: fc.boolean() }),
    call: (holder, args) => token.declare({ holder, ...args }),
  });
  handler("certify", { actors: admin, optional: true, args: () => verdict, call: (_, args) => token.certify(args) });
  sep41(context, token, users, {
    supply: () => token.total_supply(),
    approve: (args, expiration_ledger) => token.approve({ ...args, expiration_ledger }),
  });
});
