import type { Chain, Now, Scope } from "../core/chain.js";
import { Refusal, SuiteError } from "../core/errors.js";
import type { Gap } from "../core/gap.js";
import { callerLocation } from "../core/location.js";
import type { Fields } from "../core/plain-data.js";
import { isAccount } from "./address.js";
import { SorobanCall, type Target } from "./call.js";
import { Directory } from "./directory.js";
import { deriveAccount } from "./keys.js";
import { type AuthMode, GENESIS, NETWORK_ID, type NetworkOptions, resolveLimits, resolveTtl } from "./network.js";
import { addon, type NativeSandbox, type StoredEntry } from "./sandbox/addon.js";
import type { HostFunction, Terms } from "./sandbox/request.js";
import { Tape } from "./sandbox/tape.js";

const LAST_LEDGER = 0xffff_ffff;
const LAST_SECOND = BigInt(Number.MAX_SAFE_INTEGER);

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
  auth: AuthMode = "strict";
  ttl = resolveTtl();
  limits = resolveLimits({});
  readonly sandbox: NativeSandbox;
  readonly directory: Directory;
  /** Submits the transactions of set-up and the reads. */
  readonly setUpAccount = deriveAccount("set-up", "account").address;
  private readonly savedTimes: Now[] = [];
  private readonly tape: Tape;

  constructor({ shortcuts, fetch }: ChainOptions) {
    this.sandbox = new (addon().NativeSandbox)({ networkId: NETWORK_ID, partial: fetch !== undefined, shortcuts });
    this.tape = new Tape(this.sandbox, fetch);
    this.directory = new Directory(this.sandbox);
    this.sandbox.setTime(GENESIS.ledger, Number(GENESIS.timestamp));
    this.configure({});
  }

  configure({ auth = "strict", ttl, limits }: NetworkOptions): void {
    [this.auth, this.ttl, this.limits] = [auth, resolveTtl(ttl), resolveLimits(limits)];
    this.sandbox.configure(this.ttl, this.limits);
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
    const now = { ledger: this.now.ledger + ledgers, timestamp: this.now.timestamp + BigInt(seconds) };
    if (now.ledger + this.ttl.max > LAST_LEDGER || now.timestamp > LAST_SECOND) {
      throw new SuiteError(
        `time has run past the last ledger, ${LAST_LEDGER - this.ttl.max}. Use shorter gaps or fewer steps.`,
      );
    }
    this.now = Object.freeze(now);
    this.sandbox.setTime(now.ledger, Number(now.timestamp));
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
    const terms = this.termsFor(target);
    const exchange = this.tape.exchange(terms, hostFunction);
    const location = this.tracing ? callerLocation() : undefined;
    return new SorobanCall(target, args, exchange, terms.commit, location, this.directory);
  }

  private termsFor({ name, entry }: Target): Terms {
    if (!this.scope) {
      const cause = "after the code that Squall ran had returned, as from a timer or a promise";
      throw new SuiteError(`${name}.${entry.name} was called ${cause}. Suites are synchronous.`);
    }
    const { access, signers } = this.scope;
    const sender = signers?.[0];
    return {
      commit: access !== "read",
      trace: this.tracing && access === "write",
      source: sender !== undefined && isAccount(sender) ? sender : this.setUpAccount,
      signers: this.auth === "strict" ? signers : undefined,
    };
  }
}
