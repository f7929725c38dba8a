// The arguments with which an attacker makes a call: those of an earlier one resized, or new ones that follow from it.
import type { Form, FunctionForm, IntegerForm } from "../../../contract/index.js";
import { SECONDS_PER_LEDGER } from "../../../core/index.js";
import {
  fitScalar,
  type FormPlace,
  type LeafForm,
  likelyCandidates,
  placeOfParameter,
  rankingContext,
  valueBuilder,
  walk,
} from "../../../infer/values/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import { type CallArguments, isAmount, mapScalars, scalarsOf, withAddressReplaced } from "../../arguments.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { OwnCall } from "./attack.js";

const DEEPEST = 5;
const SECONDS_TO_DEADLINE = 3600;

const isBound = (name: string, value: unknown, meaning: "floor" | "ceiling"): boolean =>
  typeof value === "bigint" && meaningOf(name, "number") === meaning && !says(name, "price", "slippage");

/** With each amount set to this, and no floor in its way. Where there is no amount, the ceilings name the payment. */
export function resized(args: CallArguments, amount: bigint): CallArguments {
  const isSize = (name: string, value: unknown): boolean => isAmount({ name, value }) && value !== 0n;
  const hasAmount = scalarsOf(args).some(({ name, value }) => isSize(name, value));
  return mapScalars(args, (value, name) => {
    if (isSize(name, value) || (!hasAmount && isBound(name, value, "ceiling"))) return amount;
    return isBound(name, value, "floor") && (value as bigint) > 1n ? 0n : value;
  });
}

/** The same call, made by this person for themselves, and with a deadline that has not passed. */
export function repeatedBy({ people, port }: CheckedContract, made: ExecutedCall, person: string): OwnCall {
  const { timestamp } = port.now;
  const args = mapScalars(withAddressReplaced(made.args, people.all, person), (value, name) =>
    typeof value === "bigint" && value < timestamp && says(name, "deadline")
      ? timestamp + BigInt(SECONDS_TO_DEADLINE)
      : value,
  );
  return { contract: made.effects.contract, function: made.function, args, sender: person };
}

/** As `repeatedBy`, for this amount. */
export function repeatedWith(checked: CheckedContract, made: ExecutedCall, person: string, amount: bigint): OwnCall {
  const trial = repeatedBy(checked, made, person);
  return { ...trial, args: resized(trial.args, amount) };
}

export interface CallHints {
  /** Who calls, and whom the call names. */
  readonly person: string;
  /** Those of a call that this one follows. It takes the same contracts, tokens and ids. */
  readonly after?: CallArguments;
  /** For its token parameters, in order. */
  readonly tokens?: readonly string[];
  readonly amount?: bigint;
  /** What names the record that it is about. */
  readonly ids?: readonly unknown[];
  /** Which of each flag's or enum's cases it takes. The first is "yes". */
  readonly choice?: number;
}

class LikelyArguments {
  private tokensTaken = 0;

  constructor(
    private readonly callee: CheckedContract,
    private readonly hints: CallHints,
  ) {}

  valueOf(name: string, form: Form): { readonly value: unknown } | undefined {
    const given = this.hints.after?.[name];
    const isData = form.kind !== "address" && form.kind !== "integer" && form.kind !== "flag";
    if (given !== undefined && isData) return { value: given };
    const builder = valueBuilder({
      deepest: DEEPEST,
      leaf: (leaf, place) => ({ value: this.leaf(leaf, place) }),
      isPresent: () => false,
      lengthOf: (place) => (says(place.name, "path") ? 2 : 1),
      caseOf: (tags) => this.chosenOf(tags),
    });
    return walk(form, placeOfParameter(name), builder);
  }

  private chosenOf<T>(cases: readonly T[]): T {
    return cases[(this.hints.choice ?? 0) % cases.length] as T;
  }

  private leaf(form: LeafForm, place: FormPlace): unknown {
    if (form.kind === "address") return this.address(place.name);
    if (form.kind === "flag") return this.chosenOf([true, false]);
    if (form.kind === "enum") return this.chosenOf(form.values);
    if (form.kind === "integer") return this.integer(form, place.name);
    return this.idFitting(form) ?? likelyCandidates(form, place, rankingContext(this.callee.port.now))[0];
  }

  private idFitting(form: Form): unknown {
    return this.hints.ids?.find((id) => fitScalar(id, form) !== undefined);
  }

  private address(name: string): unknown {
    const { people, port, tokens: known, address } = this.callee;
    const { person, after = {}, tokens = [] } = this.hints;
    const things = scalarsOf(after).filter(({ value }) => port.addresses.isAddress(value) && !people.isPerson(value));
    const namesake = things.find((thing) => thing.name === name);
    if (namesake) return namesake.value;
    const meaning = meaningOf(name, "address");
    if (meaning === "asset") return tokens[this.tokensTaken++ % tokens.length] ?? [...known.keys()][0];
    if (meaning === "contract") return things.find(({ value }) => !known.has(value as string))?.value ?? address;
    return person;
  }

  private integer(form: IntegerForm, name: string): unknown {
    const { now } = this.callee.port;
    const meaning = form.measures ?? meaningOf(name, "number");
    if (meaning === "floor") return 0n;
    // A contract may convert an unsigned bound to the signed type of its width.
    if (meaning === "ceiling" && !form.isNarrow) return form.min < 0n ? form.max : form.max / 2n;
    if (meaning === "time") return now.timestamp + BigInt(SECONDS_TO_DEADLINE);
    if (meaning === "ledger") return BigInt(now.ledger + SECONDS_TO_DEADLINE / SECONDS_PER_LEDGER);
    if (meaning === "amount" || (meaning === undefined && form.max >= 2n ** 64n)) return this.hints.amount ?? 1n;
    if (says(name, "side of a vote", "selector") && !says(name, "identifier")) return this.chosenOf([1n, 0n, 2n]);
    return this.hints.after?.[name] ?? this.idFitting(form) ?? BigInt(this.hints.choice ?? 0);
  }
}

/** Undefined if an argument cannot be made. */
export function likelyCall(callee: CheckedContract, called: FunctionForm, hints: CallHints): OwnCall | undefined {
  const source = new LikelyArguments(callee, hints);
  const made = called.inputs.map(({ name, form }) => [name, source.valueOf(name, form)] as const);
  if (made.some(([, argument]) => argument === undefined)) return undefined;
  const args = Object.fromEntries(made.map(([name, argument]) => [name, argument?.value]));
  return { contract: callee.address, function: called.name, args, sender: hints.person };
}
