// The compiled contracts that set-up has read. Calls, errors and events are named by them.
import type { ContractEvent } from "../../core/chain/call.js";
import { type AbiFunction, ContractAbi } from "./abi/contract-abi.js";
import type { CompiledContract } from "./artifacts/artifact.js";
import { bytesOf, SELECTOR_DIGITS } from "./hex.js";
import type { EvmSandbox } from "./sandbox/evm-sandbox.js";
import type { CallFrame, RawLog } from "./sandbox/replies.js";

/** A text that holds an address or an amount is new nearly every time. */
const MOST_ERRORS_SEEN = 10_000;

/** Only set-up adds contracts to it. If a step could, what a case reports would depend on the cases before it on its worker. */
export class CodeBook {
  /** In the order in which the sandbox knows their code. */
  readonly all: ContractAbi[] = [];
  /** The names of the refusals so far, of which a contract may build some as it runs. Only the type check reads them. */
  readonly errorsSeen = new Set<string>();
  private readonly byContent = new Map<string, ContractAbi>();
  private readonly byLabel = new Map<string, ContractAbi>();
  private readonly bindings = new Map<string, ContractAbi>();

  constructor(private readonly sandbox: EvmSandbox) {}

  add(compiled: CompiledContract): ContractAbi {
    const content = JSON.stringify([compiled.name, compiled.deployedCode, compiled.abi]);
    const known = this.byContent.get(content);
    if (known) return known;
    let label = compiled.name;
    for (let count = 2; this.byLabel.has(label); count++) label = `${compiled.name}_${count}`;
    const abi = new ContractAbi(label, compiled);
    this.all.push(abi);
    this.byContent.set(content, abi);
    this.byLabel.set(label, abi);
    this.sandbox.addKnownCode(compiled.deployedCode.slice(2));
    return abi;
  }

  /** Notes that the suite calls an address by this ABI. For a proxy, that is not the ABI of its own code. */
  bind(address: string, abi: ContractAbi): void {
    this.bindings.set(address, abi);
  }

  noteError(name: string): void {
    if (this.errorsSeen.size < MOST_ERRORS_SEEN) this.errorsSeen.add(name);
  }

  boundTo(address: string): ContractAbi | undefined {
    return this.bindings.get(address);
  }

  /** @param code The number by which the sandbox names it. */
  known(code: number | undefined): ContractAbi | undefined {
    return code === undefined ? undefined : this.all[code];
  }

  /** The known codes that ran on an account's storage, in the order in which they began. */
  ranAt(address: string, frames: readonly CallFrame[]): ContractAbi[] {
    return [...new Set(frames.flatMap(({ to, code }) => (to === address && this.known(code)) || []))];
  }

  labelled(label: string): ContractAbi | undefined {
    return this.byLabel.get(label);
  }

  /** The function or error whose selector the data begins with. The likeliest contracts are asked first. */
  find(
    kind: "functions" | "errors",
    data: string,
    likeliest: readonly (ContractAbi | undefined)[],
  ): AbiFunction | undefined {
    const selector = data.slice(0, SELECTOR_DIGITS);
    for (const contracts of [likeliest, this.all]) {
      for (const abi of contracts) {
        const found = abi?.[kind].find((member) => member.selector === selector);
        if (found) return found;
      }
    }
    return undefined;
  }

  /** One that no contract declares is named by its first topic. */
  decodeEvent({ address, topics, data }: RawLog, emitters: readonly (ContractAbi | undefined)[]): ContractEvent {
    const raw = { contract: address, topics: topics.map(bytesOf), data: bytesOf(data) };
    for (const contracts of [emitters, this.all]) {
      for (const event of contracts.flatMap((abi) => abi?.events ?? [])) {
        const fields = event.topic !== undefined && event.decode(topics, data);
        if (fields) return { ...raw, name: event.name, fields };
      }
    }
    // Nothing in a log says which anonymous event it is, so only the emitter's own are tried.
    for (const event of emitters.flatMap((abi) => abi?.events ?? [])) {
      const fields = event.decode(topics, data);
      if (fields) return { ...raw, name: event.name, fields };
    }
    return { ...raw, name: topics[0] === undefined ? "" : `0x${topics[0]}`, fields: {} };
  }
}
