import assert from "node:assert/strict";
import { test } from "node:test";
import { SorobanScratchLedger } from "../../../../engine/chains/soroban/scratch/scratch-ledger.js";
import { mapReferences } from "../../../../engine/contract/set-up-plan.js";
import { addressOf, attempt, type World } from "../../../../engine/index.js";
import { CONTRACTS, inSetUp, refusalOf } from "../../../support/in-process.js";

const ONE = 10_000_000n;
const other = (symbol: string) => ({ tag: "Other", values: [symbol] }) as const;

test("the oracle prices any asset, and moves one price at a time", () => {
  inSetUp(({ world }) => {
    const usdc = world.asset("USDC");
    const oracle = world.mockOracle("oracle", { assets: [usdc, "BTC"], decimals: 2, price: 300n });
    const asset = { tag: "Stellar", values: [usdc] } as const;
    const prices = () =>
      [asset, ...["BTC", "ETH", "USD"].map(other)].map((it) => oracle.lastprice({ asset: it })?.price);
    assert.deepEqual(oracle.assets(), [{ tag: "Stellar", values: [addressOf(usdc)] }, other("BTC")]);
    assert.deepEqual(prices(), [300n, 300n, 300n, 100n]);
    oracle.move_price({ asset, to_bps: 5_000 });
    oracle.move_unlisted({ to_bps: 20_000 });
    assert.deepEqual(prices(), [150n, 300n, 600n, 100n]);
    assert.equal(oracle.x_last_price({ base_asset: asset, quote_asset: other("ETH") })?.price, 25n);
    oracle.move_price({ asset, to_bps: 0 });
    assert.equal(oracle.twap({ asset, records: 3 }), 1n);
    oracle.set_price({ asset, price: 0n });
    assert.equal(oracle.x_last_price({ base_asset: other("ETH"), quote_asset: asset }), undefined);
  });
});

test("the oracle's timestamp is the present, but for while it is stale", () => {
  inSetUp(({ world }) => {
    const oracle = world.mockOracle("oracle");
    const asset = other("BTC");
    const ages = () => oracle.prices({ asset, records: 2 })?.map(({ timestamp }) => world.now.timestamp - timestamp);
    world.advance(100);
    assert.deepEqual(ages(), [0n, 300n]);
    oracle.go_stale({ seconds: 60 });
    world.advance(2);
    assert.deepEqual(ages(), [70n, 370n]);
    assert.equal(oracle.price({ asset, timestamp: world.now.timestamp }), undefined);
    oracle.recover();
    assert.deepEqual(oracle.lastprice({ asset }), { price: ONE, timestamp: world.now.timestamp });
  });
});

function lending(world: World, callback: string, arity: number) {
  const [alice] = world.actors("alice");
  const tokens = [world.asset("EURC"), world.asset("USDC")] as const;
  const borrower = world.mockBorrower("borrower", { lender: world.address("lender"), callback, arity, tokens });
  const lender = world.deploy("lender", "lender.wasm", { token: tokens[1] });
  tokens[1].fund(lender, 1000n * ONE);
  return { alice, borrower, lender };
}

for (const [style, satisfiedBy] of Object.entries({
  exact: ["Repay", "Transfer"],
  silent: ["Repay", "Transfer"],
  by_allowance: ["Repay", "Approve"],
  by_transfer: ["Repay", "Transfer", "Approve", "SkipFee", "Short", "Keep"],
})) {
  test(`the borrower repays a lender of the style ${style}, time after time, only in the modes that should`, () => {
    for (const auth of ["strict", "real"] as const) {
      inSetUp(({ world, configure }) => {
        configure({ auth });
        const { alice, borrower, lender } =
          style === "silent" ? lending(world, "on_silent_loan", 0) : lending(world, "on_loan", 3);
        const works = (amount: bigint) => !attempt(() => lender[style]({ receiver: borrower, amount })).error;
        const modes = (["Repay", "Transfer", "Approve", "SkipFee", "Short", "Keep"] as const).filter((mode) =>
          world.probe({ signers: [alice] }, () => {
            borrower.set_mode({ mode });
            return [500n * ONE, 700n, 900n * ONE].every(works);
          }),
        );
        assert.deepEqual(modes, satisfiedBy, auth);
      });
    }
  });
}

