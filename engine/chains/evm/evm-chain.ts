// A world's EVM chains as the search sees them: one state, one clock and one stack of checkpoints.
import { says } from "../../infer/words/says.js";
import type { Chain, ChainReporting, Now, Scope } from "../../core/chain/chain.js";
import type { Identity, Participant } from "../../core/chain/participant.js";
import { Misuse, Refusal, SuiteError } from "../../core/errors.js";
import { callingLine } from "../../core/location.js";
import type { Gap } from "../../core/time/gap.js";
import type { Fields } from "../../core/values/plain-data.js";
import { noteLook } from "../../core/verdict/activity.js";
import type { ContractAbi } from "./abi/contract-abi.js";
import { type Actor, createActor } from "./actor.js";
import { canonicalAddress } from "./address.js";
import { checkCallOptions, type CheckedCallOptions, defaultSender, requireSigner } from "./calls/call-options.js";
import type { CallTarget, ChainSlot } from "./calls/call-target.js";
import type { CallSurroundings } from "./calls/call-tree.js";
import { EvmCall, type CompletedTransaction } from "./calls/evm-call.js";
import type { FailureRules } from "./calls/revert-reason.js";
import { clientPartsOf, type Contract, createClient, type Invoke } from "./client.js";
import { CodeBook } from "./code-book.js";
import { NameBook } from "./name-book.js";
import { DEFAULT_CHAIN_ID, DEFAULT_LIMITS } from "./options.js";
import { EvmSandbox, type EvmTransaction } from "./sandbox/evm-sandbox.js";
import type { TransactionTrace } from "./sandbox/replies.js";
import { storedVariablesOf } from "./storage/stored-values.js";

/** The first second of 2026. */
export const FIRST_BLOCK: Now = Object.freeze({ ledger: 1_000_000, timestamp: 1_767_225_600n });

const LAST_SECOND = BigInt(Number.MAX_SAFE_INTEGER);
const MOST_CLIENTS_KEPT = 1024;
/** Each call in it keeps a state alive. Those past this many steer nothing. */
const LONGEST_JOURNAL = 10_000;

/** A transaction before its sender is settled. */
export interface Outgoing extends Pick<EvmTransaction, "mode" | "data" | "nonce"> {
  readonly target: CallTarget;
  readonly args: Fields;
  readonly options: CheckedCallOptions;
  /** What to call it in a message. */
  readonly place: string;
  readonly creation?: CompletedTransaction["creation"];
}

/** A call that can be traced. The state that it met is pinned under its place in the journal. */
export interface JournalledCall extends CompletedTransaction {
  readonly pinned: number;
}

export class EvmChain implements Chain, CallSurroundings {
  readonly reporting: ChainReporting = { resources: ["gas"], actor: ({ name, address }) => ({ name, address }) };
  now = FIRST_BLOCK;
  scope: Scope | undefined;
  tracing = false;
  readWitness: Chain["readWitness"];
  rules: FailureRules = { limits: DEFAULT_LIMITS, solidityPanics: "assert" };
  readonly sandbox: EvmSandbox;
  readonly nameBook = new NameBook();
  readonly codeBook: CodeBook;
  readonly deployer: Actor = createActor("deployer");
  /** The addresses of stand-ins. */
  readonly standIns = new Set<string>();
  readonly first: ChainSlot = { index: 0, chainId: DEFAULT_CHAIN_ID, blocksAhead: 0, secondsAhead: 0n };
  readonly slots: ChainSlot[] = [this.first];
  private readonly savedTimes: Now[] = [];
  private readonly clients = new Map<string, Contract>();
  private readonly setUpClients = new Map<string, Contract>();
  /** The calls so far, while a tracer is listening. */
  private journal: JournalledCall[] | undefined;
  private lastSent: CompletedTransaction | undefined;
  /** The block that the sandbox was last told of. */
  private entered = { index: -1, chainId: 0, ledger: 0, timestamp: 0n };

