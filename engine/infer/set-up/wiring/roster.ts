// Who and what is on the scratch ledger now, under the names of the plan.
import type { NamedCode } from "../../../contract/scratch-ledger.js";
import type { DraftPlan } from "./draft-plan.js";

/** A contract that is on the ledger, under a name of the plan's. */
export interface DeployedContract {
  readonly name: string;
  readonly code: NamedCode;
}

export class Roster {
  readonly contracts: DeployedContract[] = [];
  private readonly names = new Map<string, string>();

  /** The ledger must hold what the draft declares. */
  constructor(private readonly draft: DraftPlan) {
    const { actors, tokens, standIns, mocks } = draft.declarations;
    for (const { name } of [...actors, ...tokens, ...standIns, ...mocks]) this.enter(name);
  }

  add(contract: DeployedContract): void {
    this.contracts.push(contract);
    this.enter(contract.name);
  }

  /** Undefined for a contract that a call made, and that was not adopted. */
  nameOf(address: unknown): string | undefined {
    return typeof address === "string" ? this.names.get(address) : undefined;
  }

  contractNamed(name: string | undefined): DeployedContract | undefined {
    return this.contracts.find((it) => it.name === name);
  }

  /** The first child of some code has the code's name, unless set-up deploys that code too. */
  nameForChild(code: NamedCode): string {
    const { all, deployed } = this.draft.codes;
    const reserved = [...deployed, ...all.filter((it) => it !== code)].map(({ name }) => name);
    const taken = [...reserved, ...this.names.values()];
    let { name } = code;
    for (let copy = 2; taken.includes(name); copy++) name = `${code.name}_${copy}`;
    return name;
  }

  private enter(name: string): void {
    this.names.set(this.draft.ledger.addressOf(name), name);
  }
}
