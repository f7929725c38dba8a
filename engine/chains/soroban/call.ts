import type { Authorization, ContractEvent, Explanation, Frame } from "../../core/chain/call.js";
import type { ChainCall, Resources, StorageChange } from "./call-types.js";
import type { Now, Scope } from "../../core/chain/chain.js";
import { noteFailedCall } from "../../core/chain/failed-calls.js";
import type { CallError } from "../../core/errors.js";
import type { Fields } from "../../core/values/plain-data.js";
import type { CallReport, SourceLocation } from "../../protocol/report.js";
import type { Directory } from "./directory.js";
import type { SorobanExplainer } from "./explain/explainer.js";
import type { NativeSandbox } from "./sandbox/addon.js";
import {
  type Details,
  type Executables,
  type HostFailure,
  type RawFrame,
  readDetails,
  readExecutables,
  readFailure,
  SUCCESS,
} from "./sandbox/response.js";
import { copyOffTape, type SandboxExchange } from "./sandbox/tape.js";
import { XdrReader } from "./sandbox/xdr.js";
import type { ContractSpec } from "./spec/contract-spec.js";
import { decodeBytes, decodeValue, type HostError, hostErrorName } from "./spec/decode.js";
import type { FunctionEntry } from "./spec/entries.js";
import { argumentsOf, decodeEvent, nameValues } from "./spec/events.js";

/** A function of one contract. */
export interface Callee {
  readonly name: string;
  readonly address: string;
  readonly spec: ContractSpec;
  readonly entry: FunctionEntry;
}

interface CallContext {
  readonly now: Now;
  readonly scope: Scope | undefined;
  readonly directory: Directory;
  readonly sandbox: NativeSandbox;
  readonly explainer: SorobanExplainer;
}

const VALUE_OFFSET = 8;

/** A call and its response. All but the result is decoded only if it is asked for, which it seldom is. */
export class SorobanCall implements ChainCall {
  readonly value: unknown;
  readonly error: CallError | undefined;
  /** Whose signature it was refused for want of. */
  readonly missingSigner: string | undefined;
  readonly changedState: boolean = false;
  readonly now: Now;
  readonly probes: Scope["probes"];
  rolledBack = false;
  twin: SorobanCall | undefined;
  readonly #target: Callee;
  #exchange: SandboxExchange;
  readonly #chain: CallContext;
  #resultEnd: number;
  /** The address of the contract in which its failure began. */
  readonly #origin: string | undefined;
  /** Stands for the state in which it failed, if it may have to be explained. */
  readonly #failedIn: number | undefined;
  #decoded: { readonly executables: Executables; readonly details: Details | undefined } | undefined;
  #resources: Resources | undefined;

  constructor(
    target: Callee,
    readonly args: Fields,
    exchange: SandboxExchange,
    readonly location: SourceLocation | undefined,
    chain: CallContext,
  ) {
    this.#target = target;
    this.#exchange = exchange;
    this.#chain = chain;
    this.now = chain.now;
    this.probes = chain.scope?.probes;
    const input = new XdrReader(exchange.buffer, exchange.responseStart);
    const status = input.u32();
    const failure = status === SUCCESS ? undefined : readFailure(status, input);
    if (!failure) {
      this.changedState = input.bool();
      this.value = decodeValue(input, target.entry.outputs[0], target.spec);
    }
    this.#resultEnd = input.offset;
    this.missingSigner = failure?.missingSigner;
    this.error = failure && this.#errorOf(failure);
    this.#origin = failure?.origin?.contract;
    if (failure && (chain.explainer.isInUse || (failure.kind === "panic" && chain.scope?.calls))) {
      this.#failedIn = chain.sandbox.rememberState();
      noteFailedCall(this);
    }
  }

  get operation(): "invoke" {
    return "invoke";
  }

  get contract(): string {
    return this.#target.address;
  }

  get contractName(): string {
    return this.#target.name;
  }

  get codeHash(): string | undefined {
    return this.#chain.directory.hashOf(this.#target.spec);
  }

  get function(): string {
    return this.#target.entry.name;
  }

  get inputs(): FunctionEntry["inputs"] {
    return this.#target.entry.inputs;
  }

  get request(): Buffer {
    const { buffer, functionStart, functionEnd } = this.#exchange;
    return buffer.subarray(functionStart, functionEnd);
  }

