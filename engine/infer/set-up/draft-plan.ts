// What the learner has decided so far, apart from the arguments of its calls.
import type { ScratchLedger } from "../../contract/scratch-ledger.js";
import { type PlanAction, type PlanDeclarations, type PlannedBlank, referencesIn } from "../../contract/set-up-plan.js";
import { AddressBook } from "./address-book.js";
import { ALLOWANCE, ALLOWANCE_LEDGERS, FUNDS, USERS } from "./defaults.js";

export class DraftPlan {
  readonly book: AddressBook;
  /** Each blank code that has been an argument, by the parameter that takes its hash. */
  readonly blanks = new Map<string, PlannedBlank["arities"]>();
  /** Functions that blank code was given in vain. */
  readonly unfillable = new Set<string>();
  /** By token: the contract that may mint it. */
  readonly minters = new Map<string, string>();
  /** Whether the main contract takes tokens through an allowance. */
  hasAllowances = false;

  constructor(private readonly ledger: ScratchLedger) {
    this.book = new AddressBook(ledger.codes);
  }

  get declarations(): PlanDeclarations {
    const { admins, tokens, standIns } = this.book;
    return {
      actors: [...USERS.map((name) => ({ name, isAdmin: false })), ...admins.map((name) => ({ name, isAdmin: true }))],
      tokens: tokens.map((name) => ({ name })),
      standIns: [...standIns].map(([name, answers]) => ({ name, answers })),
      mocks: [],
      blanks: [...this.blanks].map(([name, arities]) => ({ name, arities })),
    };
  }

  noteBlanksIn(args: unknown): void {
    for (const { $ref, name } of referencesIn(args))
      if ($ref === "blank" && !this.blanks.has(name)) this.blanks.set(name, {});
  }

  fundingIn(token: string): PlanAction {
    return { kind: "fund", token, holders: [...USERS, ...this.book.admins], amount: FUNDS };
  }

  /** What comes before any deployment. */
  tokenActions(mainContract: string): PlanAction[] {
    const { tokens, admins } = this.book;
    const terms = {
      owners: [...USERS, ...admins],
      spender: mainContract,
      amount: ALLOWANCE,
      ledgers: ALLOWANCE_LEDGERS,
    };
    const approvals = tokens.map((token): PlanAction => ({ kind: "approve", token, ...terms }));
    return [
      ...tokens.map((token) => this.fundingIn(token)),
      ...[...this.minters].map(([token, minter]) => this.ledger.tokens.handOver(token, minter)),
      ...(this.hasAllowances ? approvals : []),
    ];
  }
}
