import { advance, amount, days, fc } from "squall-fuzz";
import type { Crowdfund, CrowdfundConstructor } from "./crowdfund.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("crowdfund", (context, wasm) => {
  const { world, handler, invariant, configure } = context;
  configure({ advance: advance.random(1, days(7)) });
  const { admin, users, usdc } = cast(context);
  const fund = world.deploy<Crowdfund, CrowdfundConstructor>("fund", wasm, { founder: admin, token: usdc, goal: MOST });
  const opening = new Map(users.map((id) => [id, usdc.balance({ id })]));

  handler("pledge", {
    actors: users,
    args: () => fc.record({ amount: amount(1n, MOST) }),
    call: (backer, args) => fund.pledge({ backer, ...args }),
  });
  handler("refund", { actors: users, call: (backer) => fund.refund({ backer }) });
  handler("finalize", { actors: admin, call: () => fund.finalize() });

  invariant("what is raised is held", () => {
    const { funded, raised } = fund.campaign();
    return usdc.balance({ id: fund }) === (funded ? 0n : raised);
  });
  invariant("no backer profits", () => [...opening].every(([id, had]) => usdc.balance({ id }) <= had));
});
