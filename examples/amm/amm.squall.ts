import { type Actor, advance, amount, assert, type Asset, attempt, days, fc, suite } from "squall-fuzz";
import type { Comet } from "./comet.contract.js";

const UNIT = 1_0000000n;
const BILLION = 10n ** 9n;
const ANY_PRICE = 2n ** 100n;
const least = (...values: bigint[]): bigint => values.reduce((left, right) => (left < right ? left : right));

suite("amm", ({ world, handler, invariant, watch, configure }) => {
  configure({ cases: 128, steps: [1, 20], advance: advance.random(1, days(1)) });

  const [founder] = world.actors("founder");
  const traders = world.actors("alice", "bob", "carol");
  const everyone = [founder, ...traders];
  const blnd = world.asset("BLND").fund(everyone, 1_000_000n * UNIT);
  const usdc = world.asset("USDC").fund(everyone, 25_000n * UNIT);
  const tokens = [blnd, usdc];
  const pool = world.deploy<Comet>("pool", "./comet.wasm");
  pool.init({
    controller: founder,
    tokens,
    weights: [8_000000n, 2_000000n],
    balances: [100_000n * UNIT, 2_500n * UNIT],
    swap_fee: 30000n,
  });

  const reserve = (token: Asset): bigint => pool.get_balance({ token });
  const other = (token: Asset): Asset => (token === blnd ? usdc : blnd);
  const wallet = (id: Actor): bigint[] => tokens.map((token) => token.balance({ id }));
  /** The pool takes a trade of up to a third of a reserve. Dust rounds to nothing, and is refused. */
  const trade = (most: (token: Asset) => bigint): fc.Arbitrary<{ token: Asset; amount: bigint }> =>
    fc
      .constantFrom(...tokens)
      .chain((token) => fc.record({ token: fc.constant(token), amount: amount(UNIT / 100n, most(token)) }));
  const payable = (id: Actor) => (token: Asset) => least(token.balance({ id }), reserve(token) / 4n);

  handler("join", {
    actors: traders,
    args: (id) => {
      const affordable = tokens.map((token) => (token.balance({ id }) * pool.get_total_supply()) / reserve(token));
      return fc.record({ shares: amount(1n, least(...affordable) / 2n) });
    },
    call: (user, { shares }) => pool.join_pool({ user, pool_amount_out: shares, max_amounts_in: wallet(user) }),
  });

  handler("join_with_one", {
    actors: traders,
    args: (user) => trade(payable(user)),
    call: (user, { token, amount }) =>
      pool.dep_tokn_amt_in_get_lp_tokns_out({
        user,
        token_in: token,
        token_amount_in: amount,
        min_pool_amount_out: 0n,
      }),
  });

  handler("exit", {
    actors: traders,
    args: (id) => fc.record({ shares: amount(1n, pool.balance({ id })) }),
    call: (user, { shares }) => pool.exit_pool({ user, pool_amount_in: shares, min_amounts_out: [0n, 0n] }),
  });

  handler("exit_to_one", {
    actors: traders,
    args: (id) =>
      fc.record({
        token: fc.constantFrom(...tokens),
        shares: amount(1n, least(pool.balance({ id }), pool.get_total_supply() / 20n)),
      }),
    call: (user, { token, shares }) =>
      pool.wdr_tokn_amt_in_get_lp_tokns_out({ user, token_out: token, pool_amount_in: shares, min_amount_out: 0n }),
  });

  handler("sell", {
    actors: traders,
    args: (user) => trade(payable(user)),
    call: (user, { token, amount }) =>
      pool.swap_exact_amount_in({
        user,
        token_in: token,
        token_amount_in: amount,
        token_out: other(token),
        min_amount_out: 0n,
        max_price: ANY_PRICE,
      }),
  });

  handler("buy", {
    actors: traders,
    args: () => trade((token) => reserve(token) / 20n),
    call: (user, { token, amount }) =>
      pool.swap_exact_amount_out({
        user,
        token_out: token,
        token_amount_out: amount,
        token_in: other(token),
        max_amount_in: other(token).balance({ id: user }),
        max_price: ANY_PRICE,
      }),
  });

  invariant("reserves are what the pool holds", () =>
    tokens.every((token) => reserve(token) === token.balance({ id: pool })),
  );

  invariant("shares sum to the supply", () => {
    assert.equal(
      everyone.reduce((sum, id) => sum + pool.balance({ id }), 0n),
      pool.get_total_supply(),
    );
  });

  // With weights of 80% and 20% a share is worth BLND^0.8 × USDC^0.2 / supply. Its fifth power compares exactly.
  // The pool approximates powers, so a single-sided exit of dust can take a hair more than its due.
  const worth = (): { product: bigint; shares: bigint } => ({
    product: reserve(blnd) ** 4n * reserve(usdc),
    shares: pool.get_total_supply() ** 5n,
  });
  invariant(
    "no step costs a share a billionth of its worth",
    ({ before }) => {
      const was = before(worth);
      const is = worth();
      return is.product * was.shares * BILLION ** 5n >= was.product * is.shares * (BILLION - 1n) ** 5n;
    },
    { source: "The value function of a weighted pool, which only fees should change" },
  );

  invariant("whoever holds shares can leave", ({ step }) => {
    const user = step?.actor ?? founder;
    // Less than this is worth less than one unit of a token, and the pool refuses to pay out nothing.
    const shares = least(pool.balance({ id: user }), pool.get_total_supply() / 2n);
    if (tokens.some((token) => shares * reserve(token) < pool.get_total_supply() * 2n)) return true;
    const leave = (): void => pool.exit_pool({ user, pool_amount_in: shares, min_amounts_out: [0n, 0n] });
    return world.probe({ signers: [user] }, () => attempt(leave).ok);
  });

  watch("BLND reserve", () => reserve(blnd));
  watch("USDC reserve", () => reserve(usdc));
});
