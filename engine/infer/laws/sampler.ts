// Follows the steps of some cases, and keeps what each did to the contracts' numbers.
import { type Effects, EVERY_ENTRY, type StoredItem, type WorldPort } from "../../contract/index.js";
import { addressOf, isParticipant, type Participant } from "../../core/chain/participant.js";
import { NO_GAP } from "../../core/time/gap.js";
import { changesIn, isWhole, namedValuesIn, scalarSlots, type Slot } from "../state/index.js";
import { Token } from "../tokens/index.js";
import type { NumberChange } from "./judge.js";
import { keyOf, pathsOf } from "./paths.js";
import { type Measure, type Sample, SampledStep, type TokenArgument, type Values } from "./sample.js";

export interface SampledParties {
  readonly contracts: readonly Participant[];
  readonly tokens: readonly Participant[];
  readonly people: readonly string[];
  readonly admins: readonly string[];
}

const ENOUGH_LIKE_STEPS = 8;

type Changes = Map<string, NumberChange[]>;

const wholeOrNone = (value: unknown): bigint | undefined => (isWhole(value) ? BigInt(value) : undefined);

function addChange(changes: Changes, key: string, change: NumberChange): void {
  changes.set(key, [...(changes.get(key) ?? []), change]);
}

function valuesAfter(values: Values, changes: Changes): Values {
  const next = new Map(values);
  for (const [key, some] of changes) {
    const numbers = new Map(values.get(key));
    for (const { binding, after } of some) numbers.set(binding, after ?? 0n);
    next.set(key, numbers);
  }
  return next;
}

export class Sampler implements Sample {
  readonly measures = new Map<string, Measure>();
  readonly steps: SampledStep[] = [];
  readonly initial: Values;
  private readonly contracts: readonly string[];
  private readonly tokens: readonly Token[];
  private values: Values = new Map();
  private previousValues: Values = new Map();
  /** A contract and an address that it has stored, joined. */
  private readonly initiallyStored: ReadonlySet<string>;
  private stored = new Set<string>();
  private readonly timesSeen = new Map<string, number>();

  /** To be made once set-up is done. */
  constructor(
    private readonly port: WorldPort,
    private readonly parties: SampledParties,
  ) {
    this.contracts = parties.contracts.map(addressOf);
    this.tokens = parties.tokens.map((token) => new Token(port, token));
    const changes: Changes = new Map();
    for (const contract of parties.contracts) {
      const items = port.entriesOf(contract, EVERY_ENTRY).flatMap((entry) => entry.items);
      for (const slot of scalarSlots(items, port.addresses.isAddress))
        this.noteChange(changes, addressOf(contract), slot, undefined, slot.value);
      this.noteAddresses(addressOf(contract), items);
    }
    port.stage.quietProbe(undefined, NO_GAP, () => this.noteHoldings(changes, this.tokens));
    this.initial = valuesAfter(this.values, changes);
    this.initiallyStored = this.stored;
  }

  /** Whether set-up left this address in that contract's storage. */
  wasStored(contract: string, address: string): boolean {
    return this.initiallyStored.has(contract + address);
  }

  beginCase(): void {
    this.values = this.initial;
    this.stored = new Set(this.initiallyStored);
  }

  /** To be called on the state that the last call met. The code's calls are undone afterwards. */
  instead(code: () => void): void {
    const { values, stored } = this;
    this.values = this.previousValues;
    this.stored = new Set(stored);
    this.port.stage.quietProbe(undefined, NO_GAP, code);
    this.values = values;
    this.stored = stored;
  }

