// What the sandbox tells of a transaction and of the state, before any name is put to it. Data is hex.
import { bytesOf } from "../hex.js";
import { ReplyReader } from "./reply-reader.js";

const STATUSES = ["success", "failure", "rejected"] as const;
const FRAME_KINDS = ["call", "staticcall", "delegatecall", "create", "selfdestruct"] as const;
const TESTS = ["equality", "order", "signed order"] as const;

export interface EvmReceipt {
  /** "rejected" is for a transaction that never began. Its output is then the name of the reason. */
  readonly status: (typeof STATUSES)[number];
  readonly changedState: boolean;
  readonly didWork: boolean;
  readonly gas: number;
  /** Without what the data costs and what is refunded, so that it depends only on the path that was taken. */
  readonly executionGas: number;
  readonly output: string;
  /** For `readExecution`. A read that succeeded has none. */
  readonly execution: string | undefined;
}

export interface CallFrame {
  readonly kind: (typeof FRAME_KINDS)[number];
  readonly from: string;
  /** The account whose storage it ran on. */
  readonly to: string;
  /** Which of the known codes ran. */
  readonly code: number | undefined;
  readonly value: bigint;
  readonly input: string;
  readonly output: string;
  /** "Revert", or revm's name for why it halted. It is undefined if it succeeded. */
  readonly failure: string | undefined;
  readonly calls: CallFrame[];
}

export interface RawLog {
  readonly address: string;
  readonly topics: readonly string[];
  readonly data: string;
}

export interface SlotWrite {
  readonly slot: string;
  readonly before: string;
  readonly after: string;
  /** For `readSlotPath`. */
  readonly path: string;
}

export interface AccountChange {
  readonly address: string;
  readonly before: { readonly balance: bigint; readonly codeHash: string };
  readonly after: AccountChange["before"];
  readonly slots: readonly SlotWrite[];
}

export interface Execution {
  /** How many slots of storage it read or wrote. */
  readonly slotsUsed: number;
  /** In the order in which they began, so the first is the root of the tree. */
  readonly frames: readonly CallFrame[];
  readonly logs: readonly RawLog[];
  readonly changes: readonly AccountChange[];
}

export interface AccountState {
  readonly chain: number;
  readonly address: string;
  readonly balance: bigint;
  readonly nonce: bigint;
  readonly codeHash: string;
  readonly code: number | undefined;
  readonly slots: readonly { readonly slot: string; readonly value: string; readonly path: string }[];
}

/** One hash on the way to a slot: the key that was hashed with the slot before, and how far past the hash it went. */
export interface HashStep {
  readonly key: string;
  readonly distance: bigint;
}

/** How a contract worked out the number of a slot. */
export interface SlotPath {
  readonly root: bigint;
  readonly steps: readonly HashStep[];
}

/** One function of one code that a traced transaction ran. */
export interface TracedEntry {
  readonly code: number | undefined;
  readonly selector: string;
  readonly blocks: readonly number[];
  /** Twice the place of each JUMPI that it met, and one more where that jumped. */
  readonly branches: readonly number[];
}

export interface RawComparison {
  /** An index into the trace's entries. */
  readonly entry: number;
  readonly place: number;
  readonly test: (typeof TESTS)[number];
  readonly left: bigint;
  readonly right: bigint;
}

export interface TransactionTrace {
  readonly entries: readonly TracedEntry[];
  readonly comparisons: () => RawComparison[];
}

export function readTrace(reply: ReplyReader): TransactionTrace {
  const entries = reply.list(() => ({
    code: reply.index(),
    selector: reply.hex(),
    blocks: reply.list(() => reply.u32()),
    branches: reply.list(() => reply.u32()),
  }));
  const rest = reply.rest();
  const comparisons = (): RawComparison[] => {
    const later = ReplyReader.resume(rest);
    return later.list(() => ({
      entry: later.u32(),
      place: later.u32(),
      test: TESTS[later.u8()] as RawComparison["test"],
      left: later.integer(),
      right: later.integer(),
    }));
  };
  return { entries, comparisons };
}

export function readReceipt(reply: ReplyReader): EvmReceipt {
  const status = STATUSES[reply.u8()] as EvmReceipt["status"];
  return {
    status,
    changedState: reply.u8() === 1,
    didWork: reply.u8() === 1,
    gas: reply.u32(),
    executionGas: reply.u32(),
    output: status === "rejected" ? reply.text() : reply.hex(),
    execution: reply.isAtEnd ? undefined : reply.rest(),
  };
}

function readFrames(reply: ReplyReader): CallFrame[] {
  const latestAtDepth: CallFrame[] = [];
  return reply.list(() => {
    const depth = reply.u32();
    const frame: CallFrame = {
      kind: FRAME_KINDS[reply.u8()] as CallFrame["kind"],
      from: reply.address(),
      to: reply.address(),
      code: reply.index(),
      value: reply.integer(),
      input: reply.hex(),
      output: reply.hex(),
      failure: reply.text() || undefined,
      calls: [],
    };
    if (depth > 0) latestAtDepth[depth - 1]?.calls.push(frame);
    latestAtDepth[depth] = frame;
    return frame;
  });
}

export function readExecution({ execution }: EvmReceipt): Execution {
  if (!execution) return { slotsUsed: 0, frames: [], logs: [], changes: [] };
  const reply = ReplyReader.resume(execution);
  return {
    slotsUsed: reply.u32(),
    frames: readFrames(reply),
    logs: reply.list(() => ({ address: reply.address(), topics: reply.list(() => reply.word()), data: reply.hex() })),
    changes: reply.list(() => ({
      address: reply.address(),
      before: { balance: reply.integer(), codeHash: reply.word() },
      after: { balance: reply.integer(), codeHash: reply.word() },
      slots: reply.list(() => ({ slot: reply.word(), before: reply.word(), after: reply.word(), path: reply.hex() })),
    })),
  };
}

export function readAccount(reply: ReplyReader): AccountState {
  return {
    chain: reply.u32(),
    address: reply.address(),
    balance: reply.integer(),
    nonce: reply.integer(),
    codeHash: reply.word(),
    code: reply.index(),
    slots: reply.list(() => ({ slot: reply.word(), value: reply.word(), path: reply.hex() })),
  };
}

export function readSlotPath(path: string): SlotPath {
  const reply = new ReplyReader(bytesOf(path));
  const root = reply.integer();
  const steps: HashStep[] = [];
  while (!reply.isAtEnd) steps.push({ key: reply.hex(), distance: BigInt(reply.u32()) });
  return { root, steps };
}