  constructor(shortcuts: boolean) {
    this.sandbox = new EvmSandbox(shortcuts);
    this.codeBook = new CodeBook(this.sandbox);
    this.setRules(this.rules);
  }

  setRules(rules: FailureRules): void {
    this.rules = rules;
    this.sandbox.setLimits(rules.limits.gas, rules.limits.codeBytes);
  }

  save(): number {
    this.savedTimes.push(this.now);
    return this.sandbox.save();
  }

  restore(checkpoint: number): void {
    this.sandbox.restore(checkpoint);
    this.now = this.savedTimes[checkpoint] as Now;
  }

  release(checkpoint: number): void {
    this.sandbox.release(checkpoint);
    while (this.savedTimes.length > checkpoint) this.savedTimes.pop();
  }

  advance({ ledgers, seconds }: Gap): void {
    if (ledgers === 0 && seconds === 0) return;
    const now = { ledger: this.now.ledger + ledgers, timestamp: this.now.timestamp + BigInt(seconds) };
    for (const { blocksAhead, secondsAhead } of this.slots) {
      if (!Number.isSafeInteger(now.ledger + blocksAhead) || now.timestamp + secondsAhead > LAST_SECOND)
        throw new SuiteError("time has run past 2^53 blocks or seconds. Use shorter gaps or fewer steps.");
    }
    this.now = Object.freeze(now);
  }

  nowOn(slot: ChainSlot): Now {
    if (slot === this.first) return this.now;
    return { ledger: this.now.ledger + slot.blocksAhead, timestamp: this.now.timestamp + slot.secondsAhead };
  }

  /** Sets one chain's clock, and leaves the others' as they are. */
  setTimeOn(slot: ChainSlot, time: Now): void {
    const times = this.slots.map((each) => (each === slot ? time : this.nowOn(each)));
    this.now = Object.freeze(times[0] as Now);
    for (const each of this.slots) {
      const { ledger, timestamp } = times[each.index] as Now;
      each.blocksAhead = ledger - this.now.ledger;
      each.secondsAhead = timestamp - this.now.timestamp;
    }
  }

  unobserved<T>(code: () => T): T {
    const { tracing, journal } = this;
    this.tracing = false;
    this.journal = undefined;
    try {
      return code();
    } finally {
      this.tracing = tracing;
      this.journal = journal;
    }
  }

  openJournal(): void {
    this.journal = [];
  }

  closeJournal(): JournalledCall[] {
    const { journal = [] } = this;
    this.journal = undefined;
    return journal;
  }

  /** For a call of the last journal. */
  trace({ target, now, transaction, pinned }: JournalledCall): TransactionTrace {
    this.enterBlock(target.chain, now);
    return this.sandbox.trace(transaction, pinned);
  }

  /** Makes some calls, and gives the last with a thorough trace of it in the state that they began from. */
  traceLast(
    calls: () => unknown,
  ): { readonly sent: CompletedTransaction; readonly trace: TransactionTrace } | undefined {
    const start = this.save();
    try {
      this.lastSent = undefined;
      calls();
      const sent = this.lastSent as CompletedTransaction | undefined;
      return sent && { sent, trace: this.sandbox.traceThoroughly(sent.transaction, start) };
    } finally {
      this.release(start);
    }
  }

  forgetCalls(): void {
    // Only between sequences, since a ghost may hold one of them until then.
    if (this.clients.size > MOST_CLIENTS_KEPT) this.clients.clear();
  }

  /** Nothing expires, so each is given a last block that has passed, at which no gap is aimed. */
  holdings(): ReturnType<Chain["holdings"]> {
    const items = this.sandbox.accounts().flatMap((account) => storedVariablesOf(account, this.codeBook));
    return items.map(({ id, variable, value }) => ({ id, liveUntil: -1, key: variable.key, value }));
  }

  countsLedgers(name: string): boolean {
    return says(name, "may count ledgers");
  }

  get cast(): ReadonlyMap<string, Participant> {
    return this.nameBook.participants;
  }

