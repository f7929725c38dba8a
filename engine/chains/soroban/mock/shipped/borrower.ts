import * as z from "zod";
import { addressOf, type Participant } from "../../../../core/chain/participant.js";
import { attempt } from "../../../../core/chain/stage.js";
import { SuiteError } from "../../../../core/errors.js";
import { validate } from "../../../../core/validate.js";
import { addressOption, type Asset } from "../../asset.js";
import { type Address, clientSpecOf, type Contract, specOf } from "../../client.js";
import { mintOf } from "../../sep41.js";
import type { SetUp } from "../../set-up.js";
import type { ValInput } from "../../spec/encode.js";
import { toVal } from "../../spec/untyped.js";
import { functionName } from "../../stand-in/stand-in.js";
import { inspectWasm } from "../../wasm-file.js";
import { consentWhenAsked, deployMock, type MockCode } from "../deploy-mock.js";
import { renameExport } from "./rename-export.js";
import { shippedCode } from "./shipped-code.js";

/** In the order of their numbers. */
export const BORROWER_MODES = ["Repay", "Transfer", "Approve", "SkipFee", "Short", "Keep"] as const;

export interface MockBorrowerOptions {
  /** Whom it repays. It need not be deployed yet. */
  readonly lender: Address;
  /** The function that the lender calls, and how many arguments that takes. */
  readonly callback: string;
  readonly arity: number;
  /** The callback's answer, spelled as a stand-in's. */
  readonly returns?: unknown;
  /** Those that it may be lent. It is given some of each, to pay fees with. */
  readonly tokens?: readonly Participant[];
  /** A contract of a snapshot, such as a test's own mock, whose place it takes. */
  readonly at?: Address;
}

export interface MockBorrowerMethods {
  set_mode(args: { mode: (typeof BORROWER_MODES)[number] | number }): void;
  /** Makes this call in its next callback, before it repays. */
  call_during_loan(args: { contract: Address; function: string; args: readonly ValInput[] }): void;
  mode(): number;
  /** How often it has been called back. */
  loans(): number;
  set_lender(args: { lender: Address }): void;
  /** Notes its balance of a token, so that it can tell a loan of it from what it had. */
  track(args: { token: Address }): void;
}

export type MockBorrower = Contract<MockBorrowerMethods>;

/** As many as mocks/borrower has a callback for. */
export const MOST_CALLBACK_ARGUMENTS = 10;
/** It can then pay a loan of all that several actors hold twice over, as it does when it both sends and approves. */
const FUNDS = 10n ** 18n;

const borrowerOptions = z.strictObject({
  lender: addressOption,
  callback: functionName,
  arity: z.int().min(0).max(MOST_CALLBACK_ARGUMENTS),
  returns: z.unknown().optional(),
  tokens: z.array(z.custom<Contract>((it) => clientSpecOf(it) !== undefined, "expected a token")).default([]),
  at: addressOption.optional(),
});

function borrowerCode(callback: string, arity: number): MockCode {
  const shipped = shippedCode("borrower");
  if (shipped.spec.functions.has(callback))
    throw new SuiteError(`world.mockBorrower: it has a function "${callback}" of its own. Use world.mock instead.`);
  return { kind: "borrower", ...inspectWasm(renameExport(shipped.code, `__callback_${arity}`, callback)) };
}

/** A token that Squall did not make may refuse, and the borrower then has none of it. */
function tryToFund(token: Contract, holder: Participant): void {
  const spec = specOf(token, "world.mockBorrower");
  const mint = mintOf(spec);
  if ("fund" in token && !spec.functions.has("fund")) attempt(() => (token as object as Asset).fund(holder, FUNDS));
  else if (mint) attempt((): unknown => token.mint?.(mint(holder, FUNDS)));
}

export function createBorrower(setUp: SetUp, name: string, options: MockBorrowerOptions): MockBorrower {
  const { lender, callback, arity, returns, tokens, at } = validate(borrowerOptions, options, "world.mockBorrower");
  const args = { lender, answer: toVal(returns, "world.mockBorrower: returns") };
  const borrower = deployMock(setUp, name, borrowerCode(callback, arity), args, { at }) as unknown as MockBorrower;
  consentWhenAsked(setUp.chain, borrower);
  setUp.chain.willingSigners.push(addressOf(borrower));
  for (const token of tokens) {
    tryToFund(token, borrower);
    borrower.track({ token });
  }
  return borrower;
}
