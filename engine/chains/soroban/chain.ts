import { basename } from "node:path";
import type { Chain, ChainReporting, Now, Scope } from "../../core/chain/chain.js";
import { Refusal, SuiteError } from "../../core/errors.js";
import type { Gap } from "../../core/time/gap.js";
import { callingLine } from "../../core/location.js";
import { noteLook } from "../../core/verdict/activity.js";
import { addressOf, type Identity, type Participant } from "../../core/chain/participant.js";
import type { Fields } from "../../core/values/plain-data.js";
import { says } from "../../infer/words/says.js";
import { isAccount, tryAddressToXdr } from "./address.js";
import type { AuthEntry } from "./auth/entry.js";
import type { Keyring } from "./auth/keyring.js";
import { type EntryTerms, EntrySigner } from "./auth/entry-signer.js";
import { RESOURCE_NAMES } from "./call-types.js";
import { SorobanCall, type Callee } from "./call.js";
import { type Address, type Contract, createClient } from "./client.js";
import { NO_CONSTRUCTOR } from "./create.js";
import { Directory } from "./directory.js";
import { SorobanExplainer } from "./explain/explainer.js";
import { deriveAccount, SECRET_KEYS } from "./keys.js";
import { type LedgerEntry, listEntries, SAMPLE } from "./ledger-entries.js";
import type { CustomMocks } from "./mock/custom/custom-mocks.js";
import {
  type AuthMode,
  type Credentials,
  GENESIS,
  MAINNET,
  type Network,
  NETWORK_PASSPHRASE,
  type NetworkDefaults,
  networkNamed,
  type NetworkOptions,
  resolveTtl,
  sha256,
} from "./network.js";
import { addon, type NativeSandbox } from "./sandbox/addon.js";
import { Fetcher } from "./sandbox/fetcher.js";
import { type HostFunction, type Terms, upload } from "./sandbox/request.js";
import { type SandboxExchange, Tape } from "./sandbox/tape.js";
import type { ContractSpec } from "./spec/contract-spec.js";

const LAST_LEDGER = 0xffff_ffff;
const LAST_SECOND = BigInt(Number.MAX_SAFE_INTEGER);
/** As @stellar/stellar-sdk's contract client signs. */
const SIGNATURE_LEDGERS = 100;
const MOST_CLIENTS_KEPT = 1024;
const READ: Scope = { access: "read", signers: undefined, calls: undefined };

/** Calls either carry given entries, or are only simulated while the entries that they would need are signed. */
export type AuthOverride =
  | { readonly entries: readonly Uint8Array[] }
  | { readonly signed: AuthEntry[]; readonly termsOfNext: () => EntryTerms };

/** The host gives a fault in a module's code as the dump of a Rust value. */
function whyRejected(message: string): string {
  const [, feature] = /message: "([\w -]+) not enabled/.exec(message) ?? [];
  if (feature === undefined) return message.slice(message.indexOf(": ") + 2);
  return `it uses Wasm's ${feature}, which Soroban does not take. Build it for the wasm32v1-none target.`;
}

/** A Soroban ledger in the native sandbox. */
export class SorobanChain implements Chain {
  readonly reporting: ChainReporting = {
    resources: RESOURCE_NAMES,
    secretKeys: SECRET_KEYS,
    actor: ({ name, address }) => ({ name, strkey: address }),
  };
  now: Now = GENESIS;
  scope: Scope | undefined;
  tracing = false;
  readWitness: Chain["readWitness"];
  assumptionWatch: Chain["assumptionWatch"];
  auth: AuthMode = "strict";
  credentials: Credentials = "address_v2";
  network = networkNamed(NETWORK_PASSPHRASE);
  ttl = MAINNET.ttl;
  limits = MAINNET.limits;
  hasTwin = false;
  /** Whether a traced call notes the line of the suite that made it. */
  locatesCalls = true;
  readonly fetcher: Fetcher;
  readonly sandbox: NativeSandbox;
  readonly directory: Directory;
  readonly tape: Tape;
  readonly explainer: SorobanExplainer;
  /** Submits the transactions of set-up and the reads. */
  readonly setUpAccount = deriveAccount("set-up", "account").address;
  /** Contracts that sign whatever is asked of them, beside a scope's own signers. */
  willingSigners: string[] = [];
  /** Undefined until the suite has a mock in TypeScript. */
  customMocks: CustomMocks | undefined;
  /** How often `world.sign` has been called in this sequence. */
  signings = 0;
  private readonly savedTimes: Now[] = [];
  private readonly savedSignings: number[] = [];
  private readonly entrySigner: EntrySigner;
  private readonly clients = new Map<ContractSpec, Map<string, Contract>>();
  private isUnobserved = false;
  private isOnTwin = false;
  private defaults = MAINNET;
  private defaultAuth: AuthMode = "strict";
  private configured: NetworkOptions = {};
  private override: AuthOverride | undefined;

