// Works out the plan for contracts that a snapshot holds: their tokens, admins and holders, and who signs what.
import type { Effects } from "../../../contract/effects.js";
import type { SnapshotLedger, StoredContract } from "../../../contract/scratch-ledger.js";
import {
  EMPTY_PLAN,
  type PlanAction,
  type PlannedActor,
  type PlannedToken,
  type SetupPlan,
} from "../../../contract/set-up-plan.js";
import { ADMIN_NAME } from "../../../contract/usual-names.js";
import type { Participant } from "../../../core/chain/participant.js";
import { ALLOWANCE, FUNDS, USERS } from "../defaults.js";
import { PlanRunner } from "../run-plan.js";
import { addressIn } from "./signers.js";
import { type StoredAddresses, storedAddressesOf } from "./stored-addresses.js";
import { type TrialCall, trialCalls } from "./trial-calls.js";
import { learnUsage } from "./usage.js";
import type { DeployedContract } from "../wiring/roster.js";

/** More would leave too few steps to each. */
const MOST_ADMINS = 4;
const MOST_HOLDERS = 3;
const MOST_TOKENS = 4;
const ENTRIES_READ = 256;
/** For contracts that deal in none of the chain's own tokens. */
const SPARE_TOKEN = "SPARE";

class SnapshotPlanner {
  private readonly runner: PlanRunner;
  private readonly tested: DeployedContract[] = [];
  private readonly holders: PlannedActor[] = [];
  private readonly admins: PlannedActor[] = [];
  private readonly tokens: PlannedToken[] = [];
  private readonly actions: PlanAction[] = [];
  /** The names of all the tokens, the tested ones too, and of those among them that are built into the chain. */
  private readonly fungible: string[] = [];
  private readonly builtIn: string[] = [];
  /** By address. */
  private readonly names = new Map<string, string>();

  /** @param addresses The main contract's first. */
  constructor(
    private readonly ledger: SnapshotLedger,
    private readonly addresses: readonly string[],
  ) {
    this.runner = new PlanRunner(ledger);
  }

  plan(): SetupPlan {
    const { ledger, addresses } = this;
    for (const address of addresses) {
      const contract = this.enter(address);
      this.tested.push(contract);
      this.actions.push({ kind: "adopt", name: contract.name, address });
    }
    this.runner.run(this.draft);
    for (const name of USERS) this.names.set(ledger.addressOf(name), name);
    const entries = this.participants(this.tested.map(({ name }) => name)).flatMap((contract) =>
      ledger.port.entriesOf(contract, ENTRIES_READ),
    );
    const stored = storedAddressesOf(entries, ledger.port.addresses);
    this.addTokens(stored);
    for (const address of stored.inSettings) if (ledger.canSign(address)) this.addAdmin(address);
    const strangers = [...stored.others].filter((it) => !stored.inSettings.has(it) && this.isStranger(it));
    for (const [at, address] of strangers.slice(0, MOST_HOLDERS).entries()) {
      this.names.set(address, `holder_${at + 1}`);
      this.holders.push({ name: `holder_${at + 1}`, isAdmin: false, address });
    }

    const calls = [...this.trialCalls()].map(({ call }) => call.effects);
    this.addAdminsShownBy(calls, stored);
    this.addAllowancesShownBy(calls);
    const admins = this.admins.map(({ name }) => name);
    return { ...this.draft, usage: learnUsage(ledger, this.tested, this.trialCalls(), admins) };
  }

  private get draft(): SetupPlan {
    const users = USERS.map((name) => ({ name, isAdmin: false }));
    const actors = [...users, ...this.holders, ...this.admins];
    return { ...EMPTY_PLAN, actors, tokens: this.tokens, actions: this.actions };
  }

  private enter(address: string): DeployedContract {
    const { code, shortName, isBuiltIn } = this.ledger.contractAt(address) as StoredContract;
    const isTaken = [...this.names.values(), ...USERS, ADMIN_NAME].includes(code.name);
    const name = isTaken ? shortName : code.name;
    this.names.set(address, name);
    if (code.isToken) this.fungible.push(name);
    if (isBuiltIn) this.builtIn.push(name);
    return { name, code };
  }

  private addTokens({ inSettings, others }: StoredAddresses): void {
    const held = this.ledger.tokensHeldBy(this.addresses[0] as string);
    const found = [...new Set([...inSettings, ...held, ...others])].filter(
      (address) => !this.addresses.includes(address) && this.isToken(address),
    );
    for (const address of found.slice(0, MOST_TOKENS)) this.tokens.push({ name: this.enter(address).name, address });
    if (this.builtIn.length === 0) {
      this.tokens.push({ name: SPARE_TOKEN });
      this.fungible.push(SPARE_TOKEN);
      this.builtIn.push(SPARE_TOKEN);
    }
    for (const token of this.fungible) this.actions.push({ kind: "fund", token, holders: USERS, amount: FUNDS });
  }

  private addAdminsShownBy(calls: readonly Effects[], { inSettings }: StoredAddresses): void {
    // A test's users are contracts that do not exist. So is a dependency that the snapshot lacks, but that gets called.
    const wasCalled = (address: string): boolean => calls.some(({ error }) => error?.contract === address);
    for (const address of inSettings)
      if (!this.ledger.contractAt(address) && !wasCalled(address)) this.addAdmin(address);
    for (const { authorizers, args } of calls) {
      const named = Object.values(args).map(addressIn);
      for (const signer of authorizers) if (!named.includes(signer)) this.addAdmin(signer);
    }
  }

  private addAllowancesShownBy(calls: readonly Effects[]): void {
    const spender = this.tested[0]?.name ?? "";
    const isWanted = calls.some(
      ({ error }) => error && error.contract !== spender && this.ledger.tokens.lacksAllowance(error),
    );
    if (!isWanted) return;
    for (const token of this.builtIn)
      this.actions.push({ kind: "approve", token, owners: USERS, spender, amount: ALLOWANCE });
  }

  private addAdmin(address: string): void {
    const { length } = this.admins;
    if (length >= MOST_ADMINS || !this.isStranger(address)) return;
    const name = length > 0 ? `${ADMIN_NAME}_${length + 1}` : ADMIN_NAME;
    this.names.set(address, name);
    this.admins.push({ name, isAdmin: true, address });
  }

  private isToken(address: string): boolean {
    return this.ledger.contractAt(address)?.code.isToken ?? false;
  }

  /** One that the plan has no use for yet. */
  private isStranger(address: string): boolean {
    return !this.names.has(address) && !this.isToken(address);
  }

  private participants(names: readonly string[]): Participant[] {
    return names.flatMap((name) => this.ledger.participant(name) ?? []);
  }

  /** They follow a fresh run of the plan so far. */
  private trialCalls(): Generator<TrialCall> {
    const { draft } = this;
    this.runner.run(draft);
    const actors = this.participants(draft.actors.map(({ name }) => name));
    const options = { actors, tokens: this.participants(this.fungible), contracts: this.addresses };
    return trialCalls(this.ledger, this.tested, options, actors);
  }
}

/** @param addresses The contracts to test, the main one first. */
export const planSnapshot = (ledger: SnapshotLedger, addresses: readonly string[]): SetupPlan =>
  new SnapshotPlanner(ledger, addresses).plan();
