// A scratch ledger that begins from a test's state, and tells what is in it.
import {
  EMPTY_PLAN,
  type PlanAction,
  type PlannedActor,
  type PlannedMock,
  referenceTo,
  type SetupPlan,
  type TestState,
} from "../../../contract/set-up-plan.js";
import type { RecordedCall, TestLedger } from "../../../contract/test-states.js";
import type { CodeFile } from "../../../contract/usual-names.js";
import { unpackState, loadState } from "../test-states/load-state.js";
import { adminName, pricesOf, userName } from "../test-states/loaded-test.js";
import { type Cast, feedsOf } from "../test-states/state-file.js";
import { SorobanScratchLedger } from "./scratch-ledger.js";
import type { CallError } from "../../../core/errors.js";

/** More would leave too few steps to each. The test's other people are only passed as arguments. */
const MOST_ADMINS = 3;
const MOST_USERS = 2;
const APPROVAL_PARAMETERS = "from,spender,amount,expiration_ledger";

function actorsOf({ admins, users }: Cast): PlannedActor[] {
  return [
    ...users.slice(0, MOST_USERS).map((address, at) => ({ name: userName(at), isAdmin: false, address })),
    ...admins.slice(0, MOST_ADMINS).map((address, at) => ({ name: adminName(at), isAdmin: true, address })),
  ];
}

function basePlanOf(cast: Cast, state: TestState): SetupPlan {
  const feeds = feedsOf(cast);
  const named = (value: string): unknown => {
    const name = [...cast.tokens, ...cast.contracts].find(({ address }) => address === value)?.name;
    return name === undefined ? value : referenceTo(name);
  };
  const pricing = feeds.flatMap(({ name, feed }) =>
    pricesOf(feed).map(({ asset: { tag, values }, price }): PlanAction => {
      const args = { asset: { tag, values: values.map(named) }, price };
      return { kind: "call", contract: name, function: "set_price", args };
    }),
  );
  return {
    ...EMPTY_PLAN,
    state,
    actors: actorsOf(cast),
    tokens: cast.tokens.map(({ name, address }) => ({ name, address })),
    standIns: cast.mocks.flatMap(({ name, address, feed }) => (feed ? [] : { name, address, answers: {} })),
    mocks: feeds.map(({ name, address, feed: { decimals, price } }): PlannedMock => {
      const terms = { decimals, ...(price !== undefined && { price: BigInt(price) }) };
      return { kind: "oracle", name, address, tokens: [], ...terms };
    }),
    actions: [...cast.contracts.map((it): PlanAction => ({ kind: "adopt", ...it })), ...pricing],
  };
}

export class SorobanTestLedger extends SorobanScratchLedger implements TestLedger {
  readonly base: SetupPlan;
  readonly freeTokens: readonly string[];
  readonly approvableTokens: readonly string[];
  readonly recordedCalls: readonly RecordedCall[];

  constructor(files: readonly CodeFile[], state: TestState) {
    const unpacked = unpackState(state.snapshot);
    const { cast } = unpacked;
    let calls: readonly RecordedCall[] = [];
    super(files, (site) => {
      calls = loadState(site, unpacked, files, `the state of ${state.test}`);
    });
    this.base = basePlanOf(cast, state);
    this.freeTokens = cast.tokens.filter(({ is_free }) => is_free).map(({ name }) => name);
    this.approvableTokens = cast.tokens.filter(({ address }) => this.takesApprovals(address)).map(({ name }) => name);
    this.recordedCalls = calls.toReversed().map((call) => ({
      ...call,
      contract: cast.contracts.find(({ address }) => address === call.contract)?.name ?? call.contract,
    }));
  }

  metOtherLayout({ name }: CallError): boolean {
    return name === "Object.UnexpectedSize";
  }

  private takesApprovals(token: string): boolean {
    const inputs = this.chain.directory.codeAt(token)?.spec.functions.get("approve")?.inputs ?? [];
    return (
      !this.chain.fetcher.executable(token)?.length || inputs.map(({ name }) => name).join() === APPROVAL_PARAMETERS
    );
  }
}