  /** @param shortcuts Off, the sandbox remembers no reads and always collects diagnostics. The results are the same. */
  constructor(shortcuts = true) {
    this.sandbox = new (addon().NativeSandbox)(shortcuts);
    this.fetcher = new Fetcher(this.sandbox);
    this.tape = new Tape(this.sandbox, this.fetcher);
    this.directory = new Directory(this.sandbox, this.fetcher);
    this.explainer = new SorobanExplainer(this.sandbox);
    this.entrySigner = new EntrySigner(this.tape, this);
    this.configure({});
    this.setTime(GENESIS);
  }

  get keyring(): Keyring {
    return this.entrySigner.keyring;
  }

  configure(options: NetworkOptions): void {
    const { auth = this.defaultAuth, credentials = "address_v2", ttl, limits } = (this.configured = options);
    this.auth = auth;
    this.credentials = credentials;
    this.ttl = resolveTtl(ttl, this.defaults);
    this.limits = { ...this.defaults.limits, ...limits };
    this.sandbox.configure(this.network.id, this.ttl, this.limits);
  }

  /** For a suite with an account whose keys decide. Under `strict` any key at all would act for it. */
  preferRealAuth(): void {
    this.defaultAuth = "real";
    this.configure(this.configured);
  }

  /** Moves to another network, whose settings apply wherever the suite gives none. */
  inherit(network: Network, defaults: NetworkDefaults): void {
    this.network = network;
    this.defaults = defaults;
    this.configure(this.configured);
  }

  save(): number {
    this.savedTimes.push(this.now);
    this.savedSignings[this.savedTimes.length - 1] = this.signings;
    return this.sandbox.save();
  }

  restore(checkpoint: number): void {
    this.sandbox.restore(checkpoint);
    this.now = this.savedTimes[checkpoint] as Now;
    this.signings = this.savedSignings[checkpoint] as number;
  }

  release(checkpoint: number): void {
    this.sandbox.release(checkpoint);
    while (this.savedTimes.length > checkpoint) this.savedTimes.pop();
  }

  advance({ ledgers, seconds }: Gap): void {
    // Every probe begins here.
    if (this.customMocks?.isRunning)
      throw new SuiteError("a mock runs within a transaction, so it cannot make a probe");
    this.setTime({ ledger: this.now.ledger + ledgers, timestamp: this.now.timestamp + BigInt(seconds) });
  }

  setTime(now: Now): void {
    if (now.ledger + this.ttl.max > LAST_LEDGER || now.timestamp > LAST_SECOND) {
      throw new SuiteError(
        `time has run past the last ledger, ${LAST_LEDGER - this.ttl.max}. Use shorter gaps or fewer steps.`,
      );
    }
    this.now = Object.freeze(now);
    this.sandbox.setTime(now.ledger, Number(now.timestamp));
  }

  unobserved<T>(code: () => T): T {
    const wasTracing = this.tracing;
    const wasUnobserved = this.isUnobserved;
    this.tracing = false;
    this.isUnobserved = true;
    this.sandbox.pauseJournal(true);
    try {
      return code();
    } finally {
      this.tracing = wasTracing;
      this.isUnobserved = wasUnobserved;
      this.sandbox.pauseJournal(wasUnobserved);
    }
  }

  /** Gives the code's hash. @param label What to call it in a message. */
  upload(label: string, code: Buffer, spec: ContractSpec): Buffer {
    const { error } = this.send({ name: label, address: "", spec, entry: NO_CONSTRUCTOR }, {}, upload(code));
    if (error) throw new SuiteError(`the host rejected ${label}: ${whyRejected(error.message)}`);
    this.directory.addCode(sha256(code), { spec, label: basename(label, ".wasm") });
    return sha256(code);
  }

  forgetCalls(): void {
    this.sandbox.forgetCalls();
  }

  dropHeldCalls(): void {
    this.sandbox.dropHeldStates();
  }

  holdings(): LedgerEntry[] {
    const loaded = [...this.directory.loaded].flatMap((contract) => listEntries(this, { contract, loaded: SAMPLE }));
    return [...listEntries(this, { loaded: 0 }), ...loaded];
  }

  countsLedgers(name: string): boolean {
    return says(name, "may count ledgers");
  }

  get cast(): ReadonlyMap<string, Participant> {
    return this.directory.cast;
  }

  contractAt(address: string, name: string): Contract | undefined {
    const code = tryAddressToXdr(address) && this.directory.codeAt(address);
    return code && this.clientOf({ name, address }, code.spec);
  }

