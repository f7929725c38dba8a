// What the learner has decided so far, apart from its calls.
import type { ScratchLedger } from "../../../contract/scratch-ledger.js";
import {
  EMPTY_PLAN,
  type PlanAction,
  type PlanDeclarations,
  type PlannedBlank,
  type PlannedMock,
  type Reference,
  referencesIn,
  referenceTo,
  type SetupPlan,
} from "../../../contract/set-up-plan.js";
import { ALLOWANCE, ALLOWANCE_LEDGERS, FUNDS, USERS } from "../defaults.js";
import { AddressBook } from "./address-book.js";
import { CodeBook } from "./code-book.js";
import { Links } from "./links.js";
import { leastTokensFor } from "./token-count.js";
import type { TestLedger } from "../../../contract/test-states.js";

export class DraftPlan {
  readonly codes: CodeBook;
  readonly book: AddressBook;
  readonly links = new Links();
  /** Each blank code that has been an argument, by the parameter that takes its hash. */
  readonly blanks = new Map<string, PlannedBlank["arities"]>();
  /** By name. Their tokens are filled in when they are declared. */
  readonly mocks = new Map<string, PlannedMock>();
  /** By token: the contract that may mint it. */
  readonly minters = new Map<string, string>();
  /** The contracts that take tokens through an allowance. */
  readonly spenders = new Set<string>();
  /** The given contracts that have been seen to give a price, or have been replaced since they gave none. */
  readonly feeds = new Set<string>();
  /** The needs for which a remedy was tried, so that none is tried twice. */
  readonly tried = new Set<string>();

  /** What a test's state already has. */
  readonly base: SetupPlan;

  /** @param test The ledger again, if it begins from a test's state. */
  constructor(
    readonly ledger: ScratchLedger,
    readonly test?: TestLedger,
  ) {
    this.base = test?.base ?? EMPTY_PLAN;
    this.codes = new CodeBook(ledger.codes, test !== undefined);
    this.book = new AddressBook(this.codes, test ? 1 : leastTokensFor(ledger.codes), this.base);
    for (const mock of this.base.mocks) this.mocks.set(mock.name, mock);
  }

  /** Those that everyone holds at the start, the given ones first. */
  get assets(): string[] {
    return [...this.book.givenTokens, ...this.book.tokens];
  }

  get declarations(): PlanDeclarations {
    const { admins, tokens, standIns } = this.book;
    const actors = [
      ...USERS.map((name) => ({ name, isAdmin: false })),
      ...admins.map((name) => ({ name, isAdmin: true })),
    ];
    const mocks = [...this.mocks.values()].map((it) => ({
      ...it,
      tokens: it.kind === "oracle" ? this.assets : tokens.filter(this.isFree),
    }));
    return {
      actors: actors.map(this.placed),
      tokens: tokens.map((name) => this.placed({ name })),
      standIns: [...standIns].map(([name, answers]) => this.placed({ name, answers })),
      mocks: mocks.map(this.placed),
      blanks: [...this.blanks].map(([name, arities]) => ({ name, arities })),
    };
  }

  /** For a name that evidence gave, perhaps in an earlier round. Undefined if nothing has that name now. */
  referenceFrom(operand: unknown): Reference | undefined {
    const name = typeof operand === "string" ? this.book.currentName(operand) : undefined;
    return name !== undefined && this.ledger.participant(name) ? referenceTo(name) : undefined;
  }

  noteBlanksIn(args: unknown): void {
    for (const { $ref, name } of referencesIn(args))
      if ($ref === "blank" && !this.blanks.has(name)) this.blanks.set(name, {});
  }

  /** Of a token that is not to be given out, an account gets only the means to hold it. */
  fundingIn(token: string): PlanAction {
    return { kind: "fund", token, holders: this.book.holders, amount: this.isFree(token) ? FUNDS : 0n };
  }

  /** What the plan's tokens must let a contract do. */
  rightsOf(contract: string): PlanAction[] {
    const { tokens, holders } = this.book;
    const terms = { owners: holders, spender: contract, amount: ALLOWANCE, ledgers: ALLOWANCE_LEDGERS };
    const minted = tokens.filter((token) => this.minters.get(token) === contract);
    const spent = this.spenders.has(contract) ? tokens.filter(this.isApprovable) : [];
    return [
      ...minted.map((token) => this.ledger.tokens.handOver(token, contract)),
      ...spent.map((token): PlanAction => ({ kind: "approve", token, ...terms })),
    ];
  }

  private isStored(token: string): boolean {
    return this.base.tokens.some(({ name }) => name === token);
  }

  private readonly isFree = (token: string): boolean =>
    !this.isStored(token) || !!this.test?.freeTokens.includes(token);

  private readonly isApprovable = (token: string): boolean =>
    !this.isStored(token) || !!this.test?.approvableTokens.includes(token);

  /** With the address that it has in the test's state. */
  private readonly placed = <Named extends { readonly name: string }>(named: Named): Named => {
    const { actors, tokens, standIns } = this.base;
    const address = [...actors, ...tokens, ...standIns].find(({ name }) => name === named.name)?.address;
    return address === undefined ? named : { ...named, address };
  };
}
