// One instance of revm's Wasm module, which holds one world. sandbox/evm/src/lib.rs is its other end.
import { existsSync, readFileSync } from "node:fs";
import { messageOf, SuiteError } from "../../../core/errors.js";
import { packagePath } from "../../../package/info.js";
import { wordOf } from "../hex.js";
import { ReadCache } from "./read-cache.js";
import { remoteImports, type RemoteReader } from "./remote-imports.js";
import {
  type AccountState,
  readAccount,
  readReceipt,
  readTrace,
  type EvmReceipt,
  type TransactionTrace,
} from "./replies.js";
import { ReplyReader } from "./reply-reader.js";

type WasmFunction = (first?: number, second?: number, third?: number, fourth?: number) => number;

type ExportName =
  | "account"
  | "account_state"
  | "accounts"
  | "add_known_code"
  | "code"
  | "created_address"
  | "enter_block"
  | "fork"
  | "is_read_current"
  | "pin_state"
  | "release"
  | "reserve"
  | "restore"
  | "save"
  | "set_balance"
  | "set_code"
  | "set_limits"
  | "set_storage"
  | "slots_read"
  | "storage_at"
  | "trace"
  | "trace_thoroughly"
  | "transact"
  | "undo";

type EvmExports = Readonly<Record<ExportName, WasmFunction>> & { readonly memory: WebAssembly.Memory };

const MODES = { invoke: 0, send: 1, deploy: 2 } as const;
const NO_VALUE = wordOf(0n);

export interface EvmTransaction {
  /** "invoke" needs code at the address, and "send" does not. */
  readonly mode: keyof typeof MODES;
  readonly from: string;
  readonly to: string;
  readonly value: bigint;
  readonly data: string;
  /** False for a read, which leaves no trace. */
  readonly commit: boolean;
  /** For a deployment, whose address it decides. */
  readonly nonce: number;
}

export interface AccountSummary {
  readonly balance: bigint;
  /** Which of the known codes it has. */
  readonly code: number | undefined;
  readonly hasCode: boolean;
}

let compiled: WebAssembly.Module | undefined;

function compile(): WebAssembly.Module {
  const file = packagePath("dist/native/evm.wasm");
  if (!existsSync(file))
    throw new SuiteError(`the EVM is not built. Run \`npm run build\` in ${packagePath("")}`, null);
  return new WebAssembly.Module(readFileSync(file));
}

function requestOf({ from, to, value, data }: EvmTransaction): string {
  return from.slice(2) + to.slice(2) + (value === 0n ? NO_VALUE : wordOf(value)) + data;
}

/** A chain is known here by its place in the world, from 0. */
export class EvmSandbox {
  private remote: RemoteReader | undefined;
  private readonly exports = new WebAssembly.Instance(
    (compiled ??= compile()),
    remoteImports(
      () => this.memory,
      () => this.remote as RemoteReader,
    ),
  ).exports as EvmExports;
  private view = Buffer.from(this.exports.memory.buffer);
  /** A trap leaves the module halfway through a change, so every later use fails too, even if a suite caught it. */
  private fault: SuiteError | undefined;
  private readonly cache: ReadCache | undefined;

  /** @param shortcuts Off, it remembers no reads. The results are the same. */
  constructor(shortcuts: boolean) {
    this.cache = shortcuts ? new ReadCache() : undefined;
  }

  get readCounts(): ReadCache["counts"] {
    return { hits: 0, misses: 0, ...this.cache?.counts };
  }

  setLimits(gas: number, codeBytes: number): void {
    this.cache?.clear();
    this.enter(this.exports.set_limits, gas, codeBytes);
  }

  /** From now on, what the first chain has not written is read from there. */
  fork(remote: RemoteReader): void {
    this.remote = remote;
    this.enter(this.exports.fork);
  }

  enterBlock(chain: number, chainId: number, block: number, timestamp: bigint): void {
    this.enter(this.exports.enter_block, chain, chainId, block, Number(timestamp));
  }

  transact(transaction: EvmTransaction): EvmReceipt {
    const { cache, exports } = this;
    const read = cache?.entryFor(transaction);
    if (cache && read?.receipt && this.enter(exports.is_read_current, read.number) === 1) {
      cache.counts.hits++;
      return read.receipt;
    }
    const { mode, commit, nonce } = transaction;
    const reply = this.ask(exports.transact, requestOf(transaction), MODES[mode], Number(commit), nonce, read?.number);
    const receipt = readReceipt(reply);
    if (read) cache?.keep(read, receipt);
    return receipt;
  }

