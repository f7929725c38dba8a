import type { Chain, Now, Scope } from "../core/chain.js";
import { messageOf, Refusal, SuiteError } from "../core/errors.js";
import type { Gap } from "../core/gap.js";
import { callerLocation } from "../core/location.js";
import type { Fields } from "../core/plain-data.js";
import { isAccount } from "./address.js";
import { SorobanCall, type Target } from "./call.js";
import { Directory } from "./directory.js";
import { deriveAccount } from "./keys.js";
import { type AuthMode, GENESIS, NETWORK_ID, type NetworkOptions, resolveLimits, resolveTtl } from "./network.js";
import { addon, type NativeSandbox, type StoredEntry } from "./sandbox/addon.js";
import { type HostFunction, startRequest, type Terms } from "./sandbox/request.js";
import { UNKNOWN_ENTRY } from "./sandbox/response.js";
import { XdrReader } from "./sandbox/xdr.js";

const LAST_LEDGER = 0xffff_ffff;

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

  constructor(private readonly options: ChainOptions) {
    const { shortcuts, fetch } = options;
    this.sandbox = new (addon().NativeSandbox)({ networkId: NETWORK_ID, partial: fetch !== undefined, shortcuts });
    this.directory = new Directory(this.sandbox);
    this.sandbox.setTime(GENESIS.ledger, GENESIS.timestamp);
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
    this.savedTimes.splice(checkpoint);
  }

  advance({ ledgers, seconds }: Gap): void {
    const now = { ledger: this.now.ledger + ledgers, timestamp: this.now.timestamp + BigInt(seconds) };
    if (now.ledger + this.ttl.max > LAST_LEDGER) {
      throw new SuiteError(
        `time has run past the last ledger, ${LAST_LEDGER - this.ttl.max}. Use shorter gaps or fewer steps.`,
      );
    }
    this.now = Object.freeze(now);
    this.sandbox.setTime(now.ledger, now.timestamp);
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
    const out = startRequest(terms);
    const start = out.length;
    hostFunction(out);
    const response = this.invoke(out.finish());
    const location = this.tracing ? callerLocation() : undefined;
    const exchange = { committing: terms.commit, hostFunction: out.since(start), response, location };
    return new SorobanCall(target, args, exchange, this.directory);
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

  private invoke(request: Buffer): Buffer {
    for (;;) {
      let response: Buffer;
      try {
        response = this.sandbox.invoke(request);
      } catch (error) {
        throw new SuiteError(`the sandbox failed, which is a bug in Squall or in the host: ${messageOf(error)}`);
      }
      const { fetch } = this.options;
      if (!fetch || response.readUInt32BE(0) !== UNKNOWN_ENTRY) return response;
      this.sandbox.supply(fetch(new XdrReader(response, 4).bytes()));
    }
  }
}
