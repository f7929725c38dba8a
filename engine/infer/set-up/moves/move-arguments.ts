// The arguments of a move, as parameters for the solver.
import type { Form } from "../../../contract/interface.js";
import { type Reference, referenceTo } from "../../../contract/set-up-plan.js";
import { ADMIN_NAME } from "../../../contract/usual-names.js";
import { type Parameter, valueOf } from "../../solver/index.js";
import {
  type ArgumentSources,
  chooseArguments,
  type ChosenArguments,
  fitScalar,
  type FormPlace,
  meaningOfNumber,
  type OwnCandidates,
} from "../../values/index.js";
import { meaningOf } from "../../words/meaning.js";
import { says } from "../../words/says.js";
import { USERS } from "../defaults.js";
import { keywordsOf, namesakeOf } from "../likeness.js";
import { hashCandidates, mayBeHash, plainCandidates } from "../wiring/argument-sources.js";
import { HASH_LENGTH, nameOfHash } from "../wiring/code-book.js";
import type { DraftPlan } from "../wiring/draft-plan.js";
import type { DeployedContract, Roster } from "../wiring/roster.js";
import type { Move } from "./move.js";
import { isLikelyToken } from "../address-parameters.js";

/** Amounts that are passed together mostly have to be of one size. */
const SCALE: Parameter<bigint> = {
  id: "(scale)",
  name: "amount",
  candidates: [10n ** 11n, 10n ** 7n, 10_000n, 10n ** 13n, 10n ** 9n, 100n],
  blamedBy: ["blames an amount"],
};
/** A stand-in for whatever a function is told to call, such as the receiver of a loan. */
const CALLEE = "receiver";
const MOST_CONTRACTS_TRIED = 6;

export function isAmount(form: Form, name: string): boolean {
  if (form.kind !== "integer" || form.isNarrow) return false;
  const meaning = meaningOfNumber(form, name);
  return meaning === "amount" || (meaning === undefined && form.max > 2n ** 64n);
}

/** A limit that is left out cannot refuse the call. */
function isLimit(form: Form, { name }: FormPlace): boolean {
  const meaning = form.kind === "integer" ? meaningOfNumber(form, name) : undefined;
  return meaning !== undefined && ["floor", "ceiling", "rate", "time", "ledger"].includes(meaning);
}

const rotated = <T>(items: readonly T[], by: number): T[] => items.map((_, at) => items[(at + by) % items.length] as T);

/** Each token first, and each two neighbours either way round. */
function ordersOf(tokens: readonly string[]): string[][] {
  const rotations = tokens.map((_, by) => rotated(tokens, by));
  const swapped = rotations.map((it) => [...it.slice(0, 2).reverse(), ...it.slice(2)]);
  return tokens.length > 2 ? [...rotations, ...swapped] : rotations;
}

class MoveSources implements ArgumentSources {
  /** The choices that concern several parts, as far as this call has such parts. */
  readonly shared = new Map<string, Parameter>();
  readonly isBetterAbsent = isLimit;
  private tokensSoFar = 0;

  constructor(
    private readonly draft: DraftPlan,
    private readonly roster: Roster,
    private readonly contract: DeployedContract,
    private readonly move: Move,
  ) {}

  get now(): ArgumentSources["now"] {
    return this.draft.ledger.port.now;
  }

  /** One bad request refuses a whole list of them. A call with an empty list may succeed, and shows nothing. */
  readonly lengthsFor = (form: Form, shared: number): number[] => {
    const isOfRecords = form.kind === "list" && form.item.kind === "record" && !this.move.form.verifies;
    return [...new Set([isOfRecords ? 1 : Math.max(1, shared), 1, 2, 3])];
  };

  readonly candidatesFor = (form: Form, place: FormPlace, likely: readonly unknown[]): OwnCandidates | undefined => {
    const { draft, contract } = this;
    if (form.kind === "address") {
      const linked = draft.referenceFrom(draft.links.targetAt(contract.name, this.move.form.name, place));
      if (linked) return { candidates: [linked], fromOperand: () => linked };
      return { candidates: this.addresses(place), fromOperand: (name) => draft.referenceFrom(name) };
    }
    if (isAmount(form, place.name)) return this.amounts(form, place, likely);
    if (mayBeHash(form) && says(place.name, "hash of code")) return this.hashes(place, likely);
    // A contract's address follows from its salt, so each contract needs one that none has had.
    if (mayBeHash(form) && this.move.form.creates && says(place.name, "salt"))
      return { candidates: [new Uint8Array(HASH_LENGTH).fill(this.roster.contracts.length), ...likely] };
    return plainCandidates(draft, contract.code, form, place, likely);
  };