  /** Keeps the present state for `trace` under this number, and drops those with greater ones. */
  pinState(number: number): void {
    this.enter(this.exports.pin_state, number);
  }

  /** Runs a transaction on a pinned state, in the present block, and changes nothing. */
  trace(transaction: EvmTransaction, pinned: number): TransactionTrace {
    const { mode, nonce } = transaction;
    return readTrace(this.ask(this.exports.trace, requestOf(transaction), MODES[mode], pinned, nonce));
  }

  /** As `trace`, on a checkpoint's state. It keeps far more comparisons. */
  traceThoroughly(transaction: EvmTransaction, checkpoint: number): TransactionTrace {
    const { mode, nonce } = transaction;
    return readTrace(this.ask(this.exports.trace_thoroughly, requestOf(transaction), MODES[mode], checkpoint, nonce));
  }

  /** Takes back the transaction that has just been committed. */
  undo(): void {
    this.enter(this.exports.undo);
  }

  save(): number {
    return this.enter(this.exports.save);
  }

  restore(checkpoint: number): void {
    this.enter(this.exports.restore, checkpoint);
  }

  release(checkpoint: number): void {
    this.enter(this.exports.release, checkpoint);
  }

  /** Replies name code by the order in which it was added. */
  addKnownCode(deployedCode: string): void {
    this.ask(this.exports.add_known_code, deployedCode);
  }

  setBalance(chain: number, address: string, balance: bigint): void {
    this.ask(this.exports.set_balance, address.slice(2) + wordOf(balance), chain);
  }

  setCode(chain: number, address: string, code: string): void {
    this.ask(this.exports.set_code, address.slice(2) + code, chain);
  }

  setStorage(chain: number, address: string, slot: bigint, value: bigint): void {
    this.ask(this.exports.set_storage, address.slice(2) + wordOf(slot) + wordOf(value), chain);
  }

  /** By the last transaction that really ran. */
  slotsRead(): { readonly address: string; readonly slot: bigint }[] {
    const reply = this.ask(this.exports.slots_read, "");
    return reply.list(() => ({ address: reply.address(), slot: reply.integer() }));
  }

  account(chain: number, address: string): AccountSummary {
    const reply = this.ask(this.exports.account, address.slice(2), chain);
    return { balance: reply.integer(), code: reply.index(), hasCode: reply.u32() > 0 };
  }

  code(chain: number, address: string): string {
    return this.ask(this.exports.code, address.slice(2), chain).hex();
  }

  storageAt(chain: number, address: string, slot: bigint): bigint {
    return this.ask(this.exports.storage_at, address.slice(2) + wordOf(slot), chain).integer();
  }

  createdAddress(creator: string, nonce: number): string {
    return this.ask(this.exports.created_address, creator.slice(2) + wordOf(BigInt(nonce))).address();
  }

  /** Those of every chain, in order. */
  accounts(): AccountState[] {
    const reply = this.ask(this.exports.accounts, "");
    return reply.list(() => readAccount(reply));
  }

  accountState(chain: number, address: string): AccountState {
    return readAccount(this.ask(this.exports.account_state, address.slice(2), chain));
  }

  /** A view is emptied when the memory grows. */
  private get memory(): Buffer {
    if (this.view.length === 0) this.view = Buffer.from(this.exports.memory.buffer);
    return this.view;
  }

  /** The reply must be read before the sandbox is used again. */
  private ask(answer: WasmFunction, request: string, first = 0, second = 0, third = 0, fourth = 0): ReplyReader {
    const room = this.enter(this.exports.reserve, request.length / 2);
    this.memory.write(request, room, request.length / 2, "hex");
    const start = this.enter(answer, first, second, third, fourth) + 4;
    const { memory } = this;
    return new ReplyReader(memory, start, start + memory.readUInt32LE(start - 4));
  }

  private enter(exported: WasmFunction, first = 0, second = 0, third = 0, fourth = 0): number {
    if (this.fault) throw this.fault;
    try {
      return exported(first, second, third, fourth) >>> 0;
    } catch (trap) {
      this.fault = new SuiteError(`the EVM stopped, for want of memory or by a fault of Squall's: ${messageOf(trap)}`);
      throw this.fault;
    }
  }
}
