// Follows the steps of some cases, and keeps what each did to the contracts' numbers.
import type { Effects, StoredItem, WorldPort } from "../../contract/index.js";
import { addressOf, isParticipant, type Participant } from "../../core/chain/participant.js";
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
  /** A contract and an address that it has stored, joined. */
  private readonly initiallyStored: ReadonlySet<string>;
  private stored = new Set<string>();

  /** To be made once set-up is done. */
  constructor(
    private readonly port: WorldPort,
    private readonly parties: SampledParties,
  ) {
    this.contracts = parties.contracts.map(addressOf);
    this.tokens = parties.tokens.map((token) => new Token(port, token));
    const changes: Changes = new Map();
    for (const contract of parties.contracts) {
      const items = port.entriesOf(contract, Infinity).flatMap((entry) => entry.items);
      for (const slot of scalarSlots(items, port.addresses.isAddress))
        this.noteChange(changes, addressOf(contract), slot, undefined, slot.value);
      this.noteAddresses(addressOf(contract), items);
    }
    port.stage.quietProbe(undefined, { ledgers: 0, seconds: 0 }, () => this.noteHoldings(changes, this.tokens));
    this.initial = valuesAfter(this.values, changes);
    this.initiallyStored = this.stored;
  }

  beginCase(): void {
    this.values = this.initial;
    this.stored = new Set(this.initiallyStored);
  }

  /** For a call that has just succeeded. @param isNew False if an earlier case took the same steps. */
  add(effects: Effects, isNew: boolean): void {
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
    this.values = valuesAfter(this.values, changes);
    if (!isNew || !this.contracts.includes(contract)) return;

    const tokens = given.map((it): TokenArgument => {
      const isTraded = changes.has(keyOf({ holder: contract, token: it.token }));
      const stored = known.includes(it) ? "before" : this.stored.has(contract + it.token) ? "now" : "never";
      return { parameter: it.parameter, stored, isTraded };
    });
    const isAdmins = effects.authorizers.some((signer) => this.parties.admins.includes(signer));
    const call = { contract, function: effects.function, isAdmins, tokens };
    this.steps.push(new SampledStep(call, this.port.now, changes, this.values));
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

  private readonly maySpell = (part: unknown): boolean =>
    !this.port.addresses.isAddress(part) ||
    this.contracts.includes(part) ||
    this.tokens.some(({ address }) => address === part);

  private noteChange(changes: Changes, contract: string, slot: Slot, before: unknown, after: unknown): void {
    if (!isWhole(before) && !isWhole(after)) return;
    const paths = pathsOf(contract, slot, this.maySpell);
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