  private choose<T>(parameter: Parameter<T>, { path }: FormPlace): T {
    this.shared.set(parameter.id, { ...parameter, governs: [...(this.shared.get(parameter.id)?.governs ?? []), path] });
    return valueOf(parameter, this.move.assignment);
  }

  /** Nothing is moved by an amount of zero, however well the call goes. */
  private amounts(form: Form, place: FormPlace, likely: readonly unknown[]): OwnCandidates {
    const scale = this.choose(SCALE, place);
    const fromOperand = (operand: unknown): unknown =>
      (operand as bigint) > 0n ? fitScalar(operand, form) : undefined;
    const candidates = [scale, scale / 1000n, 100n, 1n, ...likely].map(fromOperand).filter((it) => it !== undefined);
    return { candidates: [...new Set(candidates)], fromOperand };
  }

  /** Code that is not to be deployed is to replace the contract's own, and its own does least harm. */
  private hashes({ name }: FormPlace, likely: readonly unknown[]): OwnCandidates | undefined {
    const { draft, contract, move } = this;
    const telling = nameOfHash(name, move.form.name);
    const isKnown = draft.codes.isKnown(telling) && !says(move.form.name, "disruptive");
    if (isKnown || (move.form.creates && says(name, "code")))
      return { candidates: hashCandidates(draft, contract.code, telling, likely) };
    return says(name, "code") ? { candidates: [referenceTo(contract.code.name, "code"), ...likely] } : undefined;
  }

  private addresses(place: FormPlace): Reference[] {
    const { draft, roster, contract, move } = this;
    const { name, position } = place;
    const { admins } = draft.book;
    // What a contract is created with is for ever, so no user is given a part in it.
    const actors = move.form.creates ? [...admins, ...USERS] : [...USERS, ...admins];
    const contracts = [contract, ...roster.contracts].map((it) => it.name).slice(0, MOST_CONTRACTS_TRIED);
    const shares = roster.contracts.filter(({ code }) => code.isToken).map((it) => it.name);
    const callee = (): string => draft.book.nameFor(CALLEE, undefined, contract.code);
    const meaning = meaningOf(name, "address");
    const namesake = namesakeOf(
      name,
      roster.contracts.filter((it) => meaning !== undefined || it !== contract),
    )?.name;
    const isNamedContract =
      meaning === undefined && namesake !== undefined && !says(name, "likely caller", "caller", "recipient");
    let names: string[];
    if (isLikelyToken(place)) {
      const order = this.choose({ id: "(tokens)", name: "token", candidates: ordersOf(draft.assets) }, place);
      const nth = place.path.endsWith(".0") ? (position?.index ?? 0) : this.tokensSoFar++;
      names = [...rotated(order, nth), ...shares, ...(meaning ? [] : [...actors, ...contracts])];
    } else if (isNamedContract || (meaning === "contract" && (keywordsOf(name).length > 0 || move.form.callsOthers))) {
      const chosen = keywordsOf(name).length > 0 ? draft.book.nameFor.bind(draft.book, name, undefined) : callee;
      names = [draft.book.currentName(namesake ?? chosen(contract.code)), ...contracts, ...draft.assets, ADMIN_NAME];
    } else if (says(name, "admin")) names = [...admins, ...USERS];
    else {
      const actor = this.choose(
        { id: "(actor)", name: "caller", candidates: actors, blamedBy: ["blames the caller"] },
        place,
      );
      const mayBeCalled = move.form.callsOthers && says(name, "callee");
      // Tokens that go from someone to themselves go nowhere.
      const isOther =
        says(move.form.name, "token's own function") && !says(move.form.name, "mints") && says(name, "counterparty");
      const people = rotated(actors, actors.indexOf(actor) + (position?.index ?? 0) + Number(isOther));
      names = [...people.slice(0, 1), ...(mayBeCalled ? [callee()] : []), ...people, ...draft.assets, ...contracts];
    }
    return [...new Set(names)].map((it) => referenceTo(it));
  }
}

/** Choosing them may add a stand-in to the book. */
export function chooseMoveArguments(
  draft: DraftPlan,
  roster: Roster,
  contract: DeployedContract,
  move: Move,
): ChosenArguments {
  const sources = new MoveSources(draft, roster, contract, move);
  const chosen = chooseArguments(move.form.inputs, move.assignment, sources);
  return { ...chosen, parameters: [...sources.shared.values(), ...chosen.parameters] };
}