  /** @param name A contract that a step made is named after its source, which says what its methods are. */
  contractAt(where: string, name: string): Contract | undefined {
    const address = canonicalAddress(where);
    return address === undefined ? undefined : this.clientAt(address, this.codeBook.labelled(name));
  }

  /** Undefined if no chain has code there, or if no ABI is given and the code is not known. */
  clientAt(address: string, given?: ContractAbi): Contract | undefined {
    for (const slot of this.slots) {
      const { code, hasCode } = this.sandbox.account(slot.index, address);
      const abi = hasCode ? (given ?? this.codeBook.boundTo(address) ?? this.codeBook.known(code)) : undefined;
      if (!abi) continue;
      const name = this.nameOf(address);
      const named = name === undefined ? undefined : this.cast.get(name);
      if (named && clientPartsOf(named)?.abi === abi) return named as Contract;
      // A repro spells it as this label and its address.
      return this.clientOf({ name: abi.label, address }, slot, abi);
    }
    return undefined;
  }

  /** Asking twice gives the same object, so that it can be a key in a ghost's Map. */
  clientOf(identity: Identity, slot: ChainSlot, abi: ContractAbi): Contract {
    const key = JSON.stringify([slot.index, identity.address, identity.name, abi.label]);
    const known = this.setUpClients.get(key) ?? this.clients.get(key);
    if (known) return known;
    const client = createClient(identity, slot, abi, this.invoke);
    (this.scope?.access === "set-up" ? this.setUpClients : this.clients).set(key, client);
    return client;
  }

  nameOf(address: string): string | undefined {
    return this.nameBook.names.get(address);
  }

  readonly invoke: Invoke = (target, args, options) => {
    const { function: called, place } = target;
    const data = called.selector + called.inputs.encode(args, place);
    const checked = checkCallOptions(options, place);
    return this.send({ mode: "invoke", target, args: args as Fields, data, nonce: 0, options: checked, place });
  };

  /** Makes a call on the terms of the present scope, and returns its value or throws its Refusal. */
  send({ mode, target, args, data, nonce, options, place, creation }: Outgoing): unknown {
    const { scope, tracing, journal } = this;
    if (!scope) {
      const cause = "after the code that Squall ran had returned, as from a timer or a promise";
      throw new SuiteError(`${place} was called ${cause}. Suites are synchronous.`);
    }
    noteLook();
    const { value } = options;
    if (value > 0n && target.function?.isPayable === false)
      throw new Misuse(`${place} is not payable, and was given a value of ${value}n`);
    const commit = scope.access !== "read" && !target.function?.isView;
    if (commit && options.from !== undefined) requireSigner(scope, options.from, place);
    const from = options.from ?? defaultSender(scope, this.deployer.address, place);
    const transaction = { mode, from, to: target.address, value, data, commit, nonce };
    const now = this.nowOn(target.chain);
    this.enterBlock(target.chain, now);
    const pinned = journal?.length ?? 0;
    if (journal) this.sandbox.pinState(pinned);
    const receipt = this.sandbox.transact(transaction);
    const location = tracing ? callingLine() : undefined;
    const isTraced = tracing && scope.access === "write";
    const sent = { target, args, transaction, receipt, now, scope, isTraced, location, pinned, creation };
    if (journal && journal.length < LONGEST_JOURNAL) journal.push(sent);
    this.lastSent = sent;
    const call = new EvmCall(sent, this);
    scope.calls?.push(call);
    if (!call.error) return call.value;
    // The EVM took it for a success, but its result did not decode.
    if (commit && receipt.status === "success") this.sandbox.undo();
    throw new Refusal(call.error);
  }

  private enterBlock({ index, chainId }: ChainSlot, { ledger, timestamp }: Now): void {
    const last = this.entered;
    if (last.index !== index || last.chainId !== chainId || last.ledger !== ledger || last.timestamp !== timestamp) {
      this.sandbox.enterBlock(index, chainId, ledger, timestamp);
      this.entered = { index, chainId, ledger, timestamp };
    }
  }
}
