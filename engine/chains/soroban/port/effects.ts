// A Soroban call's effects. Each part is worked out when it is read.
import type { Effects, SignedCall, Transfer } from "../../../contract/effects.js";
import type { EntryWrite } from "../../../contract/storage.js";
import type { ContractEvent } from "../../../core/chain/call.js";
import type { CallError } from "../../../core/errors.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { isStrkey } from "../address.js";
import type { SorobanCall } from "../call.js";
import { withoutAliases } from "../spec/aliases.js";
import { isContractData, SorobanWrite } from "./storage.js";

const MOVING_EVENTS: readonly unknown[] = ["transfer", "mint", "burn", "clawback"];

/** SEP-41 has every token announce what it moves. In older tokens the admin comes first in `mint` and `clawback`. */
function transferIn(event: ContractEvent): Transfer | undefined {
  const { contract: token, topics } = event;
  const [name] = topics;
  if (!MOVING_EVENTS.includes(name)) return undefined;
  const { data } = event;
  const amount = data instanceof Map ? (data.get("amount") as unknown) : data;
  const parties = topics.filter(isStrkey);
  if (typeof amount !== "bigint" || parties.length === 0) return undefined;
  if (name === "transfer") return { token, from: parties[0], to: parties[1], amount };
  if (name === "mint") return { token, from: undefined, to: parties.at(-1), amount };
  return { token, from: name === "burn" ? parties[0] : parties.at(-1), to: undefined, amount };
}

export class SorobanEffects implements Effects {
  readonly contract: string;
  readonly function: string;
  readonly returned: unknown;
  readonly error: CallError | undefined;
  readonly missingSigner: string | undefined;
  readonly changedState: boolean;
  readonly #call: SorobanCall;
  #events: readonly ContractEvent[] | undefined;
  #writes: readonly EntryWrite[] | undefined;

  constructor(call: SorobanCall) {
    this.#call = call;
    this.contract = call.contract;
    this.function = call.function;
    this.returned = call.value;
    this.error = call.error;
    this.missingSigner = call.missingSigner;
    this.changedState = call.changedState;
  }

  get args(): Fields {
    return withoutAliases(this.#call.args, this.#call.inputs);
  }

  get progress(): number {
    return this.error ? (this.#call.resources?.instructions ?? 0) : 0;
  }

  get entriesUsed(): number {
    return this.#call.resources?.footprintEntries ?? 0;
  }

  get authorizers(): string[] {
    return [...new Set(this.#call.auth.map(({ signer }) => signer))];
  }

  get signedCalls(): SignedCall[] {
    return this.#call.auth.map(({ signer, invocation }) => ({ signer, ...invocation }));
  }

  get reached(): string[] {
    return this.error ? [] : this.#call.touched;
  }

  get created(): string[] {
    return this.#call.storage.flatMap(({ kind, owner, before }) => (kind === "instance" && !before && owner) || []);
  }

  get upgraded(): string[] {
    return this.events.filter(({ topics }) => topics[0] === "executable_update").map(({ contract }) => contract);
  }

  get events(): readonly ContractEvent[] {
    return (this.#events ??= this.#call.events);
  }

  get transfers(): Transfer[] {
    return this.events.flatMap((event) => transferIn(event) ?? []);
  }

  get writes(): readonly EntryWrite[] {
    return (this.#writes ??= this.#call.storage
      .filter((change) => change.valueChanged && isContractData(change))
      .map((change) => new SorobanWrite(change)));
  }
}
