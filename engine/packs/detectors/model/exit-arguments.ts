// Candidates for the arguments of a read or an exit, from the numbers that an earlier call left behind.
import type { Form, FunctionForm, IntegerForm } from "../../../contract/index.js";
import { SECONDS_PER_LEDGER } from "../../../core/index.js";
import { alternatives, LIKELIEST } from "../../../infer/solver/index.js";
import { isWhole } from "../../../infer/state/index.js";
import {
  type ArgumentSources,
  chooseArguments,
  fitScalar,
  type FormPlace,
  type OwnCandidates,
} from "../../../infer/values/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { type CallArguments, scalarsOf } from "../../arguments.js";
import { absolute, LEAST_DISTINCTIVE_AMOUNT } from "./amounts.js";
import type { CheckedContract } from "./checked-contract.js";
import type { ExecutedCall } from "./executed-call.js";

/** For one function. The rules ask at many steps, so each search must be short. */
export const MOST_GUESSES = 6;
const MOST_AMOUNTS = 3;
const MOST_IDS = 2;
const MOST_TOKENS = 2;
const SECONDS_TO_DEADLINE = 3600;

const distinct = <T>(values: readonly T[]): T[] => [...new Set(values)];

const descending = (left: bigint, right: bigint): number => (left > right ? -1 : 1);

export class ExitArguments {
  private readonly amounts: bigint[];
  private readonly ids: bigint[];
  private readonly tokens: string[];

  /** @param entry The call that the person has just made, or that concerned them. */
  constructor(
    private readonly checked: CheckedContract,
    private readonly person: string,
    private readonly entry: ExecutedCall,
  ) {
    const returned = scalarsOf({ returned: entry.effects.returned })
      .map(({ value }) => value)
      .filter(isWhole)
      .map(BigInt);
    const flows = entry.flows.filter(({ holder }) => holder === person);
    const credits = entry.changes.filter(
      (change) =>
        change.delta > 0n &&
        typeof change.after === "bigint" &&
        !checked.records.isGlobal(change) &&
        meaningOf(change.slot.pattern, "number") !== "time",
    );
    const amounts = [
      ...flows.map(({ change }) => change).filter((change) => change > 0n),
      ...credits.map(({ delta }) => delta),
      ...flows.map(({ change }) => absolute(change)),
      ...returned.filter((number) => number > 0n),
    ];
    this.amounts = distinct(amounts).slice(0, MOST_AMOUNTS).sort(descending);

    const storedIds = entry.changes.flatMap(({ slot }) => slot.ids);
    const returnedIds = returned.filter((number) => number < LEAST_DISTINCTIVE_AMOUNT);
    this.ids = distinct([...storedIds, ...returnedIds, 0n]).slice(0, MOST_IDS);

    const receivedFirst = flows.toSorted((left, right) => descending(left.change, right.change));
    this.tokens = distinct([...receivedFirst.map(({ token }) => token), ...checked.tokens.keys()]).slice(
      0,
      MOST_TOKENS,
    );
  }

  /** For one function. */
  sources(): ArgumentSources {
    const tokenPlaces: string[] = [];
    const candidatesFor = (form: Form, place: FormPlace): OwnCandidates | undefined => {
      if (form.kind === "address" && this.takesToken(place)) {
        const key = `${place.path} ${place.position?.index ?? 0}`;
        if (!tokenPlaces.includes(key)) tokenPlaces.push(key);
        return this.nthToken(tokenPlaces.indexOf(key));
      }
      const candidates = this.candidatesFor(form, place);
      return candidates && { candidates };
    };
    return { now: this.checked.port.now, candidatesFor };
  }

  /** The likeliest arguments, and those that differ from them in one choice. None if an argument cannot be made. */
  likely({ inputs }: FunctionForm): CallArguments[] {
    if (inputs.length === 0) return [{}];
    const sources = this.sources();
    const { args, isComplete, parameters } = chooseArguments(inputs, LIKELIEST, sources);
    if (!isComplete) return [];
    const others = parameters.flatMap((parameter) => alternatives(LIKELIEST, parameter)).slice(0, MOST_GUESSES - 1);
    return [args, ...others.map((assignment) => chooseArguments(inputs, assignment, sources).args)];
  }

  /** What the entry was given under the same name, as a list of one or of none. */
  private givenFor({ name, depth }: FormPlace): unknown[] {
    return depth === 0 && Object.hasOwn(this.entry.args, name) ? [this.entry.args[name]] : [];
  }

  private takesToken(place: FormPlace): boolean {
    const wasToken = this.givenFor(place).some((given) => this.checked.tokens.has(given as string));
    return wasToken || meaningOf(place.name, "address") === "asset";
  }

  /** A call's tokens change together, so that no two of them are the same. */
  private nthToken(nth: number): OwnCandidates {
    const candidates = nth < this.tokens.length ? [...this.tokens.slice(nth), ...this.tokens.slice(0, nth)] : [];
    return { candidates, sharedId: "(tokens)" };
  }

  /** Undefined leaves it to the values that are likely for any call. */
  private candidatesFor(form: Form, place: FormPlace): unknown[] | undefined {
    const given = this.givenFor(place);
    if (form.kind === "address")
      return given.length > 0 && meaningOf(place.name, "address") === "contract" ? given : [this.person];
    if (form.kind === "integer") {
      const fitting = this.numbersFor(form, place).filter((number) => number >= form.min && number <= form.max);
      return form.isNarrow ? fitting.map(Number) : fitting;
    }
    if (form.kind === "optional") return [undefined];
    if (form.kind === "flag") return [false, true];
    if (form.kind === "list" && form.item.kind === "integer" && meaningOf(place.name, "number") === "floor")
      return [Array<bigint>(this.checked.tokens.size).fill(0n)];
    if (given.length > 0) return given;
    // What the entry returned may be a receipt, such as an order's id.
    const { returned } = this.entry.effects;
    const mayFit = form.kind === "record" ? typeof returned === "object" : fitScalar(returned, form) !== undefined;
    return mayFit ? [returned] : undefined;
  }

  private numbersFor(form: IntegerForm, place: FormPlace): bigint[] {
    const { now } = this.checked.port;
    const meaning = form.measures ?? meaningOf(place.name, "number");
    if (meaning === "floor") return [0n];
    // A contract may convert an unsigned bound to the signed type of its width.
    if (meaning === "ceiling" && !form.isNarrow) return [form.min < 0n ? form.max : form.max / 2n];
    if (meaning === "time") return [now.timestamp + BigInt(SECONDS_TO_DEADLINE)];
    if (meaning === "ledger") return [BigInt(now.ledger + SECONDS_TO_DEADLINE / SECONDS_PER_LEDGER)];
    const isId = meaning === "id" || (meaning === undefined && form.max < 2n ** 64n);
    return isId ? distinct([...this.givenFor(place).filter(isWhole).map(BigInt), ...this.ids]) : this.amounts;
  }
}