  /** Asking twice gives the same object, so that it can be a key in a ghost's Map. */
  clientOf(identity: Identity, spec: ContractSpec): Contract {
    const known = this.clients.get(spec) ?? new Map<string, Contract>();
    const key = `${identity.address} ${identity.name}`;
    const client = known.get(key) ?? createClient(this, identity, spec);
    if (known.size > MOST_CLIENTS_KEPT) known.clear();
    this.clients.set(spec, known.set(key, client));
    return client;
  }

  nameOf(address: string): string | undefined {
    return this.directory.names.get(address);
  }

  /** Makes a call on the terms of the present scope, and returns its value or throws its Refusal. */
  call(target: Callee, args: Fields, hostFunction: HostFunction): unknown {
    if (this.customMocks?.isRunning) return this.customMocks.call(target, hostFunction);
    noteLook();
    const call = this.send(target, args, hostFunction);
    this.scope?.calls?.push(call);
    if (call.error) throw new Refusal(call.error);
    return call.value;
  }

  send(target: Callee, args: Fields, hostFunction: HostFunction): SorobanCall {
    const exchange = this.exchange(this.termsFor(target), hostFunction);
    const call = new SorobanCall(
      target,
      args,
      exchange,
      this.tracing && this.locatesCalls ? callingLine() : undefined,
      this,
    );
    if (this.isMirrored) call.twin = this.onTwin(() => this.send(target, args, hostFunction));
    return call;
  }

  /** Whether what is done now is a step's, and so must be done on the twin too. */
  get isMirrored(): boolean {
    const { scope } = this;
    return this.hasTwin && !this.isOnTwin && scope?.access === "write" && scope.calls !== undefined && !scope.probes;
  }

  onTwin<T>(code: () => T): T {
    if (this.isOnTwin) return code();
    this.sandbox.swap();
    this.isOnTwin = true;
    try {
      return code();
    } finally {
      this.isOnTwin = false;
      this.sandbox.swap();
    }
  }

  /** Runs Squall's own reads, which belong to no step. */
  readonly reading = <T>(code: () => T): T => {
    const outer = this.scope;
    this.scope = outer && READ;
    try {
      return code();
    } finally {
      this.scope = outer;
    }
  };

  /** Runs code whose calls are authorised otherwise than the run's mode would. */
  authorizing<T>(override: AuthOverride, code: () => T): T {
    const outer = this.override;
    this.override = override;
    try {
      return code();
    } finally {
      this.override = outer;
    }
  }

  /** Those that `real` auth signs under. */
  get entryTerms(): EntryTerms {
    const { ledger } = this.now;
    return {
      credentials: this.credentials,
      expiration: ledger + Math.min(SIGNATURE_LEDGERS, this.ttl.max - 1),
      nonceAt: (position) => (BigInt(ledger) << 32n) + (BigInt(position) << 8n),
    };
  }

  private exchange(terms: Terms, hostFunction: HostFunction): SandboxExchange {
    const { override } = this;
    const signers = this.scope?.signers;
    if (override && terms.commit && "entries" in override) {
      return this.tape.exchange({ ...terms, auth: { entries: override.entries, provisional: false } }, hostFunction);
    }
    if (!signers || (!override && this.auth !== "real")) return this.tape.exchange(terms, hostFunction);
    // Someone else submits the transaction, so that every signer has an entry.
    const relayed = { ...terms, source: this.setUpAccount, signers: this.withWilling(signers) };
    const order = { terms: relayed, hostFunction, signers, entryTerms: this.entryTerms };
    if (!override || "entries" in override) return this.entrySigner.send(order);
    const entryTerms = override.termsOfNext();
    const before = this.save();
    override.signed.push(...this.entrySigner.entriesFor({ ...order, entryTerms }));
    // A draft that needs no signature is the call itself.
    this.restore(before);
    this.release(before);
    return this.tape.exchange(relayed, hostFunction);
  }

  private withWilling(signers: readonly Address[]): string[] {
    const addresses = signers.map(addressOf);
    return this.willingSigners.length > 0 ? [...addresses, ...this.willingSigners] : addresses;
  }

  private termsFor({ name, entry }: Callee): Terms {
    if (!this.scope) {
      const cause = "after the code that Squall ran had returned, as from a timer or a promise";
      throw new SuiteError(`${name}.${entry.name} was called ${cause}. Suites are synchronous.`);
    }
    const { access } = this.scope;
    const signers = this.scope.signers && this.withWilling(this.scope.signers);
    const sender = signers?.[0];
    return {
      commit: access !== "read",
      trace: this.tracing && access === "write",
      source: sender !== undefined && isAccount(sender) ? sender : this.setUpAccount,
      signers: this.auth === "mock" ? undefined : signers,
      auth: "recorded",
    };
  }
}
