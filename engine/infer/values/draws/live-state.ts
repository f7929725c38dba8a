// What one draw can see. Each draw has a new one, so that it depends on nothing but the state and its randomness.
import type { Random } from "fast-check";
import type { StoredEntry, WorldPort } from "../../../contract/index.js";
import { type AcceptedCall, oldestFirst } from "../../../core/chain/accepted-calls.js";
import type { Now } from "../../../core/chain/chain.js";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import { pick } from "../../../core/values/random.js";
import { type Cell, isWhole, type Row, rowsOfCall, StateIndex, storedRows } from "../../state/index.js";
import type { Token } from "../../tokens/index.js";
import { LIKENESS, likenessOf } from "../../words/likeness.js";
import type { DrawContext } from "../likely/context.js";

/** A snapshot may give a contract a million entries, and a draw reads only about so many of those. */
const ENTRIES_READ = 24;
/** Of a long run of calls, the oldest hold what was configured and the newest what is still open. */
const CALLS_READ = { oldest: 96, newest: 64 };

/** What all the draws of one `liveArguments` share. */
export interface LiveWorld {
  readonly port: WorldPort;
  readonly actors: readonly (Participant | string)[];
  /** By address. */
  readonly tokens: ReadonlyMap<string, Token>;
  readonly contracts: readonly (Participant | string)[];
  readonly hashes: readonly Uint8Array[];
  /** The actors, tokens and contracts, by address. */
  readonly named: ReadonlyMap<string, Participant | string>;
}

const rowsOfCalls = new WeakMap<AcceptedCall, readonly Row[]>();
const indexes = new WeakMap<readonly StoredEntry[], StateIndex>();

export class LiveState implements DrawContext {
  readonly now: Now;
  readonly actors: readonly (Participant | string)[];
  readonly tokens: readonly Participant[];
  readonly contracts: readonly (Participant | string)[];
  readonly constants: readonly bigint[];
  readonly texts: readonly string[];
  readonly drawnNumbers: bigint[] = [];
  readonly drawnAddresses: (Participant | string)[] = [];
  listLength: number | undefined;
  /** That of the contract that is called. */
  readonly address: string;
  private calls: readonly AcceptedCall[] | undefined;
  private readonly entries = new Map<string, readonly StoredEntry[]>();

  constructor(
    readonly world: LiveWorld,
    private readonly contract: Participant,
    readonly actor: Participant | string,
    literals: Pick<DrawContext, "constants" | "texts">,
  ) {
    this.now = world.port.now;
    this.address = addressOf(contract);
    this.actors = world.actors;
    this.tokens = [...world.tokens.values()].map((token) => token.contract);
    this.contracts = [contract, ...world.contracts.filter((it) => addressOf(it) !== this.address)];
    this.constants = literals.constants;
    this.texts = literals.texts;
  }

  readonly stored = (): StateIndex => this.indexOf(this.address);

  readonly strangers = (): string[] =>
    this.stored().addresses.filter((it) => it !== this.address && !this.world.named.has(it));

  readonly borrowers = (): (Participant | string)[] => {
    const { port } = this.world;
    const storesLender = (mock: string): boolean => this.indexOf(mock).addresses.includes(this.address);
    return this.contracts.filter((it) => port.mockAt?.(addressOf(it)) === "borrower" && storesLender(addressOf(it)));
  };

  readonly hashes = (): readonly Uint8Array[] =>
    this.world.hashes.length > 0 ? this.world.hashes : [this.world.port.codeHashOf(this.contract) ?? []].flat();

  /** In the token that the call has named, if it has named one so far. */
  readonly balance = (random: Random, whose: "actor" | "contract"): bigint | undefined => {
    if (this.tokens.length === 0) return undefined;
    const named = this.drawnAddresses.find(this.isToken);
    return this.balanceOf(whose === "actor" ? this.actor : this.contract, named ?? pick(this.tokens, random));
  };

  readonly cellsNamed = (name: string): Cell[] =>
    [...this.rowsOf(this.address), ...this.earlierCalls.flatMap(this.rowsOfCall)].flatMap(({ cells }) =>
      cells.filter((cell) => likenessOf(name, cell.name) >= LIKENESS.contains),
    );

  readonly isToken = (value: Participant | string): boolean => this.world.tokens.has(addressOf(value));

  readonly rowsOfCall = (accepted: AcceptedCall): readonly Row[] => {
    const rows = rowsOfCalls.get(accepted) ?? rowsOfCall(accepted, this.world.port.addresses.isAddress);
    rowsOfCalls.set(accepted, rows);
    return rows;
  };

  /** Those of set-up and of the case, the oldest first. Calls of other tokens are many, and say nothing of this contract. */
  get earlierCalls(): readonly AcceptedCall[] {
    if (this.calls) return this.calls;
    const all = oldestFirst(this.world.port.stage.lastAccepted).filter(
      ({ call }) => call.contract === this.address || !this.isToken(call.contract),
    );
    const surplus = Math.max(0, all.length - CALLS_READ.oldest - CALLS_READ.newest);
    return (this.calls = all.toSpliced(CALLS_READ.oldest, surplus));
  }

  rowsOf(address: string): readonly Row[] {
    return storedRows(address, this.entriesOf(address), this.world.port.addresses.isAddress);
  }

  balanceOf(holder: Participant | string, token: Participant | string): bigint | undefined {
    const balance = this.world.tokens.get(addressOf(token))?.read("balance", holder);
    return isWhole(balance) ? BigInt(balance) : undefined;
  }

  /** The actor or contract that has this address, so that a repro shows its name. */
  spelling(value: Participant | string): Participant | string {
    const address = addressOf(value);
    if (address === addressOf(this.actor)) return this.world.named.get(address) ?? this.actor;
    return this.world.named.get(address) ?? (address === this.address ? this.contract : address);
  }

  private indexOf(address: string): StateIndex {
    const entries = this.entriesOf(address);
    const index = indexes.get(entries) ?? new StateIndex(entries, this.world.port.addresses.isAddress);
    indexes.set(entries, index);
    return index;
  }

  private entriesOf(address: string): readonly StoredEntry[] {
    const known = this.entries.get(address);
    if (known) return known;
    const { port } = this.world;
    const contract = address === this.address ? this.contract : port.contractAt(address);
    const entries = contract ? port.entriesOf(contract, ENTRIES_READ) : [];
    this.entries.set(address, entries);
    return entries;
  }
}
