// Decides whose each address that set-up asks for is: a token's, an actor's, a given contract's, or a stand-in's.
import type { NamedCode } from "../../contract/scratch-ledger.js";
import type { StandInAnswers } from "../../contract/set-up-plan.js";
import { ADMIN_NAME, TOKEN_NAMES } from "../../contract/usual-names.js";
import { meaningOf } from "../words/meaning.js";
import { USERS } from "./defaults.js";
import { keywordsOf, namesakeOf } from "./likeness.js";

/** More would leave too few steps to the users. */
const MOST_ADMINS = 3;

/** @param index Its place, if it is in a list. */
function keyOf(parameter: string, index: number | undefined): string {
  const ownNumber = /_(\d+)$/.exec(parameter)?.slice(1) ?? [];
  const words = [...keywordsOf(parameter), ...ownNumber].join("_") || "address";
  return index ? `${words}_${index + 1}` : words;
}

export class AddressBook {
  /** Until it is known what an address is for, it is that of a stand-in with no functions. */
  readonly standIns = new Map<string, StandInAnswers>();
  readonly admins: string[] = [ADMIN_NAME];
  /** Every contract gets one, as its functions may take a token that its set-up does not. */
  readonly tokens: string[] = TOKEN_NAMES.slice(0, 1);
  /** By the words of a parameter, so that contracts which ask for the same thing get the same. */
  private readonly assigned = new Map<string, string>();
  private tokensHandedOut = 0;
  private isSettled = false;

  /** @param codes The main contract's first. */
  constructor(private readonly codes: readonly NamedCode[]) {}

  get actors(): string[] {
    return [...this.admins, ...USERS];
  }

  /** It grows whenever set-up has something more to make. */
  get size(): number {
    return this.admins.length + this.tokens.length + this.standIns.size;
  }

  /** The name of whoever is to be passed for an address parameter. It may be new. */
  nameFor(parameter: string, index: number | undefined, asker: NamedCode): string {
    const key = keyOf(parameter, index);
    const name = this.assigned.get(key) ?? this.guess(key, parameter, asker);
    this.assigned.set(key, name);
    return name;
  }

  /** The given contracts that are tokens come first. */
  nextToken(): string {
    const given = this.codes.slice(1).filter(({ isToken }) => isToken);
    const nth = this.tokensHandedOut++;
    const own = given[nth];
    if (own) return own.name;
    const name = TOKEN_NAMES[(nth - given.length) % TOKEN_NAMES.length] as string;
    if (!this.tokens.includes(name)) this.tokens.push(name);
    return name;
  }

  /** The token that is as far from the end of the list as this one is from its start. */
  mirrorOf(token: string): string {
    return this.tokens.toReversed()[this.tokens.indexOf(token)] ?? token;
  }

  replaceStandIn(standIn: string, replacement: string): void {
    this.standIns.delete(standIn);
    for (const [key, name] of this.assigned) if (name === standIn) this.assigned.set(key, replacement);
  }

  /** A stand-in that was never called is taken for an actor, unless its name says that it is a contract. */
  settle(): void {
    this.isSettled = true;
    for (const [name, answers] of this.standIns) {
      if (Object.keys(answers).length === 0 && meaningOf(name, "address") !== "contract")
        this.replaceStandIn(name, this.addAdmin(name));
    }
  }

  private addAdmin(name: string): string {
    if (this.admins.length === MOST_ADMINS) return ADMIN_NAME;
    this.admins.push(name);
    return name;
  }

  private guess(key: string, parameter: string, asker: NamedCode): string {
    const meaning = meaningOf(parameter, "address");
    const inUse = [...this.assigned.values()];
    if (meaning === "admin" && !inUse.includes(ADMIN_NAME)) return ADMIN_NAME;
    const others = this.codes.filter((it) => it !== asker && (meaning !== "asset" || it.isToken));
    const namesake = namesakeOf(parameter, others);
    if (namesake && meaning !== "admin" && !inUse.includes(namesake.name)) return namesake.name;
    if (meaning === "asset") return this.nextToken();
    const taken = [...this.actors, ...this.codes.map(({ name }) => name), ...this.standIns.keys()];
    const name = taken.includes(key) ? `${key}_${taken.length}` : key;
    if (meaning === "admin" || (this.isSettled && meaning !== "contract")) return this.addAdmin(name);
    this.standIns.set(name, {});
    return name;
  }
}
