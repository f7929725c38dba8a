// The calls of one function that are worth trying for someone who is leaving.
import type { FunctionForm } from "../../../contract/index.js";
import type { Row } from "../../../infer/state/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { type CallArguments, callText, scalarsOf } from "../../arguments.js";
import type { CheckedContract } from "./checked-contract.js";
import { type ArgumentChoice, LeavingArguments } from "./leaving-arguments.js";
import { type Holdings, isQuantity } from "./leaving-holdings.js";

const MOST_ROWS = 8;
const MOST_TOKENS = 3;
const MOST_AMOUNTS = 5;
const MOST_VIEWS = 6;

/** One call at several sizes. */
export interface Guess {
  /** Which of its function's actions it selects, if there are several. */
  readonly action: number | undefined;
  readonly hasAmount: boolean;
  /** The largest first. */
  readonly sizes: () => CallArguments[];
}

const distinct = <T>(values: readonly T[]): T[] => [...new Set(values)];

const descending = (left: bigint, right: bigint): number => (left > right ? -1 : 1);

/** Those that are named as amounts come first. */
function quantitiesIn(values: readonly { readonly name: string; readonly value: unknown }[]): bigint[] {
  const isNamed = ({ name }: { readonly name: string }): boolean => meaningOf(name, "number") === "amount";
  const ordered = [...values.filter(isNamed), ...values.filter((it) => !isNamed(it))];
  return ordered.flatMap(({ name, value }) => (isQuantity(name, value) ? [value] : []));
}

const quantitiesOf = (rows: readonly Row[]): bigint[] =>
  quantitiesIn(rows.flatMap(({ cells }) => cells.filter(({ role }) => role !== "key")));

/** For one person and one contract, in one state. */
export class Guesser {
  private readonly plain: ArgumentChoice;
  private readonly rows: readonly Row[];
  private readonly guessed = new Map<FunctionForm, Guess[]>();
  private readonly viewed = new Map<Row | undefined, bigint[]>();

  constructor(
    private readonly holdings: Holdings,
    private readonly member: CheckedContract,
  ) {
    this.rows = [...holdings.rowsIn(member), ...holdings.callRowsIn(member)];
    const met = this.tokensIn(this.rows);
    const tokens = (met.length > 0 ? met : [...member.tokens.keys()]).slice(0, MOST_TOKENS);
    this.plain = { row: undefined, position: 0, action: 0, tokens, amount: 1n };
  }

  guessesFor(called: FunctionForm): Guess[] {
    const guesses = this.guessed.get(called) ?? this.guess(called);
    this.guessed.set(called, guesses);
    return guesses;
  }

  private guess(called: FunctionForm): Guess[] {
    const { used } = this.make(called, this.plain);
    const guesses = new Map<string, Guess>();
    for (const start of used.row ? this.choicesOfRow() : [this.plain]) {
      for (const tokens of this.tokenOrders(start.row, used.tokens)) {
        for (let action = 0; action < used.actions; action++) {
          const choice = { ...start, tokens, action };
          const { args, used: usedNow } = this.make(called, choice);
          if (!args) continue;
          const sized = (amount: bigint): CallArguments => this.make(called, { ...choice, amount }).args ?? args;
          // Two records that a call cannot tell apart may still differ in their amounts.
          const own = usedNow.amount && start.row ? quantitiesOf([start.row]) : [];
          const text = `${callText({ function: called.name, args })} ${own.join()}`;
          if (guesses.has(text) || guesses.size >= MOST_ROWS * used.actions) continue;
          guesses.set(text, {
            action: used.actions > 1 ? action : undefined,
            hasAmount: usedNow.amount,
            sizes: () => (usedNow.amount ? this.amountsFor(start.row, used.actions > 1).map(sized) : [args]),
          });
        }
      }
    }
    return [...guesses.values()];
  }

  private make(called: FunctionForm, choice: ArgumentChoice): LeavingArguments {
    return new LeavingArguments(this.holdings, this.member, called, choice);
  }

  private tokensIn(rows: readonly Row[]): string[] {
    const values = rows.flatMap(({ cells }) => cells.map(({ value }) => value as string));
    return distinct(values.filter((value) => this.member.tokens.has(value)));
  }

  /** The innermost records come first, as each stands for one deposit. */
  private choicesOfRow(): ArgumentChoice[] {
    const stored = this.holdings.rowsIn(this.member);
    const isOuter = (row: Row): boolean => stored.some(({ parent }) => parent === row);
    const ordered = distinct([...stored.filter((row) => !isOuter(row)), ...this.rows]);
    const positionOf = (row: Row): number =>
      stored.filter(({ parent }) => parent === row.parent && parent?.parent).indexOf(row);
    const choices = ordered.map((row) => ({ ...this.plain, row, position: Math.max(0, positionOf(row)) }));
    return choices.length > 0 ? choices : [this.plain];
  }

  private tokenOrders(row: Row | undefined, count: number): (readonly string[])[] {
    const own = row ? this.tokensIn([row]) : [];
    if (count === 0 || own.length >= count) return [own];
    const { tokens } = this.plain;
    const all = tokens.length < count ? distinct([...tokens, ...this.member.tokens.keys()]) : tokens;
    return all.slice(0, MOST_TOKENS).map((_, at) => [...all.slice(at), ...all.slice(0, at)]);
  }

  /** @param mayBeCapped Adds one that is too large. A request in a batch is often cut to what there is. */
  private amountsFor(row: Row | undefined, mayBeCapped: boolean): bigint[] {
    const { holdings, member } = this;
    const recorded = quantitiesOf(row ? [row] : holdings.rowsIn(member));
    const held = (row || mayBeCapped) && recorded.length > 0 ? [] : [...holdings.shares.values()];
    const stated = distinct([...recorded.slice(0, 2), ...held, ...this.amountsInViews(row), ...recorded]);
    // A contract that stores nothing of the person may have another keep its books.
    const elsewhere = (): Row[] => [...member.members.values()].flatMap((other) => holdings.rowsIn(other));
    const amounts =
      stated.length > 0
        ? stated
        : distinct([...quantitiesOf(elsewhere()).slice(0, 1), ...quantitiesOf(holdings.callRowsIn(member))]);
    const likeliest = amounts.slice(0, MOST_AMOUNTS).sort(descending);
    const [greatest] = likeliest;
    return mayBeCapped && greatest ? [2n * greatest, ...likeliest] : likeliest;
  }

  /** What the contract says of the person, or of one of their records. */
  private amountsInViews(row: Row | undefined): bigint[] {
    const { member, viewed } = this;
    const known = viewed.get(row);
    if (known) return known;
    const requests = member.functions
      .filter(({ isView, output, inputs }) => isView && output?.kind === "integer" && inputs.length > 0)
      .flatMap((view) => {
        const { args, used } = this.make(view, { ...this.plain, row });
        const isAboutThem = used.row ? row !== undefined : used.person;
        return args && isAboutThem && !used.amount ? [{ contract: member.contract, function: view.name, args }] : [];
      });
    const answers = requests
      .filter((request) => member.port.fits(request))
      .slice(0, MOST_VIEWS)
      .flatMap((request) => scalarsOf({ answer: member.port.read(request).value }));
    viewed.set(row, quantitiesIn(answers));
    return quantitiesIn(answers);
  }
}