test("the borrower finds a token that it was not told of, and a total, inside a struct and beside an account", () => {
  inSetUp(({ world }) => {
    const [alice] = world.actors("alice");
    const token = world.mockToken("TOKEN");
    const borrower = world.mockBorrower("borrower", {
      lender: world.address("lender"),
      callback: "lent",
      arity: 3,
      returns: true,
    });
    const lender = world.mock("lender", {
      lend: {
        args: {},
        run(_, self) {
          token.transfer({ from: self, to: borrower, amount: 500n });
          return self.call(borrower, "lent", alice, self, { due: 503n, terms: [token, 500n] });
        },
      },
    });
    token.fund([lender, borrower], 1000n);
    borrower.track({ token: world.mockToken("OTHER") });
    assert.deepEqual([lender.lend(), borrower.loans()], [true, 1]);
    assert.equal(token.balance({ id: lender }), 1003n);
  });
});

test("a token can have other decimals, burn a fee and freeze a holder", () => {
  inSetUp(({ world }) => {
    const [alice, bob] = world.actors("alice", "bob");
    const token = world.mockToken("TAXED", { decimals: 18, feeBps: 250 }).fund([alice, bob], 1000n);
    const balances = () => [alice, bob].map((id) => token.balance({ id }));
    assert.deepEqual([token.decimals(), token.symbol()], [18, "TAXED"]);
    token.transfer({ from: alice, to: bob, amount: 400n });
    assert.deepEqual(balances(), [600n, 1390n]);
    token.approve({ from: alice, spender: bob, amount: 100n, expiration_ledger: world.now.ledger });
    token.transfer_from({ spender: bob, from: alice, to: bob, amount: 80n });
    assert.deepEqual([...balances(), token.allowance({ from: alice, spender: bob })], [520n, 1468n, 20n]);
    const refusalOfSending = (amount: bigint) => refusalOf(() => token.transfer({ from: alice, to: bob, amount }));
    assert.deepEqual(
      [521n, -1n].map((it) => refusalOfSending(it).name),
      ["BalanceError", "NegativeAmountError"],
    );
    assert.equal(
      world.probe({ signers: [bob] }, () => refusalOfSending(1n).kind),
      "unauthorized",
    );
    world.advance(1);
    assert.equal(refusalOf(() => token.burn_from({ spender: bob, from: alice, amount: 1n })).name, "AllowanceError");
    token.set_frozen({ id: bob, frozen: true });
    assert.equal(refusalOfSending(1n).name, "BalanceDeauthorizedError");
  });
});

test("a mock's bad options are named", () => {
  inSetUp(({ world }) => {
    const lender = world.address("lender");
    assert.throws(() => world.mockOracle("a", { assets: ["no symbol"] }), /mockOracle.*expected a token, or a symbol/);
    assert.throws(() => world.mockToken("b", { feeBps: 10_001 }), /mockToken.*feeBps/);
    assert.throws(() => world.mockBorrower("c", { lender, callback: "track", arity: 1 }), /"track" of its own/);
  });
});

test("a scratch ledger takes each move of a planned mock, again after a reset", () => {
  const ledger = new SorobanScratchLedger([{ name: "lender", path: `${CONTRACTS}lender.wasm` }]);
  const tokens = ["USDC"];
  const mocks = [
    { kind: "oracle", name: "oracle", tokens },
    { kind: "borrower", name: "borrower", lender: "lender", callback: "on_loan", arity: 3, tokens },
  ] as const;
  for (const mock of [...mocks, ...mocks]) {
    ledger.reset([{ name: "alice", isAdmin: false }], [{ name: "USDC" }]);
    ledger.addMock(mock);
    assert.equal(ledger.port.mockAt?.(ledger.addressOf(mock.name)), mock.kind);
    const changes = ledger.mocks.movesOf(mock).map((move) => {
      const args = mapReferences(move.args, ({ name }) => ledger.addressOf(name)) as typeof move.args;
      return ledger.call(mock.name, move.function, args, ["alice"]).effects.changedState;
    });
    assert.deepEqual(changes, Array<boolean>(mock.kind === "oracle" ? 4 : 6).fill(true));
  }
});
