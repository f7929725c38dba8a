import {
  type AccountActor,
  type Actor,
  type Address,
  addressOf,
  type Asset,
  type ContextRule,
  type Contract,
  functionsOf,
  isParticipant,
  type LoggedStep,
  nameOf,
  type Participant,
  type SmartAccount,
  spell,
  SuiteError,
  type World,
} from "../../../chains/soroban/index.js";
import { grouped } from "../../options.js";
import type { PolicyBypassSettings } from "./options.js";
import { type Positional, positional } from "./positional.js";

const TOKEN = { balance: 1, transfer: 3, approve: 4, allowance: 2, transfer_from: 4, decimals: 0 };

const isVia = (signer: Address): signer is AccountActor =>
  isParticipant(signer) && Array.isArray((signer as Partial<AccountActor>).keys);

/** Who and what takes part. */
export class PolicyParties {
  readonly account: SmartAccount;
  readonly client: Contract;
  readonly token: Contract;
  readonly callToken: Positional;
  readonly decimals: number;
  readonly agents: readonly AccountActor[];
  readonly owner: AccountActor | undefined;
  /** On no list of the owner's. */
  readonly outsider: Actor;
  /** Whom an agent may pay. */
  readonly payees: readonly [Address, ...Address[]];

  constructor(world: World, options: PolicyBypassSettings) {
    try {
      this.account = world.account(options.account);
    } catch (error) {
      throw new SuiteError(`policyBypass expected an OpenZeppelin smart account. ${(error as Error).message}`);
    }
    this.client = world.contract(this.account);
    if (!world.entries().some(({ kind, owner }) => kind === "instance" && owner === addressOf(options.token))) {
      throw new SuiteError(`policyBypass expected a SEP-41 token, and ${nameOf(options.token)} is no contract`);
    }
    this.token = world.contract(options.token);
    this.callToken = positional(this.token, TOKEN, "a SEP-41 token");
    this.decimals = this.callToken("decimals") as number;
    this.agents = options.agents.map((agent) => this.signingAs(agent));
    this.owner = options.owner && this.signingAs(options.owner);
    const twice = this.agents.find((agent) => this.isOwner(agent));
    if (twice) throw new SuiteError(`policyBypass: ${twice.name} is both an agent and the owner, whom nothing binds`);

    this.requireKnownSigners(options);

    [this.outsider] = world.actors("outsider");
    const [payee = this.outsider, ...others] = options.allow.recipients ?? [];
    this.payees = [payee, ...others];
    // With no trustline a payment would be refused, whatever the policy said.
    const { fund } = options.token as Partial<Asset>;
    if (typeof fund === "function" && !functionsOf(this.token).some(({ name }) => name === "fund"))
      fund([this.outsider, ...this.payees], 0n);
  }

  /** The rules that list any of the agents' keys. */
  agentRules(): ContextRule[] {
    return this.rulesOf(this.agents.flatMap(({ keys }) => keys));
  }

  rulesOf(keys: readonly Participant[]): ContextRule[] {
    return this.account.rules().filter((rule) => this.keysOn(rule, keys).length > 0);
  }

  keysOn(rule: ContextRule, keys: readonly Participant[]): Participant[] {
    return [...new Set(keys)].filter((key) => this.account.signersOf(rule, key).length > 0);
  }

  /** Agents who share a rule can sign together. */
  coalitions(): AccountActor[] {
    const keys = this.agents.flatMap((agent) => agent.keys);
    const isAgent = (group: readonly Participant[]): boolean =>
      this.agents.some((agent) => group.every((key) => agent.keys.includes(key)));
    const groups = this.agentRules().map((rule) => this.keysOn(rule, keys));
    return groups
      .filter((group) => !isAgent(group))
      .map((group) => this.account.via(group))
      .filter((actor) => !this.isOwner(actor));
  }

  get balance(): bigint {
    return this.callToken("balance", this.account) as bigint;
  }

  /** An amount of the token as a person reads it. */
  format(amount: bigint): string {
    const unit = 10n ** BigInt(this.decimals);
    const fraction = String(amount % unit)
      .padStart(this.decimals, "0")
      .replace(/0+$/, "");
    return `${grouped(amount / unit)}${fraction && `.${fraction}`} ${nameOf(this.token)}`;
  }

  /** All of the step's signers that act for the account. The last one signs. */
  signersIn(step: LoggedStep): AccountActor[] {
    return step.signers.filter(isVia).filter(({ address }) => address === this.account.address);
  }

  isByOwner(step: LoggedStep): boolean {
    const signer = this.signersIn(step).at(-1);
    return signer !== undefined && this.isOwner(signer);
  }

  private requireKnownSigners({ revoked, ignoreRules }: PolicyBypassSettings): void {
    const { account, agents, owner } = this;
    const agentKeys = agents.flatMap(({ keys }) => keys);
    const ownKeys = owner?.keys ?? [];
    const stranger = [...agentKeys, ...ownKeys].find(
      (key) => this.rulesOf([key]).length === 0 && !revoked.includes(key),
    );
    if (stranger)
      throw new SuiteError(
        `policyBypass: ${nameOf(stranger)} is on none of the rules of ${account.name}. Add its rule first.`,
      );
    const isUntried = (rule: ContextRule): boolean => {
      const { tag, values } = rule.context_type;
      const covers = tag === "Default" || (tag === "CallContract" && values?.[0] === addressOf(this.token));
      // With no owner given, the first rule is taken to be the owner's.
      const isOwners = owner ? this.keysOn(rule, ownKeys).length > 0 : rule.id === 0;
      const known = [...agentKeys, ...revoked].flatMap((key) => account.signersOf(rule, key));
      return (
        covers &&
        !isOwners &&
        !ignoreRules.includes(rule.name) &&
        rule.signers.some((signer) => !known.includes(signer))
      );
    };
    const untried = account.rules().find(isUntried);
    if (untried) {
      const advice = `Add its actor to \`agents\` or \`revoked\`, or say \`ignoreRules: [${spell(untried.name)}]\`.`;
      throw new SuiteError(
        `policyBypass: rule ${untried.id} of ${account.name} covers ${nameOf(this.token)}, and has a signer who is neither an agent nor the owner, so it would go untried. ${advice}`,
      );
    }
  }

  private isOwner({ keys }: AccountActor): boolean {
    return this.owner !== undefined && this.owner.keys.length > 0 && this.owner.keys.every((key) => keys.includes(key));
  }

  private signingAs(actor: Participant): AccountActor {
    return isVia(actor) && actor.address === this.account.address ? actor : this.account.via(actor);
  }
}
