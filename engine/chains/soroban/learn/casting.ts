// Decides what each address that set-up asks for is: a token, a person, a given contract, or a stand-in.
import { meaningOf } from "../../../infer/words/meaning.js";
import { isToken } from "../sep41.js";
import type { Answers } from "../stand-in/stand-in.js";
import { type Given, Named, USERS } from "./blueprint.js";
import { wordsOf } from "../../../infer/words/split.js";
import { says } from "../../../infer/words/says.js";

const TOKENS = ["USDC", "EURC", "GOLD", "SILVER"];
/** More would leave too few steps to the users. */
const MOST_ROLES = 3;
export const ADMIN = new Named("actor", "admin");
export const RESERVED_NAMES = [ADMIN.name, ...TOKENS];

/** The words of a name that tell it from another. */
export const keywordsOf = (name: string): string[] => wordsOf(name).filter((word) => !says(word, "filler"));

/** The one whose name shares the most words with a parameter's, and then has the fewest others. */
export function likeliest(name: string, candidates: readonly Given[]): Given | undefined {
  const scoreOf = (given: Given): number => {
    const words = keywordsOf(given.name);
    const shared = words.filter((word) => keywordsOf(name).includes(word)).length;
    return shared === 0 ? 0 : shared * 100 - words.length;
  };
  return candidates.filter((it) => scoreOf(it) > 0).sort((left, right) => scoreOf(right) - scoreOf(left))[0];
}

export class Casting {
  /** By the parameter's name, so that contracts which ask for the same thing get it. */
  private readonly parts = new Map<string, Named>();
  /** Until it is known what an address is for, it has a stand-in with no functions. */
  readonly standIns = new Map<string, Answers>();
  readonly minters = new Map<string, string>();
  readonly roles = [ADMIN.name];
  /** Every contract gets one, as its functions may take a token that its set-up does not. */
  readonly tokens = TOKENS.slice(0, 1);
  private tokensGiven = 0;
  private isSettled = false;

  constructor(private readonly given: readonly Given[]) {}

  get everyone(): string[] {
    return [...this.roles, ...USERS];
  }

  /** @param nth Its place, if it is in a list. */
  partFor(name: string, nth: number | undefined, asker: Given): Named {
    const key = `${[...keywordsOf(name), ...(/_(\d+)$/.exec(name)?.slice(1) ?? [])].join("_") || "address"}${nth ? `_${nth + 1}` : ""}`;
    const part = this.parts.get(key) ?? this.guess(key, name, asker);
    this.parts.set(key, part);
    return part;
  }

  addToken(): Named {
    const others = this.given.slice(1).filter(({ wasm }) => isToken(wasm.spec));
    const nth = this.tokensGiven++;
    const own = others.length;
    if (nth < own) return new Named("contract", others[nth]?.name ?? "");
    const name = TOKENS[(nth - own) % TOKENS.length] as string;
    if (!this.tokens.includes(name)) this.tokens.push(name);
    return new Named("token", name);
  }

  /** For contracts that want their tokens in the order of their addresses. */
  mirrored({ name }: Named): Named {
    return new Named("token", this.tokens.toReversed()[this.tokens.indexOf(name)] ?? name);
  }

  recast(standIn: string, part: Named): void {
    this.standIns.delete(standIn);
    for (const [key, { kind, name }] of this.parts)
      if (kind === "stand-in" && name === standIn) this.parts.set(key, part);
  }

  /** An address that was never called is a person's, unless its name says otherwise. */
  settle(): void {
    this.isSettled = true;
    for (const [name, answers] of this.standIns) {
      if (Object.keys(answers).length === 0 && meaningOf(name, "address") !== "contract")
        this.recast(name, this.addRole(name));
    }
  }

  private addRole(name: string): Named {
    if (this.roles.length === MOST_ROLES) return ADMIN;
    this.roles.push(name);
    return new Named("actor", name);
  }

  private guess(key: string, name: string, asker: Given): Named {
    const meaning = meaningOf(name, "address");
    if (meaning === "admin" && ![...this.parts.values()].includes(ADMIN)) return ADMIN;
    const others = this.given.filter((it) => it !== asker);
    const namesake = likeliest(name, meaning === "asset" ? others.filter(({ wasm }) => isToken(wasm.spec)) : others);
    const isCast = [...this.parts.values()].some((part) => part.name === namesake?.name);
    if (namesake && meaning !== "admin" && !isCast) return new Named("contract", namesake.name);
    if (meaning === "asset") return this.addToken();
    const taken = [...this.everyone, ...this.given.map((it) => it.name), ...this.standIns.keys()];
    const free = taken.includes(key) ? `${key}_${taken.length}` : key;
    if (meaning === "admin" || (this.isSettled && meaning !== "contract")) return this.addRole(free);
    this.standIns.set(free, {});
    return new Named("stand-in", free);
  }
}
