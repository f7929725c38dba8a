import type { Chain, Now, Scope } from "../core/chain.js";
import { Refusal, SuiteError } from "../core/errors.js";
import type { Gap } from "../core/gap.js";
import { callerLocation } from "../core/location.js";
import { addressOf, type Identity, type Participant } from "../core/participant.js";
import type { Fields } from "../core/plain-data.js";
import { isAccount, tryAddressToXdr } from "./address.js";
import type { AuthEntry } from "./auth/entry.js";
import type { Keyring } from "./auth/keyring.js";
import { type EntryTerms, Notary } from "./auth/notary.js";
import { SorobanCall, type Target } from "./call.js";
import { type Contract, createClient } from "./client.js";
import { Directory } from "./directory.js";
import { deriveAccount } from "./keys.js";
import { type LedgerEntry, listEntries } from "./ledger-entries.js";
import {
  type AuthMode,
  type Credentials,
  GENESIS,
  NETWORK_ID,
  type NetworkOptions,
  resolveLimits,
  resolveTtl,
} from "./network.js";
import { addon, type NativeSandbox, type StoredEntry } from "./sandbox/addon.js";
import type { HostFunction, Terms } from "./sandbox/request.js";
import { type Exchange, Tape } from "./sandbox/tape.js";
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

export interface ChainOptions {
  /** Off, the sandbox remembers no reads and always collects diagnostics. The results are the same. */
  readonly shortcuts: boolean;
  /** With it, an entry that nothing has written is unknown until it has been fetched, and not just absent. */
  readonly fetch?: (key: Buffer) => StoredEntry;
}

/** A Soroban ledger in the native sandbox. */
export class SorobanChain implements Chain {
  now: Now = GENESIS;
  scope: Scope | undefined;
  tracing = false;
  ttlWitness: Chain["ttlWitness"];
  auth: AuthMode = "strict";
  credentials: Credentials = "address_v2";
  ttl = resolveTtl();
  limits = resolveLimits({});
  readonly sandbox: NativeSandbox;
  readonly directory: Directory;
  /** Submits the transactions of set-up and the reads. */
  readonly setUpAccount = deriveAccount("set-up", "account").address;
  /** How often `world.sign` has been called in this sequence. */
  signings = 0;
  private readonly savedTimes: Now[] = [];
  private readonly savedSignings: number[] = [];
  private readonly tape: Tape;
  private readonly notary: Notary;
  private readonly clients = new Map<ContractSpec, Map<string, Contract>>();
  private override: AuthOverride | undefined;

  constructor({ shortcuts, fetch }: ChainOptions) {
    this.sandbox = new (addon().NativeSandbox)({ networkId: NETWORK_ID, partial: fetch !== undefined, shortcuts });
    this.tape = new Tape(this.sandbox, fetch);
    this.directory = new Directory(this.sandbox);
    this.notary = new Notary(this.tape, this);
    this.sandbox.setTime(GENESIS.ledger, Number(GENESIS.timestamp));
    this.configure({});
  }

  get keyring(): Keyring {
    return this.notary.keyring;
  }

  configure({ auth = "strict", credentials = "address_v2", ttl, limits }: NetworkOptions): void {
    [this.auth, this.credentials, this.ttl, this.limits] = [auth, credentials, resolveTtl(ttl), resolveLimits(limits)];
    this.sandbox.configure(this.ttl, this.limits);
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
    const now = { ledger: this.now.ledger + ledgers, timestamp: this.now.timestamp + BigInt(seconds) };
    if (now.ledger + this.ttl.max > LAST_LEDGER || now.timestamp > LAST_SECOND) {
      throw new SuiteError(
        `time has run past the last ledger, ${LAST_LEDGER - this.ttl.max}. Use shorter gaps or fewer steps.`,
      );
    }
    this.now = Object.freeze(now);
    this.sandbox.setTime(now.ledger, Number(now.timestamp));
  }

  forgetCalls(): void {
    this.sandbox.forgetCalls();
  }

  holdings(): LedgerEntry[] {
    return listEntries(this);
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
  call(target: Target, args: Fields, hostFunction: HostFunction): unknown {
    const call = this.send(target, args, hostFunction);
    this.scope?.calls?.push(call);
    if (call.error) throw new Refusal(call.error);
    return call.value;
  }

  send(target: Target, args: Fields, hostFunction: HostFunction): SorobanCall {
    const exchange = this.exchange(this.termsFor(target), hostFunction);
    return new SorobanCall(target, args, exchange, this.tracing ? callerLocation() : undefined, this);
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

  private exchange(terms: Terms, hostFunction: HostFunction): Exchange {
    const { override } = this;
    const signers = this.scope?.signers;
    if (override && terms.commit && "entries" in override) {
      return this.tape.exchange({ ...terms, auth: { entries: override.entries, provisional: false } }, hostFunction);
    }
    if (!signers || (!override && this.auth !== "real")) return this.tape.exchange(terms, hostFunction);
    // Someone else submits the transaction, so that every signer has an entry.
    const relayed = { ...terms, source: this.setUpAccount, signers: signers.map(addressOf) };
    const order = { terms: relayed, hostFunction, signers, entryTerms: this.entryTerms };
    if (!override || "entries" in override) return this.notary.send(order);
    const [entryTerms, before] = [override.termsOfNext(), this.save()];
    override.signed.push(...this.notary.entriesFor({ ...order, entryTerms }));
    // A draft that needs no signature is the call itself.
    this.restore(before);
    this.release(before);
    return this.tape.exchange(relayed, hostFunction);
  }

  private termsFor({ name, entry }: Target): Terms {
    if (!this.scope) {
      const cause = "after the code that Squall ran had returned, as from a timer or a promise";
      throw new SuiteError(`${name}.${entry.name} was called ${cause}. Suites are synchronous.`);
    }
    const { access } = this.scope;
    const signers = this.scope.signers?.map(addressOf);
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
