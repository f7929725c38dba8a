import {
  type Actor,
  type Address,
  advance,
  amount,
  assert,
  type Asset,
  attempt,
  days,
  fc,
  least,
  nameOf,
  suite,
  sum,
} from "squall-fuzz";
import { Auction, deployBlend, FACTOR, Request, UNIT } from "./blend.js";
import { Books, worth } from "./books.js";

const CENT = UNIT / 100n;

suite("lending", ({ world, handler, invariant, watch, configure }) => {
  // An auction's price runs its course in 400 ledgers, while interest takes days to show.
  const moments = (): number[] => [100, 300, 400, days(1), days(7)].map((gap) => world.now.ledger + gap);
  configure({ cases: 100, steps: [10, 40], advance: advance.aimed(moments) });

  const [admin, keeper, ...users] = world.actors("admin", "keeper", "alice", "bob");
  const [alice, bob] = users;
  const blend = deployBlend(world, admin);
  const { pool, backstop, lp, oracle, assets } = blend;
  const [xlm, usdc] = assets;
  const books = new Books(blend);

  const submit = (from: Actor, request_type: Request, address: Address, amount: bigint): void => {
    pool.submit({ from, spender: from, to: from, requests: [{ request_type, address, amount }] });
  };
  const setPrice = (cents: bigint): void => oracle.set_price_stable({ prices: [cents * CENT, UNIT] });

  // Every case starts with two loans near their limits, one hurt by a fall in XLM and the other by a rise.
  setPrice(50n);
  for (const asset of assets) {
    asset.fund([keeper, ...users], 1_000_000n * UNIT);
    submit(keeper, Request.SupplyCollateral, asset, 100_000n * UNIT);
  }
  submit(alice, Request.SupplyCollateral, xlm, 20_000n * UNIT);
  submit(alice, Request.Borrow, usdc, 5_000n * UNIT);
  submit(bob, Request.SupplyCollateral, usdc, 10_000n * UNIT);
  submit(bob, Request.Borrow, xlm, 10_000n * UNIT);
  for (const to of users) lp.transfer({ from: admin, to, amount: 10_000n * UNIT });

  const inAuction = (user: Address, auction_type = Auction.Liquidation): boolean =>
    attempt(() => pool.get_auction({ auction_type, user })).ok;
  // An auction opens in the ledger after it is made. The pool traps on a fill before that, with no error of its own.
  const isOpen = (user: Address, auction_type = Auction.Liquidation): boolean =>
    inAuction(user, auction_type) && pool.get_auction({ auction_type, user }).block <= world.now.ledger;
  // Small enough that the first loans still matter, and that a wallet never runs dry.
  const spendable = (id: Actor, asset: Asset): bigint => asset.balance({ id }) / 100n;

  /** A handler for one kind of request, of up to `most` of either asset. */
  const request = (name: string, kind: Request, most: (user: Actor, asset: Asset) => bigint): void => {
    handler(name, {
      actors: users,
      when: (user) => books.hasPrices() && !inAuction(user),
      args: (user) =>
        fc
          .constantFrom(...assets)
          .chain((asset) => fc.record({ asset: fc.constant(asset), amount: amount(1n, most(user, asset)) })),
      call: (user, { asset, amount }) => submit(user, kind, asset, amount),
    });
  };
  request("supply", Request.Supply, spendable);
  request("withdraw", Request.Withdraw, (user, asset) => books.tokens(user, "supply", asset));
  request("supply_collateral", Request.SupplyCollateral, spendable);
  // These two go a twentieth past the margin, so that the pool has something to refuse.
  request("withdraw_collateral", Request.WithdrawCollateral, (user, asset) =>
    least(books.tokens(user, "collateral", asset), (books.margin(user, asset) * 105n) / FACTOR),
  );
  request("borrow", Request.Borrow, (user, asset) => (books.margin(user, asset) * FACTOR) / 95n);
  request("repay", Request.Repay, (user, asset) => books.tokens(user, "liabilities", asset));

  handler("move_price", {
    actors: admin,
    weight: 2,
    args: () => fc.record({ cents: amount(15n, 150n) }),
    call: (_, { cents }) => setPrice(cents),
  });

  const underwater = (): Actor[] => users.filter((user) => books.margin(user, usdc) < 0n && !inAuction(user));
  handler("start_liquidation", {
    actors: keeper,
    weight: 3,
    when: () => books.hasPrices() && underwater().length > 0,
    args: () => fc.record({ user: fc.constantFrom(...underwater()) }),
    call: (_, { user }) =>
      pool.new_auction({
        auction_type: Auction.Liquidation,
        user,
        bid: books.held(user, "liabilities"),
        lot: books.held(user, "collateral"),
        percent: books.percentToLiquidate(user),
      }),
  });

  const auctioned = (): Actor[] => users.filter((user) => isOpen(user));
  const percent = fc.oneof(fc.constant(100n), amount(1n, 100n));
  handler("fill_liquidation", {
    actors: keeper,
    weight: 3,
    when: () => books.hasPrices() && auctioned().length > 0,
    args: () => fc.record({ user: fc.constantFrom(...auctioned()), percent }),
    call: (filler, { user, percent }) => submit(filler, Request.FillLiquidation, user, percent),
  });

  // A liquidation that takes the last of the collateral passes what debt is left to the backstop.
  handler("start_bad_debt_auction", {
    actors: keeper,
    weight: 3,
    when: () =>
      books.hasPrices() && books.held(backstop, "liabilities").length > 0 && !inAuction(backstop, Auction.BadDebt),
    call: () =>
      pool.new_auction({
        auction_type: Auction.BadDebt,
        user: backstop,
        bid: books.held(backstop, "liabilities"),
        lot: [lp],
        percent: 100,
      }),
  });

  handler("fill_bad_debt_auction", {
    actors: keeper,
    weight: 3,
    when: () => books.hasPrices() && isOpen(backstop, Auction.BadDebt),
    args: () => fc.record({ percent }),
    call: (filler, { percent }) => submit(filler, Request.FillBadDebt, backstop, percent),
  });

  handler("deposit_in_backstop", {
    actors: users,
    args: (id) => fc.record({ amount: amount(1n, lp.balance({ id })) }),
    call: (from, { amount }) => backstop.deposit({ from, pool_address: pool, amount }),
  });

  invariant("positions sum to each reserve's supplies", () => {
    for (const asset of assets) {
      const total = (kind: "supply" | "collateral" | "liabilities"): bigint =>
        sum([keeper, ...users, backstop], (holder) => books.shares(holder, kind, asset));
      const { b_supply, d_supply } = books.reserve(asset);
      assert.equal(total("supply") + total("collateral"), b_supply);
      assert.equal(total("liabilities"), d_supply);
    }
  });

  invariant("cash and loans cover what the pool owes", () =>
    assets.every((asset) => {
      const { b_supply, b_rate, d_supply, d_rate, backstop_credit } = books.reserve(asset);
      // Debts are repaid rounded up, and the pool credits suppliers with that fraction of a stroop in advance.
      const owned = asset.balance({ id: pool }) + worth(d_supply, d_rate);
      return owned >= worth(b_supply, b_rate) + backstop_credit;
    }),
  );

  invariant("nobody borrows or withdraws into liquidation", ({ step }) => {
    if (step?.outcome.kind !== "success" || !["borrow", "withdraw_collateral"].includes(step.handler)) return undefined;
    return books.margin(step.actor, usdc) >= 0n;
  });

  invariant("the backstop holds the tokens on its books", () => {
    assert.equal(lp.balance({ id: backstop }), backstop.pool_data({ pool }).tokens);
  });

  for (const asset of assets) watch(`${nameOf(asset)} in the pool`, () => asset.balance({ id: pool }), { decimals: 7 });
});
