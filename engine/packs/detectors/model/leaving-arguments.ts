// Makes one call's arguments for someone who is leaving, from one of their records.
import type { Form, FunctionForm, IntegerForm } from "../../../contract/index.js";
import { SECONDS_PER_LEDGER } from "../../../core/index.js";
import { type Cell, isWhole, type Row } from "../../../infer/state/index.js";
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
import { LIKENESS, likenessOf } from "../../../infer/words/likeness.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import type { CallArguments } from "../../arguments.js";
import type { CheckedContract } from "./checked-contract.js";
import type { Holdings } from "./leaving-holdings.js";

const DEEPEST = 5;
const SECONDS_TO_DEADLINE = 3600;
/** Of a selector that is a plain number, whose type does not say how many there are. */
const NUMBERED_ACTIONS = 8;

/** What may differ between two guesses at one function's arguments. */
export interface ArgumentChoice {
  readonly row: Row | undefined;
  /** The row's place among the items of its list. */
  readonly position: number;
  readonly action: number;
  /** For the call's token parameters, in order. */
  readonly tokens: readonly string[];
  readonly amount: bigint;
}

/** Which parts of the choice went into the arguments. */
export interface ChoiceUse {
  row: boolean;
  person: boolean;
  amount: boolean;
  tokens: number;
  /** How many actions the call can select. */
  actions: number;
}

export class LeavingArguments {
  readonly used: ChoiceUse = { row: false, person: false, amount: false, tokens: 0, actions: 1 };
  /** Undefined if one cannot be made. */
  readonly args: CallArguments | undefined;

  constructor(
    private readonly holdings: Holdings,
    private readonly member: CheckedContract,
    { inputs }: FunctionForm,
    private readonly choice: ArgumentChoice,
  ) {
    const builder = valueBuilder({
      deepest: DEEPEST,
      leaf: (form, place) => {
        const value = this.leaf(form, place);
        return value === undefined ? undefined : { value };
      },
      isPresent: () => false,
      // A list of least amounts has one for each of a pool's tokens.
      lengthOf: ({ name }) => (meaningOf(name, "number") === "floor" || says(name, "path") ? 2 : 1),
      caseOf: (tags) => tags[this.action(tags.length)],
    });
    const made = inputs.map(({ name, form }) => [name, walk(form, placeOfParameter(name), builder)] as const);
    const isComplete = made.every(([, argument]) => argument !== undefined);
    this.args = isComplete ? Object.fromEntries(made.map(([name, argument]) => [name, argument?.value])) : undefined;
  }

  private action(count: number): number {
    this.used.actions = Math.max(this.used.actions, count);
    return this.choice.action % count;
  }

  private leaf(form: LeafForm, place: FormPlace): unknown {
    if (form.kind === "address") return this.address(place);
    if (form.kind === "enum") return form.values[this.action(form.values.length)];
    if (form.kind === "flag") return this.action(2) === 1;
    if (form.kind === "integer") {
      const number = this.integer(form, place);
      const fitting = number > form.max ? form.max : number;
      return form.isNarrow ? Number(fitting) : fitting;
    }
    const cell = this.cellNamed(place.name, form) ?? this.cellsFitting(form)[0];
    return cell?.value ?? likelyCandidates(form, place, rankingContext(this.member.port.now))[0];
  }

  private address({ name }: FormPlace): string | undefined {
    const { member, holdings, choice, used } = this;
    const earlier = holdings.addressLastGiven(member, name);
    const given = earlier?.value as string | undefined;
    const meaning = meaningOf(name, "address");
    if (meaning === "asset" || (given !== undefined && member.tokens.has(given)))
      return choice.tokens[used.tokens++ % choice.tokens.length];
    if (meaning === "contract" || (given !== undefined && member.contracts.has(given))) {
      used.row = true;
      const isContract = ({ kind, value }: Cell): boolean =>
        kind === "address" && !member.people.isPerson(value as string);
      const stored = choice.row?.cells.filter(isContract) ?? [];
      const cell = stored.find((it) => likenessOf(it.name, name) > LIKENESS.none) ?? earlier ?? stored[0];
      return (cell?.value as string | undefined) ?? [...member.contracts.keys()].find((it) => it !== member.address);
    }
    used.person = true;
    return holdings.person;
  }

  private integer(form: IntegerForm, { name }: FormPlace): bigint {
    const { now } = this.member.port;
    if (form.isNarrow && says(name, "selector")) return BigInt(this.action(NUMBERED_ACTIONS));
    const meaning = form.measures ?? meaningOf(name, "number");
    if (meaning === "floor") return 0n;
    // A contract may convert an unsigned bound to the signed type of its width.
    if (meaning === "ceiling" && !form.isNarrow) return form.min < 0n ? form.max : form.max / 2n;
    if (meaning === "amount" || (meaning === undefined && form.max >= 2n ** 64n)) {
      this.used.amount = true;
      return this.choice.amount;
    }
    const named = says(name, "deadline") ? undefined : this.cellNamed(name, form);
    if (named) return BigInt(named.value as bigint | number);
    if (meaning === "time") return now.timestamp + BigInt(SECONDS_TO_DEADLINE);
    if (meaning === "ledger") return BigInt(now.ledger + SECONDS_TO_DEADLINE / SECONDS_PER_LEDGER);
    return meaning === "id" || meaning === undefined ? this.id(form, name) : 0n;
  }

  /** A record is known by its key, by what the call that made it returned, by its only value, or by its place. */
  private id(form: IntegerForm, name: string): bigint {
    const cells = this.cellsFitting(form);
    const naming = cells.findLast(({ role }) => role !== "field");
    const only = cells.length === 1 && !says(name, "index") ? cells[0] : undefined;
    const value = (naming ?? only)?.value;
    return BigInt(isWhole(value) ? value : this.choice.position);
  }

  private cellsFitting(form: Form): Cell[] {
    this.used.row = true;
    const fits = ({ kind, value }: Cell): boolean => kind !== "address" && fitScalar(value, form) !== undefined;
    return this.choice.row?.cells.filter(fits) ?? [];
  }

  /** The one whose name is most like this. */
  private cellNamed(name: string, form: Form): Cell | undefined {
    const isOfOtherMeaning = (cell: Cell): boolean =>
      form.kind === "integer" && meaningOf(cell.name, "number") !== meaningOf(name, "number");
    return this.cellsFitting(form)
      .filter((cell) => likenessOf(cell.name, name) > LIKENESS.none && !isOfOtherMeaning(cell))
      .sort((left, right) => likenessOf(right.name, name) - likenessOf(left.name, name))[0];
  }
}
