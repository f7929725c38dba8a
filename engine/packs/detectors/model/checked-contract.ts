// A contract that is checked, with the people, tokens and other checked contracts around it.
import type { Effects, FunctionForm, WorldPort } from "../../../contract/index.js";
import { addressOf, type Attempt, type CallError, type Participant, SECONDS_PER_LEDGER } from "../../../core/index.js";
import { type Balance, FlowReader, Token } from "../../../infer/tokens/index.js";
import { addressesIn, type CallArguments } from "../../arguments.js";
import { ExecutedCall } from "./executed-call.js";
import type { People } from "./people.js";
import type { Records } from "./records.js";

/** What all the contracts of one set share. */
export interface CheckedSet {
  readonly port: WorldPort;
  /** All of them, by address. */
  readonly contracts: ReadonlyMap<string, Participant>;
  readonly people: People;
  readonly records: Records;
  /** The model of each of them, by address. */
  readonly members: ReadonlyMap<string, CheckedContract>;
}

/** A call to try. Everyone signs it, and `sender` matters only on a chain where a call has one. */
export interface ProbeCall {
  /** The address of another of the set. By default it is the contract that is asked to make the call. */
  readonly contract?: string;
  readonly function: string;
  readonly args: CallArguments;
  readonly sender: string | undefined;
}

export interface TrialResult {
  /** Undefined if the arguments did not fit, so that no call was made. */
  readonly effects?: Effects;
  /** The call, if it succeeded and was kept. */
  readonly kept?: ExecutedCall;
}

type IsWanted = (call: ExecutedCall) => boolean;

const ANY_CALL: IsWanted = () => true;

export class CheckedContract implements CheckedSet {
  readonly port: WorldPort;
  readonly contracts: ReadonlyMap<string, Participant>;
  readonly people: People;
  readonly records: Records;
  readonly members: ReadonlyMap<string, CheckedContract>;
  readonly address: string;
  /** Without any that runs out of budget from the start, as trying that takes seconds and shows nothing. */
  readonly functions: readonly FunctionForm[];
  /** Those that it deals in, by address. It is never among them, as its own balances are among its records. */
  readonly tokens: ReadonlyMap<string, Token>;
  /** The contract itself, for the rules that take it for a token. */
  readonly asToken: Token;
  /** Whether it has errors to refuse with. A trap in one that has none may be its way to refuse. */
  readonly declaresErrors: boolean;
  readonly flowReader: FlowReader;

  constructor(
    { port, contracts, people, records, members }: CheckedSet,
    readonly contract: Participant,
    tokens: readonly Participant[],
  ) {
    this.port = port;
    this.contracts = contracts;
    this.people = people;
    this.records = records;
    this.members = members;
    this.address = addressOf(contract);
    const { functions, errors } = port.interfaceOf(contract);
    const exhausts = (name: string): boolean => this.probe(() => this.read(name).error?.kind === "over_limit");
    this.functions = functions.filter(({ name, inputs }) => inputs.length > 0 || !exhausts(name));
    this.declaresErrors = errors.length > 0;
    this.asToken = new Token(port, contract);
    this.flowReader = new FlowReader(
      port,
      tokens.filter((token) => addressOf(token) !== this.address),
    );
    this.tokens = this.flowReader.tokens;
  }

  /** The one that a call is for. */
  calleeOf({ contract }: Pick<ProbeCall, "contract">): CheckedContract {
    return (contract === undefined ? undefined : this.members.get(contract)) ?? this;
  }

  functionNamed(name: string): FunctionForm | undefined {
    return this.functions.find((candidate) => candidate.name === name);
  }

  /** Lets ledgers pass, runs code whose calls everyone signs, and undoes both. */
  probe<T>(code: () => T, ledgers = 0): T {
    return this.port.stage.quietProbe(undefined, { ledgers, seconds: ledgers * SECONDS_PER_LEDGER }, code);
  }

  /** Calls a function that takes no arguments. */
  read(name: string): Attempt<unknown> {
    return this.port.read({ contract: this.contract, function: name, args: {} });
  }

  balanceOf(token: string, holder: string): bigint {
    return this.tokens.get(token)?.balanceOf(holder) ?? 0n;
  }

  /** Of everyone whom a call may concern. They are to be read before it, for `executed`. */
  balancesBefore({ args, sender }: Omit<ProbeCall, "function">): Balance[] {
    if (!this.flowReader.readsBalances) return [];
    const holders = new Set([this.address, ...this.people.all, ...addressesIn(args, this.port.addresses)]);
    if (sender !== undefined && this.port.hasSender) holders.add(sender);
    return this.flowReader.balancesOf([...holders]);
  }

  /** For a call that has just succeeded. */
  executed(effects: Effects, before: readonly Balance[]): ExecutedCall {
    return new ExecutedCall(this, effects, this.flowReader.flowsOf(effects, before));
  }

  /** Makes a call within a probe, and undoes it unless it is wanted. */
  try(trial: ProbeCall, isWanted = ANY_CALL): TrialResult {
    const { port } = this;
    const callee = this.calleeOf(trial);
    const request = { ...trial, contract: callee.contract };
    if (!port.fits(request)) return {};
    const start = port.stage.save();
    try {
      const before = callee.balancesBefore(trial);
      const effects = port.call(request);
      if (effects.error) return { effects };
      const call = callee.executed(effects, before);
      if (isWanted(call)) return { effects, kept: call };
      port.stage.restore(start);
      return { effects };
    } finally {
      port.stage.chain.release(start.chain);
    }
  }

  /** Within a probe, tells how a call would end. It is quicker than `try`, as it reads no balances and no effects. */
  outcomeOf(trial: ProbeCall): "works" | "unfit" | CallError {
    const { port } = this;
    const request = { ...trial, contract: this.calleeOf(trial).contract };
    if (!port.fits(request)) return "unfit";
    if (this.calleeOf(trial).functionNamed(trial.function)?.isView)
      return port.stage.reading(() => port.read(request)).error ?? "works";
    const start = port.stage.save();
    try {
      return port.read(request).error ?? "works";
    } finally {
      port.stage.restore(start);
      port.stage.chain.release(start.chain);
    }
  }

  /** As `try`, for a call that is wanted only if it needs no signature but these. */
  tryAs(signers: readonly string[], name: string, args: CallArguments, isWanted = ANY_CALL): ExecutedCall | undefined {
    const isAuthorized = (call: ExecutedCall): boolean => call.signers.every((signer) => signers.includes(signer));
    return this.try({ function: name, args, sender: signers[0] }, (call) => isAuthorized(call) && isWanted(call)).kept;
  }

  /** Within a probe, hands over all that one holder has of a token. */
  transferAll(from: string, to: string, token: string): void {
    this.tokens.get(token)?.transfer(from, to, this.balanceOf(token, from));
  }

  /** Within a probe, lets another pay the contract as one holder could. */
  handOverFunds(from: string, to: string, tokens: Iterable<string>): void {
    for (const address of new Set(tokens)) {
      const token = this.tokens.get(address);
      this.transferAll(from, to, address);
      // The holder may have been paying through an allowance.
      const allowed = token?.allowance(from, this.address);
      if (allowed) token?.approve(to, this.address, allowed, this.port.now.ledger);
    }
  }
}
