import { type Actor, amount, fc, sum } from "squall-fuzz";
import type { ValidatorSet, ValidatorSetConstructor } from "./validator_set.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("validator_set", (context, wasm) => {
  const { world, handler, invariant } = context;
  const { admin, users, anyone, usdc } = cast(context);
  const set = world.deploy<ValidatorSet, ValidatorSetConstructor>("validators", wasm, { council: admin, token: usdc });
  const some = fc.record({ amount: amount(1n, MOST) });
  const someone = fc.record({ who: anyone });
  const owed = (who: Actor): bigint => {
    const validator = set.validator({ who });
    return validator ? validator.bond + validator.earned : 0n;
  };

  handler("bond", { actors: users, args: () => some, call: (who, args) => set.bond({ who, ...args }) });
  handler("admit", { actors: admin, args: () => someone, call: (_, args) => set.admit(args) });
  handler("jail", { actors: admin, args: () => someone, call: (_, args) => set.jail(args) });
  handler("appeal", { actors: users, optional: true, call: (who) => set.appeal({ who }) });
  handler("judge", {
    actors: admin,
    optional: true,
    args: () => fc.record({ who: anyone, pardon: fc.boolean() }),
    call: (_, args) => set.judge(args),
  });
  handler("resume", { actors: users, optional: true, call: (who) => set.resume({ who }) });
  handler("exit", { actors: users, call: (who) => set.exit({ who }) });
  handler("reward", { actors: admin, args: () => some, call: (_, args) => set.reward(args) });

  invariant("bonds and rewards are backed", () => usdc.balance({ id: set }) >= sum(users, owed));
});
