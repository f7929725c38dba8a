// Decides whose each address that set-up asks for is: a token's, an actor's, a given contract's, or a stand-in's.
import type { NamedCode } from "../../../contract/scratch-ledger.js";
import { namesIn, type SetupPlan, type StandInAnswers } from "../../../contract/set-up-plan.js";
import { ADMIN_NAME, TOKEN_NAMES } from "../../../contract/usual-names.js";
import { meaningOf } from "../../words/meaning.js";
import { says } from "../../words/says.js";
import { USERS } from "../defaults.js";
import { keywordsOf, namesakeOf } from "../likeness.js";
import type { CodeBook } from "./code-book.js";

/** More would leave too few steps to the users. */
const MOST_ADMINS = 3;

/** @param index Its place, if it is in a list. */
function keyOf(parameter: string, index: number | undefined): string {
  const ownNumber = /_(\d+)$/.exec(parameter)?.slice(1) ?? [];
  const all = keywordsOf(parameter);
  // `reward_token` is probably what another contract calls `reward`, but `pool_token` is not the pool.
  const bare = all.filter((word) => !says(word, "token")).join("_");
  const isOwnThing = bare.length > 1 && meaningOf(bare, "address") === undefined && !says(bare, "fee");
  const words = [...(isOwnThing ? [bare] : all), ...ownNumber].join("_") || "address";
  return index ? `${words}_${index + 1}` : words;
}

/** What the parameters that have the same words are all given. */
interface Entry {
  name: string | undefined;
  isToken: boolean;
  /** Whether a call has shown what it must be, so that it is no guess. */
  isShown: boolean;
  readonly askers: Set<NamedCode>;
  /** Its place, if it is in a list. */
  readonly index: number | undefined;
}

/** A token that can be minted and does nothing else, unlike a pool that is its own share. */
export const isPlainToken = ({ isToken, interface: { functions } }: NamedCode): boolean =>
  isToken && functions.some(({ name }) => says(name, "token's mint")) && !functions.some((it) => it.callsOthers);

export class AddressBook {
  /** Until it is known what an address is for, it is that of a stand-in with no functions. */
  readonly standIns = new Map<string, StandInAnswers>();
  readonly admins: string[];
  private readonly entries = new Map<string, Entry>();
  /** What each stand-in that is gone has become. */
  private readonly successors = new Map<string, string>();
  /** By contract and key: a role that another contract has in this one alone. */
  private readonly appointed = new Map<NamedCode, Map<string, string>>();
  private readonly plainTokens: readonly NamedCode[];
  private readonly tokenNames: readonly string[];
  private isSettled = false;

  /**
   * @param leastTokens How many there are to be, the given ones among them.
   * @param base What a test's state already has.
   */
  constructor(
    private readonly codes: CodeBook,
    public leastTokens: number,
    private readonly base: SetupPlan,
  ) {
    const admins = base.actors.filter(({ isAdmin }) => isAdmin).map(({ name }) => name);
    this.admins = admins.length > 0 ? admins : [ADMIN_NAME];
    this.tokenNames = [
      ...base.tokens.map(({ name }) => name),
      ...TOKEN_NAMES.filter((it) => !namesIn(base).includes(it)),
    ];
    for (const { name, answers } of base.standIns) this.standIns.set(name, answers);
    this.plainTokens = codes.all.filter(isPlainToken);
  }

  get actors(): string[] {
    return [...this.admins, ...USERS];
  }

  /** Those who hold tokens: the actors, and until it is settled each stand-in that may become one. */
  get holders(): string[] {
    const undecided = this.isSettled ? [] : [...this.standIns.keys()].filter((name) => this.isIdle(name));
    return [...USERS, ...this.admins, ...undecided];
  }

  /** Those that the plan makes, or finds in a test's state. */
  get tokens(): string[] {
    const names = [...this.entries.values()].map(({ name }) => name);
    const wanted = Math.max(1, this.base.tokens.length, this.leastTokens - this.givenTokens.length);
    return this.tokenNames.filter((name, at) => at < wanted || names.includes(name));
  }

  /** The given contracts that the others are to deal in. */
  get givenTokens(): string[] {
    const { deployed } = this.codes;
    const plain = deployed.filter((it) => this.plainTokens.includes(it));
    return plain.length === deployed.length ? [] : plain.map(({ name }) => name);
  }

