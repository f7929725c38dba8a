import type { Authorization, ChainCall, ContractEvent, Frame } from "../../../core/chain/call.js";
import type { Now, Scope } from "../../../core/chain/chain.js";
import type { CallError } from "../../../core/errors.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { spellFields } from "../../../core/values/spell.js";
import { integerToJson } from "../../../core/values/to-json.js";
import type { CallReport, SourceLocation } from "../../../protocol/report.js";
import { bytesOf } from "../hex.js";
import type { EvmTransaction } from "../sandbox/evm-sandbox.js";
import { type Execution, readExecution, type EvmReceipt } from "../sandbox/replies.js";
import { storageChangesOf } from "../storage/stored-values.js";
import type { CallTarget } from "./call-target.js";
import { callError, type CallSurroundings, CallTree } from "./call-tree.js";
import type { EvmTypes, StorageChange } from "./call-types.js";
import { reasonOfHalt, shortened } from "./revert-reason.js";

/** A transaction, and all that was so when it was sent. */
export interface CompletedTransaction {
  readonly target: CallTarget;
  readonly args: Fields;
  readonly transaction: EvmTransaction;
  readonly receipt: EvmReceipt;
  readonly now: Now;
  readonly scope: Scope;
  readonly isTraced: boolean;
  readonly location: SourceLocation | undefined;
  /** For a deployment of anything but a library: the contract, and its encoded arguments. A mock has no file. */
  readonly creation?: { readonly file?: string; readonly name: string; readonly args: string };
}

/** All but its result is decoded only if it is asked for, which it seldom is. */
export class EvmCall implements ChainCall<EvmTypes> {
  readonly value: unknown;
  readonly error: CallError | undefined;
  rolledBack = false;
  readonly #sent: CompletedTransaction;
  readonly #world: CallSurroundings;
  #execution: Execution | undefined;

  constructor(sent: CompletedTransaction, world: CallSurroundings) {
    this.#sent = sent;
    this.#world = world;
    const { target, receipt } = sent;
    if (receipt.status === "rejected") {
      this.error = callError(target.name, this.function, reasonOfHalt(receipt.output, world.rules));
    } else if (receipt.status === "failure") {
      this.error = this.#tree.explain(receipt.gas);
    } else if (target.function) {
      const results = target.function.outputs.decode(receipt.output);
      if (results) this.value = target.function.resultOf(results);
      else this.error = this.#badReturn();
    } else if (receipt.output !== "") {
      this.value = bytesOf(receipt.output);
    }
    if (this.error) world.codeBook.noteError(this.error.name);
  }

  get operation(): "invoke" {
    return "invoke";
  }

  get contract(): string {
    return this.#sent.target.address;
  }

  get contractName(): string {
    return this.#sent.target.name;
  }

  get function(): string {
    const { target, transaction } = this.#sent;
    return target.function?.name ?? (transaction.data === "" ? "receive" : "fallback");
  }

  get args(): Fields {
    return this.#sent.args;
  }

  get sent(): CompletedTransaction {
    return this.#sent;
  }

  get codeHash(): undefined {
    return undefined;
  }

  get now(): Now {
    return this.#sent.now;
  }

  get probes(): Scope["probes"] {
    return this.#sent.scope.probes;
  }

  get location(): SourceLocation | undefined {
    return this.#sent.location;
  }

  get changedState(): boolean {
    return !this.error && this.#sent.receipt.changedState;
  }

  get didWork(): boolean {
    return !this.error && this.#sent.receipt.didWork;
  }

  get resources(): EvmTypes["resources"] | undefined {
    const { transaction, receipt } = this.#sent;
    return transaction.commit ? { gas: receipt.gas } : undefined;
  }

  get request(): Buffer {
    return bytesOf(this.#sent.transaction.data);
  }

  get execution(): Execution {
    return (this.#execution ??= readExecution(this.#sent.receipt));
  }

  get touched(): string[] {
    return [...new Set(this.execution.frames.map(({ to }) => to))];
  }

  /** A transaction has one signer, its sender. */
  get auth(): Authorization[] {
    if (this.error || !this.#sent.transaction.commit) return [];
    const invocation = { contract: this.contract, function: this.function, args: Object.values(this.args), calls: [] };
    return [{ signer: this.#sent.transaction.from, invocation }];
  }

  get events(): ContractEvent[] {
    return this.error ? [] : this.#tree.events();
  }

  get storage(): StorageChange[] {
    return this.error ? [] : storageChangesOf(this.execution, this.#sent.target.chain.index, this.#world.codeBook);
  }

  get tree(): Frame[] {
    return this.#sent.isTraced ? this.#tree.named() : [];
  }

  reportBytes(): Pick<CallReport, "text" | "evm"> {
    const { target, transaction, receipt, creation } = this.#sent;
    const { from, value, data, mode, nonce } = transaction;
    return {
      text: `${target.name}.${this.function}${value > 0n ? `{value: ${value}n}` : ""}(${spellFields(this.args)})`,
      evm: {
        chain_id: target.chain.chainId,
        from,
        value: integerToJson(value),
        data: mode === "deploy" ? undefined : `0x${data}`,
        result: this.error ? undefined : `0x${receipt.output}`,
        creation: creation && { ...creation, nonce, args: `0x${creation.args}` },
      },
    };
  }

  get #tree(): CallTree {
    return new CallTree(this.#sent.target, this.execution, this.#world);
  }

  /** The ABI is not that of the code, so what the suite goes on to check would mean nothing. */
  #badReturn(): CallError {
    const { target, receipt } = this.#sent;
    const types = target.function?.outputs.fields.map(({ type }) => type.text).join(", ");
    const returned = receipt.output === "" ? "nothing" : shortened(`0x${receipt.output}`);
    const text = `returned ${returned}, and its ABI says that it returns (${types})`;
    return callError(target.name, this.function, { kind: "panic", name: "BadReturn", text });
  }
}
