// What a transaction did, in the port's terms.
import type { Effects, EntryWrite, StandInCall, StoredItem, Transfer } from "../../../contract/index.js";
import type { ContractEvent } from "../../../core/chain/call.js";
import type { CallError } from "../../../core/errors.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { AbiEvent } from "../abi/contract-abi.js";
import { ZERO_ADDRESS } from "../address.js";
import type { EvmCall } from "../calls/evm-call.js";
import { methodsOf } from "../client.js";
import type { EvmChain } from "../evm-chain.js";
import { WORD_DIGITS } from "../hex.js";
import type { Execution } from "../sandbox/replies.js";
import { standInCallsIn } from "../install/stand-in.js";
import type { SlotVariable } from "../storage/slot-names.js";
import { isZeroIn, keyFrom, variableWritesOf } from "../storage/stored-values.js";

/** ERC-721's has the same signature, and indexes its third field. */
const ERC20_TRANSFER = new AbiEvent({
  type: "event",
  name: "Transfer",
  inputs: [
    { name: "from", type: "address", indexed: true },
    { name: "to", type: "address", indexed: true },
    { name: "amount", type: "uint256" },
  ],
});
/** Where an ERC-1967 proxy keeps the address of its code. */
const IMPLEMENTATION_SLOT = "360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc";
const NO_IMPLEMENTATION = "0".repeat(WORD_DIGITS);
const NOTHING: Execution = { slotsUsed: 0, frames: [], logs: [], changes: [] };

/** The port has a struct's field in the value, as a record, and not in the key. */
export function storedItemOf({ key, fields }: SlotVariable, value: unknown): StoredItem {
  const names = key.slice(key.length - fields);
  return [
    keyFrom(key.slice(0, key.length - fields)),
    names.reduceRight((inner, name) => new Map([[name, inner]]), value),
  ];
}

export class EvmEffects implements Effects {
  readonly contract: string;
  readonly args: Fields;
  readonly attached: bigint;
  readonly returned: unknown;
  readonly error: CallError | undefined;
  readonly changedState: boolean;
  readonly progress: number;
  readonly authorizers: readonly string[];

  constructor(
    private readonly call: EvmCall,
    private readonly chain: EvmChain,
  ) {
    const { transaction, receipt } = call.sent;
    this.contract = call.contract;
    this.args = call.args;
    this.attached = transaction.value;
    this.returned = call.value;
    this.error = call.error;
    this.changedState = call.changedState;
    this.progress = call.error ? receipt.executionGas : 0;
    this.authorizers = call.auth.map(({ signer }) => signer);
  }

  /** As the contract's interface names it, which for an overload is by its signature. */
  get function(): string {
    const { abi, function: called } = this.call.sent.target;
    const [method] = (abi && [...methodsOf(abi)].find(([, each]) => each === called)) ?? [];
    return method ?? this.call.function;
  }

  get entriesUsed(): number {
    return this.call.execution.slotsUsed;
  }

  get reached(): string[] {
    return this.error ? [] : this.call.touched;
  }

  get created(): string[] {
    return this.kept.changes.filter(({ before, after }) => before.codeHash !== after.codeHash).map((it) => it.address);
  }

  get upgraded(): string[] {
    return this.kept.changes
      .filter(({ slots }) => slots.some((it) => it.slot === IMPLEMENTATION_SLOT && it.before !== NO_IMPLEMENTATION))
      .map(({ address }) => address);
  }

  get events(): ContractEvent[] {
    return this.call.events;
  }

  /** Those of ERC-20 tokens. */
  get transfers(): Transfer[] {
    const party = (address: unknown): string | undefined =>
      address === ZERO_ADDRESS ? undefined : (address as string);
    return this.kept.logs.flatMap(({ address: token, topics, data }) => {
      const fields = ERC20_TRANSFER.decode(topics, data);
      return fields ? { token, from: party(fields.from), to: party(fields.to), amount: fields.amount as bigint } : [];
    });
  }

  /** Only balances show it, so all that anyone gained is taken to be from whoever lost most. */
  get coinTransfers(): Transfer[] {
    const gains = this.kept.changes.map(({ address, before, after }) => ({
      address,
      gain: after.balance - before.balance,
    }));
    const [payer] = gains.toSorted((left, right) => Number(left.gain - right.gain));
    return gains
      .filter(({ gain }) => gain > 0n)
      .map(({ address, gain }) => ({ token: ZERO_ADDRESS, from: payer?.address, to: address, amount: gain }));
  }

  get standInCalls(): StandInCall[] {
    return standInCallsIn(this.kept.frames, this.chain);
  }

  /** The EVM has no absent value, so zero stands for one. */
  get writes(): EntryWrite[] {
    const { changes, frames } = this.kept;
    const { codeBook } = this.chain;
    const writes = changes.flatMap((it) => variableWritesOf(it, frames, this.call.sent.target.chain.index, codeBook));
    return writes.map(({ id, owner, variable, before, after }) => {
      const side = (word: string): StoredItem[] | undefined =>
        isZeroIn(word, variable) ? undefined : [storedItemOf(variable, variable.read(word))];
      const lifetime = { isTemporary: false, lastLedger: undefined };
      return { contract: owner, id, isBundle: false, before: side(before), after: side(after), ...lifetime };
    });
  }

  private get kept(): Execution {
    return this.error ? NOTHING : this.call.execution;
  }
}