  /** It changes whenever set-up has something more to make. */
  get contents(): string {
    return JSON.stringify([this.admins, this.tokens, [...this.standIns.keys()]]);
  }

  /** The name of whoever is to be passed for an address parameter. It may be new. */
  nameFor(parameter: string, index: number | undefined, asker: NamedCode): string {
    const isToken = meaningOf(parameter, "address") === "asset";
    const usual = keyOf(parameter, index);
    const isContracts = isToken && this.codes.all.some((it) => !it.isToken && keywordsOf(it.name).includes(usual));
    const key = isContracts || (isToken && index === 0) ? `${usual}_token` : usual;
    const entry = this.entries.get(key) ?? { name: undefined, isToken, isShown: false, askers: new Set(), index };
    this.entries.set(key, entry);
    entry.askers.add(asker);
    if (isToken && !entry.isToken && entry.name !== undefined && this.isIdle(entry.name)) {
      this.standIns.delete(entry.name);
      entry.name = undefined;
    }
    entry.isToken ||= isToken;
    entry.name ??= this.guess(key, entry, parameter, asker);
    return this.appointed.get(asker)?.get(key) ?? entry.name;
  }

  /** Whether it is a stand-in that nothing has called. */
  isIdle(name: string): boolean {
    const answers = this.standIns.get(name);
    return answers !== undefined && Object.keys(answers).length === 0;
  }

  /** Whether it takes the place of a test's own mock, and so must keep that address. */
  isPlaced(name: string): boolean {
    return this.base.standIns.some((it) => it.name === name);
  }

  /** A name that was chosen earlier, as it is now. */
  currentName(name: string): string {
    return this.successors.get(name) ?? name;
  }

  /** The token that is as far from the end of the list as this one is from its start. */
  mirrorOf(token: string, asker: NamedCode): string {
    const own = [...new Set(this.entriesOf(asker).flatMap(({ name, isToken }) => (isToken && name) || []))];
    return own.toReversed()[own.indexOf(token)] ?? token;
  }

  /** The keys that were given this name. Where the asker has some, only its own. */
  keysOf(name: string, asker: NamedCode | undefined): string[] {
    const all = [...this.entries].filter(([, entry]) => entry.name === name);
    const own = all.filter(([, { askers }]) => asker && askers.has(asker));
    return (own.length > 0 ? own : all).map(([key]) => key);
  }

  /** Gives a key what a call has shown that it needs. It returns a function that takes that back. */
  reassign(key: string, name: string): () => void {
    const before = [...this.entries].map(([it, entry]) => [it, { ...entry }] as const);
    Object.assign(this.entries.get(key) ?? {}, { name, isShown: true });
    // The token that this frees may be the one that other contracts were given first.
    for (const entry of this.entries.values()) if (entry.isToken && !entry.isShown) entry.name = undefined;
    return () => {
      for (const [it, entry] of before) this.entries.set(it, entry);
    };
  }

  /** Gives one contract a role in another. It returns a function that takes that back. */
  appoint(asker: NamedCode, key: string, name: string): () => void {
    const roles = this.appointed.get(asker) ?? new Map<string, string>();
    this.appointed.set(asker, roles.set(key, name));
    return () => roles.delete(key);
  }

  /** Whether another contract has a role in it. Such a token is that contract's to give out. */
  isGoverned(code: NamedCode): boolean {
    return (this.appointed.get(code)?.size ?? 0) > 0;
  }

  /** For a key whose guess was wrong. @returns The stand-in's name. */
  addStandIn(key: string): string {
    const name = this.freeName(key);
    this.standIns.set(name, {});
    return name;
  }

  replaceStandIn(standIn: string, replacement: string): void {
    this.standIns.delete(standIn);
    if (replacement !== standIn) this.successors.set(standIn, replacement);
    for (const entry of this.entries.values())
      if (entry.name === standIn) Object.assign(entry, { name: replacement, isShown: true });
  }

  replaceStandInByToken(standIn: string): void {
    const [key = standIn] = this.keysOf(standIn, undefined);
    const entry = this.entries.get(key);
    const [asker] = entry?.askers ?? [];
    this.replaceStandIn(standIn, this.freeToken(key, entry?.index, asker));
    if (entry) entry.isToken = true;
  }

