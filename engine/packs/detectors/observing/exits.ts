// The ways out of a contract, found by trying its functions with the numbers that an entry left behind.
import { type FunctionSignature, meaningOf } from "../../../chains/soroban/index.js";
import type { Move } from "./move.js";
import type { Subject } from "./subject.js";
import { type Args, isWhole, scalarsOf, size } from "./values.js";
import { says } from "../../../infer/words/says.js";

const MOST_AMOUNTS = 3;
const MOST_GUESSES = 6;
const ROUNDS = 2;
const GREATEST: Record<string, bigint | undefined> = {
  i128: 2n ** 127n - 1n,
  u128: 2n ** 127n - 1n,
  i64: 2n ** 63n - 1n,
  u64: 2n ** 63n - 1n,
};

const distinct = <T>(values: readonly T[]): T[] => [...new Set(values)];

/** Makes likely arguments for a person who has just made some calls. */
export class Guesser {
  private readonly amounts: bigint[];
  private readonly ids: bigint[];
  private readonly tokens: string[];

  constructor(
    private readonly subject: Subject,
    private readonly person: string,
    private readonly moves: readonly Move[],
  ) {
    const returned = moves
      .flatMap(({ call }) => scalarsOf({ it: call.value }).map(({ value }) => value))
      .filter(isWhole)
      .map(BigInt);
    const edits = moves.flatMap((move) => move.edits);
    const flows = moves.flatMap((move) => move.flows).filter(({ holder }) => holder === person);
    const credits = edits.filter(
      (it) =>
        it.change > 0n &&
        typeof it.after === "bigint" &&
        !subject.isPooled(it) &&
        meaningOf(it.path.replace(/\W/g, "_"), "number") !== "time",
    );
    const amounts = [...flows.filter((it) => it.change > 0n), ...credits, ...flows].map(({ change }) => size(change));
    this.amounts = distinct([...amounts, ...returned])
      .filter((it) => it > 0n)
      .slice(0, MOST_AMOUNTS)
      .sort((left, right) => (left > right ? -1 : 1));
    this.ids = distinct([
      ...edits.flatMap(({ ids }) => ids.map(BigInt)),
      ...returned.filter((it) => it < 1000n),
      0n,
    ]).slice(0, 2);
    this.tokens = distinct([
      ...flows.sort((left, right) => (left.change > right.change ? -1 : 1)).map(({ token }) => token),
      ...subject.tokens.keys(),
    ]).slice(0, 2);
  }

  /** None if it takes something that cannot be guessed. */
  argumentsFor({ inputs }: FunctionSignature): Args[] {
    let guesses: Args[] = [{}];
    for (const input of inputs) {
      const values = this.valuesFor(input);
      const isRepeat = (args: Args, value: unknown): boolean =>
        this.subject.tokens.has(value as string) && Object.values(args).includes(value);
      guesses = guesses
        .flatMap((args) => values.filter((it) => !isRepeat(args, it)).map((it) => ({ ...args, [input.name]: it })))
        .slice(0, MOST_GUESSES);
    }
    return guesses;
  }

  private valuesFor({ name, type }: FunctionSignature["inputs"][number]): unknown[] {
    const { now } = this.subject.world;
    const given = this.moves.flatMap(({ args }) => (Object.hasOwn(args, name) ? [args[name]] : []));
    if (/Address$/.test(type)) {
      const meaning = meaningOf(name, "address");
      const isToken = meaning === "asset" || given.some((it) => this.subject.tokens.has(it as string));
      return isToken ? this.tokens : meaning === "contract" && given.length > 0 ? given : [this.person];
    }
    const meaning = meaningOf(name, "number");
    if (/^Vec<[iu]128>$/.test(type) && meaning === "floor") return [Array<bigint>(this.subject.tokens.size).fill(0n)];
    if (type.startsWith("Option<")) return [undefined];
    if (type === "bool") return [false, true];
    if (!/^[iu](32|64|128)$/.test(type))
      return given.length > 0 ? given.slice(0, 1) : this.moves.slice(0, 1).map(({ call }) => call.value);
    const isNarrow = type.endsWith("32");
    const fixed = { floor: 0n, ceiling: GREATEST[type], time: now.timestamp + 3600n, ledger: BigInt(now.ledger + 720) }[
      meaning as string
    ];
    const isId = meaning === "id" || (meaning === undefined && !type.endsWith("128"));
    const values =
      fixed !== undefined
        ? [fixed]
        : isId
          ? distinct([...given.filter(isWhole).map(BigInt), ...this.ids])
          : this.amounts;
    return isNarrow ? values.map(Number) : values;
  }
}

export const exitsOf = ({ functions }: Subject, earlier: readonly Move[]): FunctionSignature[] =>
  functions.filter(
    ({ name, isView }) =>
      !isView && (says(name, "exit") || earlier.some((it) => it.function === name && it.receipts.length > 0)),
  );

/** Within a probe, takes out all that a person can by themselves. It gives the calls that paid them. */
export function cashOut(subject: Subject, person: string, entry: Move, exits: readonly FunctionSignature[]): Move[] {
  const made: Move[] = [];
  // Giving back what the entry paid out is part of leaving. Paying anything else is not.
  const received = entry.receipts.filter(({ holder }) => holder === person).map(({ token }) => token);
  const pays = ({ receipts, payments }: Move): boolean =>
    receipts.some(({ holder }) => holder === person) && payments.every(({ token }) => received.includes(token));
  const guesser = new Guesser(subject, person, [entry]);
  for (let [round, left] = [0, [...exits]]; round < ROUNDS && (round === 0 || made.length > 0); round++) {
    left = left.filter((exit) => {
      for (const args of guesser.argumentsFor(exit)) {
        const move = subject.tryAs([person], exit.name, args, pays);
        if (move) {
          made.push(move);
          return false;
        }
      }
      return true;
    });
  }
  return made;
}
