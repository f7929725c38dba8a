import { addressOf, advance, amount, days, fc, oneOf, sum } from "squall-fuzz";
import type { Vesting, VestingConstructor } from "./vesting.contract.js";
import { cast, ids, MOST, bothVersions } from "./common.js";

bothVersions("vesting", (context, wasm) => {
  const { world, handler, invariant, configure } = context;
  configure({ advance: advance.random(1, days(90)) });
  const { users, anyone, usdc } = cast(context);
  const vesting = world.deploy<Vesting, VestingConstructor>("vesting", wasm, { token: usdc });
  const FOUR_YEARS = 4n * 365n * 86_400n;
  const all = (): number[] => ids(vesting.schedule_count());
  const unreleased = (id: number): bigint => {
    const { total, released } = vesting.get_schedule({ id });
    return total - released;
  };

  handler("create_schedule", {
    actors: users,
    args: () => fc.record({ beneficiary: anyone, amount: amount(1n, MOST), duration: amount(1n, FOUR_YEARS) }),
    call: (funder, args) => vesting.create_schedule({ funder, ...args }),
  });
  handler("release", {
    actors: users,
    args: (actor) =>
      fc.record({ id: oneOf(all().filter((id) => vesting.get_schedule({ id }).beneficiary === addressOf(actor))) }),
    call: (_, args) => vesting.release(args),
  });

  invariant("grants are backed", () => usdc.balance({ id: vesting }) === sum(all(), unreleased));
});