  /**
   * For a call that has just succeeded. It tells whether the sample has few steps that did the like.
   * @param isNew False if an earlier case took the same steps.
   */
  add(effects: Effects, isNew: boolean): boolean {
    const { contract, reached } = effects;
    const changes: Changes = new Map();
    const given = this.tokensGivenTo(effects);
    const known = given.filter(({ token }) => this.stored.has(contract + token));
    for (const write of effects.writes.filter((it) => this.contracts.includes(it.contract))) {
      for (const { slot, before, after } of changesIn(write, this.port.addresses.isAddress))
        this.noteChange(changes, write.contract, slot, before, after);
      this.noteAddresses(write.contract, write.after ?? []);
    }
    this.noteHoldings(
      changes,
      this.tokens.filter(({ address }) => reached.includes(address)),
    );
    this.previousValues = this.values;
    this.values = valuesAfter(this.values, changes);
    if (!isNew || !this.contracts.includes(contract)) return false;

    const isPaid = this.tokens.some(({ address: token }) => {
      const [{ before = 0n, after = 0n } = {}] = changes.get(keyOf({ holder: contract, token })) ?? [];
      return after > before;
    });
    const tokens = given.map((it): TokenArgument => {
      const isTraded = isPaid && changes.has(keyOf({ holder: contract, token: it.token }));
      const stored = known.includes(it) ? "before" : this.stored.has(contract + it.token) ? "now" : "never";
      return { parameter: it.parameter, stored, isTraded };
    });
    const isAdmins = effects.authorizers.some((signer) => this.parties.admins.includes(signer));
    const call = { contract, function: effects.function, isAdmins, tokens };
    this.steps.push(new SampledStep(call, this.port.now, changes, this.values));
    return this.countLikeSteps(effects.function, changes) < ENOUGH_LIKE_STEPS;
  }

  /** Of the ways in which this function has just moved an amount, how often the rarest has been seen. */
  private countLikeSteps(name: string, changes: Changes): number {
    const ways = [...changes].flatMap(([key, [{ before = 0n, after = 0n } = {}]]) => {
      const measure = this.measures.get(key);
      return measure?.isWide && measure.shape === key ? `${name} ${key} ${after > before}` : [];
    });
    for (const way of ways) this.timesSeen.set(way, (this.timesSeen.get(way) ?? 0) + 1);
    return Math.min(...ways.map((way) => this.timesSeen.get(way) ?? 0));
  }

  private tokensGivenTo({ args }: Effects): { readonly parameter: string; readonly token: string }[] {
    return namedValuesIn(args, "", this.port.addresses.isAddress).flatMap(({ name, value }) => {
      const token = this.tokens.find(({ address }) => address === (isParticipant(value) ? addressOf(value) : value));
      return token ? { parameter: name, token: token.address } : [];
    });
  }

  private noteAddresses(contract: string, items: readonly StoredItem[]): void {
    const { isAddress } = this.port.addresses;
    for (const { value, filedUnder } of scalarSlots(items, isAddress))
      for (const address of [value, ...filedUnder].filter(isAddress)) this.stored.add(contract + address);
  }

  private isToken(address: string): boolean {
    return this.tokens.some((token) => token.address === address);
  }

  /** A token's record of one holder is that holder's holding. */
  private maySpell(contract: string, part: unknown): boolean {
    if (!this.port.addresses.isAddress(part)) return true;
    return part !== contract && (this.isToken(part) || (this.contracts.includes(part) && !this.isToken(contract)));
  }

  private noteChange(changes: Changes, contract: string, slot: Slot, before: unknown, after: unknown): void {
    if (!isWhole(before) && !isWhole(after)) return;
    const paths = pathsOf(contract, slot, (part) => this.maySpell(contract, part));
    const isPersonal = slot.filedUnder.some((address) => this.parties.people.includes(address));
    const isWide = typeof (after ?? before) === "bigint";
    let shape: string | undefined;
    for (const { path, binding } of paths) {
      const key = keyOf(path);
      shape ??= key;
      if (isPersonal || !this.measures.has(key))
        this.measures.set(key, { quantity: path, contract, name: slot.name, isPersonal, isWide, shape });
      addChange(changes, key, { binding, before: wholeOrNone(before), after: wholeOrNone(after) });
    }
  }

  private noteHoldings(changes: Changes, tokens: readonly Token[]): void {
    for (const token of tokens) {
      for (const holder of this.contracts) {
        const quantity = { holder, token: token.address };
        const key = keyOf(quantity);
        const before = this.values.get(key)?.get("") ?? 0n;
        const after = token.balanceOf(holder);
        if (after === before) continue;
        if (!this.measures.has(key))
          this.measures.set(key, { quantity, contract: holder, name: "", isPersonal: false, isWide: true, shape: key });
        addChange(changes, key, { binding: "", before, after });
      }
    }
  }
}
