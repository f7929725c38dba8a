// What the learner is told of the shipped mocks.
import type { MockConventions, MockMove } from "../../../../contract/scratch-ledger.js";
import { referenceTo } from "../../../../contract/set-up-plan.js";
import { BORROWER_MODES, MOST_CALLBACK_ARGUMENTS } from "./borrower.js";
import { shippedCode } from "./shipped-code.js";

/** A token has `decimals` too, and anything may have a `base` or `assets`. */
const ORACLE_FUNCTIONS = [
  "lastprice",
  "price",
  "prices",
  "resolution",
  "last_timestamp",
  "twap",
  "x_last_price",
  "x_price",
  "x_prices",
  "x_twap",
];
/** To a hundredth, and to a hundred times as much. */
const FAR_MOVES = [100, 1_000_000];

const priceMoves = (tokens: readonly string[]): MockMove[] =>
  FAR_MOVES.flatMap((to_bps) => [
    ...tokens.map((token) => ({
      function: "move_price",
      args: { asset: { tag: "Stellar", values: [referenceTo(token)] }, to_bps },
    })),
    { function: "move_unlisted", args: { to_bps } },
  ]);

export const mockConventions: MockConventions = {
  revealsOracle: (name) => ORACLE_FUNCTIONS.includes(name),
  oracleAnswers: (name, arity) => shippedCode("oracle").spec.functions.get(name)?.inputs.length === arity,
  canBeCallback: (name, arity) =>
    arity <= MOST_CALLBACK_ARGUMENTS &&
    /^(?!__)\w{1,32}$/.test(name) &&
    !shippedCode("borrower").spec.functions.has(name),
  lendTo: (borrower, lender) => ({
    kind: "call",
    contract: borrower,
    function: "set_lender",
    args: { lender: referenceTo(lender) },
  }),
  movesOf: (mock) =>
    mock.kind === "oracle"
      ? priceMoves(mock.tokens)
      : BORROWER_MODES.map((mode) => ({ function: "set_mode", args: { mode } })),
};