  reportBytes(): Pick<CallReport, "xdr"> {
    const { buffer, responseStart, terms } = this.#exchange;
    const entries = typeof terms.auth === "object" ? terms.auth.entries : undefined;
    return {
      xdr: {
        request: this.request.toString("base64"),
        result: this.error ? undefined : buffer.toString("base64", responseStart + VALUE_OFFSET, this.#resultEnd),
        auth: entries?.map((entry) => Buffer.from(entry).toString("base64")),
      },
    };
  }

  get didWork(): boolean {
    return this.changedState || (this.#rest.details?.resources.writeEntries ?? 0) > 0;
  }

  /** A refused call has only the instructions and memory that it had used. */
  get resources(): Resources | undefined {
    const { details } = this.#rest;
    if (!details || this.error) return details?.resources;
    return (this.#resources ??= { ...details.resources, ...this.#chain.sandbox.meter(this.#sent, details.serial) });
  }

  /** As the fast path counts them, which takes no second run. */
  get instructions(): number {
    return this.#rest.details?.resources.instructions ?? 0;
  }

  get touched(): string[] {
    return [...this.#rest.executables.keys()];
  }

  get auth(): readonly Authorization[] {
    return this.#rest.details?.auth ?? [];
  }

  get storage(): readonly StorageChange[] {
    return this.#rest.details?.storage ?? [];
  }

  get events(): ContractEvent[] {
    return this.#rest.details?.events.map((event) => decodeEvent(event, this.#specOf(event.contract))) ?? [];
  }

  get tree(): Frame[] {
    return this.#rest.details?.tree.map((frame) => this.#nameFrame(frame)) ?? [];
  }

  trapSite(): string | undefined {
    const serial = this.#failedIn;
    return serial === undefined
      ? undefined
      : this.#chain.explainer.trapSite({ request: this.#sent, serial, error: this.error });
  }

  explain(): Explanation {
    const { tree, error, contract } = this;
    const { executables, details } = this.#rest;
    const serial = error ? this.#failedIn : details?.serial;
    if (serial === undefined) return { tree };
    const call = { request: this.#sent, serial, error, contract, origin: this.#origin, executables };
    return this.#chain.explainer.explain(call, tree);
  }

  keep(): void {
    const copy = copyOffTape(this.#exchange);
    this.#resultEnd += copy.requestStart - this.#exchange.requestStart;
    this.#exchange = copy;
    // What has been decoded has views of the tape.
    this.#decoded = undefined;
    if (this.#failedIn !== undefined) this.#chain.sandbox.keepState(this.#failedIn);
  }

  hold(): void {
    const serial = this.#exchange.terms.commit && !this.error ? this.#rest.details?.serial : undefined;
    if (serial !== undefined) this.#chain.sandbox.holdState(serial);
    this.twin?.hold();
  }

  /** The whole request, with its terms and any answers of mocks. */
  get #sent(): Buffer {
    const { buffer, requestStart, responseStart } = this.#exchange;
    return buffer.subarray(requestStart, responseStart);
  }

  get #rest(): { readonly executables: Executables; readonly details: Details | undefined } {
    const { buffer, responseEnd } = this.#exchange;
    const input = new XdrReader(buffer, this.#resultEnd);
    return (this.#decoded ??= {
      executables: input.offset < responseEnd ? readExecutables(input) : new Map(),
      details: this.#exchange.terms.commit ? readDetails(input) : undefined,
    });
  }

  #specOf(contract: string): ContractSpec | undefined {
    // A contract whose constructor failed has left no trace of its code.
    const fallback = contract === this.#target.address ? this.#target.spec : undefined;
    return this.#chain.directory.codeOf(this.#rest.executables.get(contract))?.spec ?? fallback;
  }

  #errorName(error: HostError, contract: string, functionName: string): string {
    const own = error.type === "Contract" ? this.#specOf(contract)?.errorName(error.code, functionName) : undefined;
    return own ?? hostErrorName(error);
  }

  #errorOf({ kind, error, origin, message: detail, missingSigner }: HostFailure): CallError {
    const { names } = this.#chain.directory;
    // The fault is the snapshot's, and must pass neither for a finding nor for a refusal.
    if (kind === "panic")
      for (const [contract, hash] of this.#rest.executables) this.#chain.directory.requireCode(contract, hash);
    const { contract: address, function: functionName } = origin ?? {
      contract: this.contract,
      function: this.function,
    };
    const label = this.#chain.directory.codeOf(this.#rest.executables.get(address))?.label;
    const contract = address === this.contract ? this.contractName : (names.get(address) ?? label ?? address);
    const name = this.#errorName(error, address, functionName);
    const isAbsent =
      this.#chain.directory.loaded.size > 0 &&
      this.#rest.executables.has(address) &&
      !this.#rest.executables.get(address);
    const signer = missingSigner && (names.get(missingSigner) ?? missingSigner);
    const code = error.type === "Contract" && kind !== "panic" ? error.code : undefined;
    const refused = `refused with ${name.startsWith("#") ? `error ${name}` : `${name} (#${error.code})`}`;
    const unauthorized = code === undefined ? `was not authorised${detail && `: ${detail}`}` : refused;
    const what = {
      contract_error: refused,
      unauthorized: signer ? `needs the signature of ${signer}` : unauthorized,
      panic: isAbsent
        ? "was called, and the ledger has no such contract"
        : `trapped with ${name}${detail && `: ${detail.replace(/^VM call trapped: /, "")}`}`,
      over_limit: `went over a limit: ${detail}`,
    }[kind];
    return Object.freeze({
      kind,
      contract,
      function: functionName,
      code,
      name,
      message: `${contract}.${functionName} ${what}`,
    });
  }

  #nameFrame(frame: RawFrame): Frame {
    const spec = this.#specOf(frame.contract);
    const entry = spec?.functions.get(frame.function);
    const values = argumentsOf(frame.args, entry);
    const { failure, returned } = frame;
    const failed = failure
      ? `${this.#errorName(failure.error, frame.contract, frame.function)}: ${failure.message}`
      : "failed";
    return {
      contract: frame.contract,
      function: frame.function,
      args: (spec && entry && nameValues(entry.inputs, values, spec)) ?? { args: decodeBytes(frame.args) },
      value: returned && decodeBytes(returned, entry?.outputs[0], spec),
      error: returned ? undefined : failed,
      logs: frame.logs,
      logsBefore: frame.logsBefore,
      calls: frame.calls.map((child) => this.#nameFrame(child)),
    };
  }
}
