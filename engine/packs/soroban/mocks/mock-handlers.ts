// The steps that work the shipped mocks. They only set the scene, so a run needs none of them to succeed.
import * as z from "zod";
import {
  addressOf,
  checkOptions,
  type Contract,
  fc,
  type MockOracle,
  nameOf,
  type Participant,
  type SuiteContext,
  SuiteError,
} from "../../../chains/soroban/index.js";
import { portOf } from "../../../contract/index.js";
import { listOf, participant, packContext } from "../../options.js";

export interface MockHandlersOptions {
  /** From `world.mockOracle`, `world.mockBorrower` and `world.mockToken`. */
  readonly mocks: readonly Participant[] | Participant;
  /** Who takes these steps, which need no signature, and whom a token may freeze. */
  readonly actors: readonly Participant[];
}

/** Declares the handler of one of a mock's functions, whose arguments are that function's. */
type DeclareStep = (name: string, weight: number, args?: fc.Arbitrary<object>, when?: () => boolean) => void;

const UNLISTED_GROUPS = 8;
const HOUR = 3600;

/** Most moves are a day's. Some are a crash or a spike, which is what makes a loan bad. */
const priceMove = fc.oneof(
  { weight: 6, arbitrary: fc.integer({ min: 9_000, max: 11_000 }) },
  { weight: 2, arbitrary: fc.constantFrom(5_000, 7_500, 13_000, 20_000) },
  { weight: 2, arbitrary: fc.constantFrom(1_000, 100, 100_000, 1_000_000) },
);
const staleness = fc.constantFrom(HOUR, 60, 600, 25 * HOUR, 30 * 24 * HOUR);
const borrowerMode = fc.constantFrom("Keep", "Short", "SkipFee", "Repay", "Transfer", "Approve");

function oracleSteps(step: DeclareStep, oracle: MockOracle, { world }: SuiteContext): void {
  const assets = oracle.assets();
  const group = fc.integer({ min: 0, max: UNLISTED_GROUPS - 1 });
  const hasAssets = assets.length > 0;
  if (hasAssets) step("move_price", 1, fc.record({ asset: fc.constantFrom(...assets), to_bps: priceMove }));
  step("move_unlisted", hasAssets ? 0.3 : 1, fc.record({ group, to_bps: priceMove }, { requiredKeys: ["to_bps"] }));
  // A stale feed can shut a whole protocol, so it is rare and soon mended.
  step("go_stale", 0.1, fc.record({ seconds: staleness }));
  step("recover", 2, undefined, () => oracle.last_timestamp() !== world.now.timestamp);
}

const optionsSchema = z.strictObject({
  mocks: listOf(participant("a mock")),
  actors: z.array(participant("an actor"), "expected a list of actors").min(1, "expected at least one actor"),
});

/** Declares steps that move an oracle's prices, change a borrower's mode, and freeze a token's holders. */
export function mockHandlers(suite: SuiteContext, options: MockHandlersOptions): void {
  const context = packContext(suite, "mockHandlers");
  const { mocks, actors } = checkOptions(optionsSchema, options, "mockHandlers");
  const port = portOf(context.world, "mockHandlers");
  for (const mock of mocks) {
    const step: DeclareStep = (name, weight, args, when) => {
      context.handler(`${nameOf(mock)}.${name}`, {
        actors,
        auxiliary: true,
        weight,
        when,
        args: args && ((): fc.Arbitrary<object> => args),
        call: (_, given): unknown => (mock as Contract)[name]?.(given),
      });
    };
    const kind = port.mockAt?.(addressOf(mock));
    if (kind === "oracle") oracleSteps(step, mock as MockOracle, context);
    else if (kind === "borrower") step("set_mode", 0.5, fc.record({ mode: borrowerMode }));
    else if (kind === "token")
      step("set_frozen", 0.3, fc.record({ id: fc.constantFrom(...actors), frozen: fc.boolean() }));
    else throw new SuiteError(`mockHandlers: ${nameOf(mock)} is not from world.mockOracle, mockBorrower or mockToken`);
  }
}
