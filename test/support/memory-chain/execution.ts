// Runs one call, and those that it makes, on a copy of the storage.
import type { StoredItem } from "../../../engine/contract/index.js";
import { type ContractEvent, type Now, Refusal, type RefusalKind, spell } from "../../../engine/core/index.js";
import { deepCopy, type Fields } from "../../../engine/core/values/plain-data.js";
import type { Environment, Key, MemoryContract, MemoryFunction } from "./contract.js";

/** The chain's limits: on the entries that one call uses, and on the length of a stored list. */
const MOST_ENTRIES = 200;
const LONGEST_LIST = 40;

export interface Deployed {
  readonly name: string;
  readonly code: MemoryContract;
}

/** By the entry's id. It is never changed once a call has ended, so a checkpoint is a reference to it. */
export type Storage = ReadonlyMap<string, { readonly contract: string; readonly item: StoredItem }>;

export class Execution {
  readonly storage;
  readonly events: ContractEvent[] = [];
  readonly reached = new Set<string>();
  readonly entriesUsed = new Set<string>();
  readonly entriesWritten = new Set<string>();
  /** Each read, write and check is one. */
  steps = 0;

  constructor(
    private readonly contracts: ReadonlyMap<string, Deployed>,
    storage: Storage,
    private readonly now: Now,
  ) {
    this.storage = new Map(storage);
  }

  /** It throws a Refusal. */
  run(sender: string, self: string, name: string, called: MemoryFunction | undefined, args: Fields): unknown {
    const contract = this.contracts.get(self)?.name ?? self;
    const refusal = (kind: RefusalKind, error: string): Refusal => {
      const message = `${contract}.${name} refused with ${error}`;
      return new Refusal({ kind, contract, function: name, code: undefined, name: error, message });
    };
    const use = (key: Key): string => {
      const id = `${self} ${spell(key)}`;
      this.steps++;
      if (this.entriesUsed.add(id).size > MOST_ENTRIES) throw refusal("over_limit", "TooManyEntries");
      return id;
    };
    const environment: Environment = {
      self,
      sender,
      now: this.now,
      get: (key) => deepCopy(this.storage.get(use(key))?.item[1]),
      set: (key, value) => {
        const id = use(key);
        if (Array.isArray(value) && value.length > LONGEST_LIST) throw refusal("over_limit", "EntryTooLarge");
        this.entriesWritten.add(id);
        if (value === undefined) this.storage.delete(id);
        else this.storage.set(id, { contract: self, item: [key, deepCopy(value)] });
      },
      emit: (event, fields) => this.events.push({ contract: self, name: event, fields, topics: [event], data: fields }),
      call: (other, inner, innerArgs = {}) =>
        this.run(self, other, inner, this.contracts.get(other)?.code.functions[inner], innerArgs as Fields),
      require: (condition, error) => {
        this.steps++;
        if (!condition) throw refusal("contract_error", error);
      },
    };
    if (!called) throw refusal("contract_error", "NoSuchFunction");
    this.reached.add(self);
    try {
      return called.run(environment, args);
    } catch (thrown) {
      throw thrown instanceof Refusal ? thrown : refusal("panic", String(thrown));
    }
  }
}
