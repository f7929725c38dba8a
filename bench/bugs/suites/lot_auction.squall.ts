import { addressOf, amount, fc, sum } from "squall-fuzz";
import type { LotAuction } from "./lot_auction.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("lot_auction", (context, wasm) => {
  const { world, handler, invariant, configure } = context;
  configure({ panics: "reject" });
  const { admin, users, usdc } = cast(context);
  const auction = world.deploy<LotAuction>("auction", wasm);
  auction.init({ seller: admin, coin: usdc });

  handler("init", { actors: users, optional: true, call: (seller) => auction.init({ seller, coin: usdc }) });
  handler("open", { actors: admin, call: () => auction.open() });
  handler("bid", {
    actors: users,
    args: () => fc.record({ price: amount(1n, MOST) }),
    call: (bidder, args) => auction.bid({ bidder, ...args }),
  });
  handler("hammer", {
    actors: admin,
    args: () => fc.record({ accept: fc.boolean() }),
    call: (_, args) => auction.hammer(args),
  });
  handler("ship", { actors: admin, optional: true, call: () => auction.ship() });
  handler("receive", {
    actors: users,
    optional: true,
    args: () => fc.record({ intact: fc.boolean() }),
    call: (_, args) => auction.receive(args),
  });
  handler("appraise", {
    actors: users,
    optional: true,
    args: () => fc.record({ keep: fc.boolean() }),
    call: (_, args) => auction.appraise(args),
  });
  handler("archive", { actors: admin, optional: true, call: () => auction.archive() });
  handler("collect", { actors: [admin, ...users], call: (who) => auction.collect({ who }) });

  invariant(
    "bids are backed",
    () =>
      usdc.balance({ id: auction }) >= (auction.lead()?.[1] ?? 0n) + sum(users, (who) => auction.refundable({ who })),
  );
  invariant("the seller never changes", () => auction.seller() === addressOf(admin));
});
