import { type Actor, addressOf, advance, amount, assert, type Asset, attempt, days, fc, suite } from "squall-fuzz";
import type { Comet } from "./comet.contract.js";
import { least, tradesOf, UNIT } from "./trades.js";

const BILLION = 10n ** 9n;
const NO_LIMIT = 2n ** 80n;
const WEIGHTS = [0.8, 0.2];
const FEE = 0.003;

suite("amm", ({ world, handler, invariant, sometimes, watch, configure }) => {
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

  handler("join", {
    actors: traders,
    args: (id) => {
      const affordable = tokens.map((token) => (token.balance({ id }) * pool.get_total_supply()) / reserve(token));
      return fc.record({ shares: amount(1n, least(...affordable) / 2n) });
    },
    call: (user, { shares }) => pool.join_pool({ user, pool_amount_out: shares, max_amounts_in: wallet(user) }),
  });

  handler("exit", {
    actors: traders,
    args: (id) => fc.record({ shares: amount(1n, pool.balance({ id })) }),
    call: (user, { shares }) => pool.exit_pool({ user, pool_amount_in: shares, min_amounts_out: [0n, 0n] }),
  });

  for (const [name, { most, hasMinimum, make }] of Object.entries(tradesOf(pool, other))) {
    handler(name, {
      actors: traders,
      // Dust rounds to nothing, and is refused.
      args: (user) =>
        fc.constantFrom(...tokens).chain((token) =>
          fc.record({
            token: fc.constant(token),
            amount: amount(UNIT / 100n, most(user, token)),
            atLimit: fc.boolean(),
          }),
        ),
      call: (user, { atLimit, ...args }) => {
        const trade = (limit: bigint): bigint => make({ user, ...args }, limit);
        const loosest = hasMinimum ? 0n : NO_LIMIT;
        if (!atLimit) return trade(loosest);
        const quote = world.probe({ signers: [user] }, () => trade(loosest));
        const worksWith = (limit: bigint): boolean =>
          world.probe({ signers: [user] }, () => attempt(() => trade(limit)).ok);
        assert(!worksWith(hasMinimum ? quote + 1n : quote - 1n), "the trade went past its limit");
        return trade(quote);
      },
    });
  }

  const anyone = fc.constantFrom(...traders);

  // Each of these draws up to one more than it may move.
  handler("transfer", {
    actors: traders,
    args: (id) => fc.record({ to: anyone, amount: amount(0n, pool.balance({ id }) + 1n) }),
    call: (from, args) => pool.transfer({ from, ...args }),
  });

  const spendings = {
    transfer_from: (spender: Actor, amount: bigint) =>
      pool.transfer_from({ spender, from: founder, to: spender, amount }),
    burn_from: (spender: Actor, amount: bigint) => pool.burn_from({ spender, from: founder, amount }),
  };
  for (const [name, spend] of Object.entries(spendings)) {
    handler(name, {
      actors: traders,
      signers: () => [founder],
      args: () => fc.record({ amount: amount(1n, UNIT), left: fc.constantFrom(-1n, 0n, 1n) }),
      call: (spender, { amount, left }) => {
        pool.approve({ from: founder, spender, amount: amount + left, expiration_ledger: world.now.ledger + 100 });
        const isAllowed = world.probe({ signers: [spender] }, () => attempt(() => spend(spender, amount)).ok);
        assert.equal(isAllowed, left >= 0n);
        spend(spender, amount);
        assert.equal(pool.allowance({ from: founder, spender }), left);
      },
    });
  }

  handler("burn", {
    actors: traders,
    args: (id) => fc.record({ amount: amount(1n, pool.balance({ id }) + 1n) }),
    call: (from, args) => pool.burn({ from, ...args }),
  });

  handler("freeze", {
    actors: founder,
    weight: 0.2,
    args: () => fc.record({ token: fc.constantFrom(...tokens) }),
    call: (user, { token }) => {
      const order = { user, token, amount: UNIT };
      pool.set_freeze_status({ val: true });
      // A frozen pool only lets holders out.
      for (const [name, { hasMinimum, make }] of Object.entries(tradesOf(pool, other))) {
        if (!name.startsWith("exit")) assert(!attempt(() => make(order, hasMinimum ? 0n : NO_LIMIT)).ok, name);
      }
      pool.set_freeze_status({ val: false });
    },
  });

  const strangersCalls = {
    approve: (spender: Actor) =>
      pool.approve({ from: founder, spender, amount: 1n, expiration_ledger: world.now.ledger }),
    set_controller: (manager: Actor) => pool.set_controller({ manager }),
    set_freeze_status: () => pool.set_freeze_status({ val: true }),
  };
  for (const [name, call] of Object.entries(strangersCalls))
    handler(`stranger_calls_${name}`, { actors: traders, weight: 0.2, expect: "unauthorized", call });

  invariant("reserves are what the pool holds", () =>
    tokens.every((token) => reserve(token) === token.balance({ id: pool })),
  );

  invariant("nobody's shares are negative", () => everyone.every((id) => pool.balance({ id }) >= 0n));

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

  // The invariant above bounds a price from one side. This is the curve itself, with the fee taken out of each trade.
  const books = (): number[] => [...tokens.map(reserve), pool.get_total_supply()].map(Number);
  invariant("every trade is at the curve's price, and pays the fee", ({ step, before }) => {
    if (step?.handler.startsWith("burn")) return true;
    const was = before(books);
    const is = books();
    const moved = is.map((figure, at) => figure - (was[at] ?? 0));
    const isSwap = moved[2] === 0;
    const isProportional = !isSwap && !moved.includes(0);
    const growth = moved.map((change, at) => {
      const rate = isProportional || at === 2 ? 0 : isSwap ? FEE : FEE * (1 - (WEIGHTS[at] ?? 0));
      const net = change > 0 ? change * (1 - rate) : isSwap ? change : change / (1 - rate);
      return Math.log1p(net / (was[at] ?? 1)) * (WEIGHTS[at] ?? -1);
    });
    // One unit of shares is a billionth of their supply.
    return Math.abs(growth.reduce((sum, it) => sum + it)) < 1e-8;
  });

  invariant("the spot price follows the reserves", () => {
    const pair = { token_in: blnd, token_out: usdc };
    const price = (Number(reserve(blnd)) / 0.8 / (Number(reserve(usdc)) / 0.2)) * Number(UNIT);
    const isNear = (quoted: bigint, due: number): boolean => Math.abs(Number(quoted) / due - 1) < 1e-6;
    return isNear(pool.get_spot_price_sans_fee(pair), price) && isNear(pool.get_spot_price(pair), price / (1 - FEE));
  });

  invariant("whoever trades signs for the trade, and it is announced", ({ step }) => {
    if (step?.outcome.kind !== "success" || step.handler === "freeze") return;
    assert(
      step.auth.some(
        ({ signer, invocation }) => signer === addressOf(step.actor) && invocation.contract === addressOf(pool),
      ),
    );
    assert(step.events.some(({ contract }) => contract === addressOf(pool)));
  });

  invariant("whoever holds shares can leave", ({ step }) => {
    const user = step?.actor ?? founder;
    // Less than this is worth less than one unit of a token, and the pool refuses to pay out nothing.
    const shares = least(pool.balance({ id: user }), pool.get_total_supply() / 2n);
    if (tokens.some((token) => shares * reserve(token) < pool.get_total_supply() * 2n)) return true;
    const leave = (): void => pool.exit_pool({ user, pool_amount_in: shares, min_amounts_out: [0n, 0n] });
    return world.probe({ signers: [user] }, () => attempt(leave).ok);
  });

  sometimes("a trader holds a tenth of the pool", () =>
    traders.some((id) => pool.balance({ id }) * 10n > pool.get_total_supply()),
  );

  watch("BLND reserve", () => reserve(blnd));
  watch("USDC reserve", () => reserve(usdc));
});