  /**
   * A stand-in that was never called is taken for an actor, unless its name says that it is a contract.
   * @param signers Those that had to sign, and so are actors whatever their names say.
   */
  settle(signers: ReadonlySet<string>): void {
    this.isSettled = true;
    const idle = [...this.standIns.keys()].filter((name) => this.isIdle(name) && !this.isPlaced(name));
    const people = idle.filter(
      (name) => !signers.has(name) && meaningOf(name, "address") !== "contract" && !says(name, "callee"),
    );
    for (const name of [...idle.filter((it) => signers.has(it)), ...people])
      if (this.isPassed(name))
        this.replaceStandIn(name, this.isListed(name) && !signers.has(name) ? ADMIN_NAME : this.addAdmin(name));
  }

  /** Makes every guess again, as after a change in which contracts are deployed. */
  forgetContracts(): void {
    for (const entry of this.entries.values()) {
      const isContract = this.codes.all.some(({ name }) => name === entry.name);
      const isDeployed = this.codes.deployed.some(({ name }) => name === entry.name);
      if (isContract && !isDeployed) Object.assign(entry, { name: undefined, isShown: false });
    }
  }

  private entriesOf(asker: NamedCode | undefined): Entry[] {
    return [...this.entries.values()].filter(({ askers }) => asker && askers.has(asker));
  }

  /** Whether some contract is still given it. */
  private isPassed(name: string): boolean {
    const isAppointed = (key: string, asker: NamedCode): boolean => this.appointed.get(asker)?.has(key) ?? false;
    return [...this.entries].some(
      ([key, it]) => it.name === name && [...it.askers].some((asker) => !isAppointed(key, asker)),
    );
  }

  /** Whether it is only the first item of a list, which needs no actor of its own. */
  private isListed(name: string): boolean {
    return this.keysOf(name, undefined).every((key) => this.entries.get(key)?.index === 0);
  }

  private addAdmin(name: string): string {
    if (this.admins.length === MOST_ADMINS) return ADMIN_NAME;
    this.admins.push(name);
    return name;
  }

  private freeName(key: string): string {
    const entries = [...this.entries.values()].map(({ name }) => name);
    const taken = [
      ...this.actors,
      ...this.codes.all.map(({ name }) => name),
      ...this.standIns.keys(),
      ...entries,
      ...namesIn(this.base),
    ];
    let name = key;
    for (let copy = 2; taken.includes(name) || this.successors.has(name); copy++) name = `${key}_${copy}`;
    return name;
  }

  /** Each contract's tokens differ, and are the first that there are, so that contracts deal in the same ones. */
  private freeToken(key: string, index: number | undefined, asker: NamedCode | undefined): string {
    // A list of tokens is mostly of all that there are, whatever else the contract is told of.
    const rivals = this.entriesOf(asker).filter((it) => (it.index === undefined) === (index === undefined));
    const own = rivals.map(({ name }) => name);
    const mentioned = asker?.interface.constructorInputs.flatMap(({ name }) => keywordsOf(name)) ?? [];
    const given = this.givenTokens.filter((name) => name !== asker?.name);
    const free = [...given, ...this.tokenNames].filter((name) => !own.includes(name));
    const named = free.find((name) => key.split("_").includes(name.toLowerCase()));
    return named ?? free.find((name) => !mentioned.includes(name.toLowerCase())) ?? (this.tokenNames[0] as string);
  }

  private guess(key: string, { isToken, index }: Entry, parameter: string, asker: NamedCode): string {
    const meaning = meaningOf(parameter, "address");
    const inUse = this.entriesOf(asker).map(({ name }) => name);
    if (meaning === "admin" && (key === ADMIN_NAME || !inUse.includes(ADMIN_NAME))) return ADMIN_NAME;
    const others = this.codes.deployed.filter((it) => it !== asker && (!isToken || it.isToken));
    const namesake = namesakeOf(parameter, others)?.name;
    if (namesake !== undefined && meaning !== "admin" && !inUse.includes(namesake)) return namesake;
    if (isToken) return this.freeToken(key, index, asker);
    if (meaning === "admin" || (this.isSettled && meaning !== "contract")) return this.addAdmin(this.freeName(key));
    return this.addStandIn(key);
  }
}
