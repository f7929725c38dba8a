import { amount, fc, sum } from "squall-fuzz";
import type { PrepaidCard, PrepaidCardConstructor } from "./prepaid_card.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("prepaid_card", (context, wasm) => {
  const { world, handler, invariant, configure } = context;
  configure({ panics: "reject" });
  const { users, anyone, usdc } = cast(context);
  const card = world.deploy<PrepaidCard, PrepaidCardConstructor>("card", wasm, { asset: usdc });
  const value = fc.oneof(amount(0n, MOST), amount(-MOST, 0n));

  handler("top_up", {
    actors: users,
    args: () => fc.record({ value }),
    call: (holder, args) => card.top_up({ holder, ...args }),
  });
  handler("pay", {
    actors: users,
    args: () => fc.record({ payee: anyone, value }),
    call: (payer, args) => card.pay({ payer, ...args }),
  });
  handler("cash_out", {
    actors: users,
    args: () => fc.record({ value }),
    call: (holder, args) => card.cash_out({ holder, ...args }),
  });

  invariant("credit is backed", () => usdc.balance({ id: card }) === sum(users, (holder) => card.credit({ holder })));
  invariant(
    "only its holder spends credit",
    ({ step, before }) =>
      !step ||
      users.every(
        (holder) => holder === step.actor || card.credit({ holder }) >= before(() => card.credit({ holder })),
      ),
  );
});
