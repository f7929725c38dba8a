import { addressOf, amount, fc } from "squall-fuzz";
import type { PriceFeed } from "./price_feed.contract.js";
import { MOST, bothVersions } from "./common.js";

bothVersions("price_feed", (context, wasm) => {
  const { world, handler, invariant } = context;
  const [admin, ...users] = world.actors("admin", "alice", "bob");
  const feed = world.deploy<PriceFeed>("feed", wasm);
  feed.initialize({ admin, decimals: 7 });
  const asset = fc.constantFrom("XLM", "BTC", "EUR");
  const quote = fc.record({ asset, price: amount(1n, MOST) });

  handler("initialize", {
    actors: users,
    optional: true,
    args: () => fc.record({ decimals: fc.integer({ min: 0, max: 18 }) }),
    call: (actor, args) => feed.initialize({ admin: actor, ...args }),
  });
  handler("set_price", { actors: admin, args: () => quote, call: (_, args) => feed.set_price(args) });
  handler("delist", { actors: admin, args: () => fc.record({ asset }), call: (_, args) => feed.delist(args) });

  invariant("the admin never changes", () => feed.config().admin === addressOf(admin));
});
