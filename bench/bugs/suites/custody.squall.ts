import { addressOf, amount, fc, sum } from "squall-fuzz";
import type { Custody } from "./custody.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("custody", (context, wasm) => {
  const { world, handler, invariant, configure } = context;
  configure({ panics: "reject" });
  const { admin, users, anyone, usdc } = cast(context);
  const custody = world.deploy<Custody>("custody", wasm);
  custody.initialize({ owner: admin, token: usdc });
  const everyone = [admin, ...users];

  handler("deposit", {
    actors: users,
    args: () => fc.record({ amount: amount(1n, MOST) }),
    call: (user, args) => custody.deposit({ user, ...args }),
  });
  handler("withdraw", {
    actors: users,
    args: (user) => fc.record({ amount: amount(1n, custody.get_deposit({ user })) }),
    call: (user, args) => custody.withdraw({ user, ...args }),
  });
  handler("collect_fees", { actors: everyone, call: () => custody.collect_fees() });
  handler("transfer_ownership", {
    actors: everyone,
    args: () => fc.record({ new_owner: anyone }),
    signers: (_, { new_owner }) => [new_owner],
    call: (_, args) => custody.transfer_ownership(args),
  });

  invariant(
    "deposits and fees are backed",
    () => usdc.balance({ id: custody }) === custody.get_fees() + sum(users, (user) => custody.get_deposit({ user })),
  );
  invariant("only the owner gives up ownership", ({ step, before }) => {
    if (!step) return true;
    const owner = before(() => custody.get_owner());
    return custody.get_owner() === owner || addressOf(step.actor) === owner;
  });
});
