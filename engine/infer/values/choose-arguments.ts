// A function's arguments as parameters for the solver: one for each leaf, option, length and union.
import type { Form, NamedForm } from "../../contract/interface.js";
import type { Now } from "../../core/chain/chain.js";
import type { Fields } from "../../core/values/plain-data.js";
import { type Assignment, type Parameter, valueOf } from "../solver/parameter.js";
import { type Meaning, meaningOf } from "../words/meaning.js";
import type { Topic } from "../words/says.js";
import { fitScalar } from "./fit.js";
import { integerAs, likelyCandidates } from "./likely/candidates.js";
import { rankingContext } from "./likely/context.js";
import { meaningOfNumber } from "./likely/numbers.js";
import { type Made, valueBuilder } from "./value-builder.js";
import { type FormPlace, isLeaf, placeOfParameter, walk } from "./walk.js";

/** A caller's own values for one part. */
export interface OwnCandidates {
  /** The likeliest first. With none, the part cannot be made. */
  readonly candidates: readonly unknown[];
  /** Parts that give the same id change together, each to its own candidate of that rank. */
  readonly sharedId?: string;
  /** Keeps the solver from trying values that the contract compared the part with. */
  readonly isClosed?: boolean;
  /** Makes a candidate of a value that evidence suggests, in place of the usual way for its form. */
  readonly fromOperand?: Parameter["fromOperand"];
}

export interface ArgumentSources {
  readonly now: Now;
  /**
   * It is asked of every part, a list or a record before what is in it. Undefined leaves the part to the likely values.
   * There are no likely addresses, so it must give those.
   * @param likely For a leaf, the candidates that it would otherwise have.
   */
  readonly candidatesFor: (form: Form, place: FormPlace, likely: readonly unknown[]) => OwnCandidates | undefined;
  /** Whether an optional value is likelier to be accepted if it is left out. By default none is. */
  readonly isBetterAbsent?: (item: Form, place: FormPlace) => boolean;
  /** The lengths to try for a list or a map, the likeliest first. @param shared That of the call's other lists. */
  readonly lengthsFor?: (form: Form, shared: number) => readonly number[];
}

export interface ArgumentPart {
  readonly path: string;
  /** The id under which an operand changes this part alone, even if it lies in a list. */
  readonly id: string;
  readonly place: FormPlace;
  readonly form: Form;
  readonly value: unknown;
}

export interface ChosenArguments {
  readonly args: Fields;
  /** False if an argument could not be made, and so is left out. */
  readonly isComplete: boolean;
  /** The choices that went into them. The id of one that concerns a single part is that part's path, and a mark. */
  readonly parameters: readonly Parameter[];
  /** By parameter's id. */
  readonly sent: ReadonlyMap<string, unknown>;
  /** Every value that was made, each after those inside it. */
  readonly parts: readonly ArgumentPart[];
}

const DEEPEST = 7;
const LONGEST_LIST = 32;
/** Lists that are passed together mostly need one length, so they share a parameter besides each having its own. */
const SHARED_LENGTH: Parameter<number> = { id: "(lengths)", name: "length", candidates: [2, 1, 3, 0] };

const BLAMED_BY: Readonly<Partial<Record<Meaning, Topic>>> = {
  amount: "blames an amount",
  floor: "blames an amount",
  ceiling: "blames an amount",
  time: "blames the time",
  ledger: "blames the time",
  duration: "blames the time",
  asset: "blames a token",
  admin: "blames the caller",
};

function blamedBy(form: Form, name: string): Topic[] {
  let meaning: Meaning | undefined;
  if (form.kind === "integer") meaning = meaningOfNumber(form, name);
  else if (form.kind === "address") meaning = meaningOf(name, "address");
  const topic = meaning && BLAMED_BY[meaning];
  return topic ? [topic] : [];
}

/** The id of the parameter that says how many items a list or a map has. */
export const lengthIdOf = (path: string): string => `${path}[]`;

/** The id of a part's path, for an item at this place in its list. */
export const itemIdOf = (path: string, index: number): string => `${path}@${index}`;

const partIdOf = ({ path, position }: FormPlace): string => (position ? itemIdOf(path, position.index) : path);

const lengthFrom = (operand: unknown): number | undefined =>
  typeof operand === "number" && operand <= LONGEST_LIST ? operand : undefined;

/** A flag or an enum has all of its values among its candidates already. */
function operandReader(form: Form): Parameter["fromOperand"] {
  if (form.kind === "text" || form.kind === "bytes") return (operand) => fitScalar(operand, form);
  if (form.kind !== "integer") return undefined;
  return (operand) => {
    const value = fitScalar(operand, form) as bigint | undefined;
    return value === undefined ? undefined : integerAs(form, value);
  };
}

export function chooseArguments(
  inputs: readonly NamedForm[],
  assignment: Assignment,
  sources: ArgumentSources,
): ChosenArguments {
  const context = rankingContext(sources.now);
  const parameters = new Map<string, Parameter>();
  const sent = new Map<string, unknown>();
  const parts: ArgumentPart[] = [];
  /** By path, the latest form that has parts. */
  const compounds = new Map<string, Form>();

  // The items of a list share their parameters, and the first item stands for them all.
  function choose<T>(parameter: Parameter<T>): T {
    const value = valueOf(parameter, assignment);
    if (!parameters.has(parameter.id)) {
      parameters.set(parameter.id, parameter);
      sent.set(parameter.id, value);
    }
    return value;
  }

  function chooseAmong(own: OwnCandidates, form: Form, place: FormPlace): Made | undefined {
    const { candidates, sharedId, isClosed = sharedId !== undefined } = own;
    if (candidates.length === 0) return undefined;
    const { path, name } = place;
    const fromOperand = own.fromOperand ?? (isClosed ? undefined : operandReader(form));
    const parameter = { id: sharedId ?? path, name: path, candidates, blamedBy: blamedBy(form, name), fromOperand };
    const shared = choose(parameter);
    const ownChoice = assignment.get(partIdOf(place));
    return { value: (ownChoice && "operand" in ownChoice ? fromOperand?.(ownChoice.operand) : undefined) ?? shared };
  }

  function chooseLength({ path }: FormPlace): number {
    const shared = choose(SHARED_LENGTH);
    const candidates = sources.lengthsFor?.(compounds.get(path) as Form, shared) ?? [shared, 0, 1, 2];
    const length = choose({ id: lengthIdOf(path), name: path, candidates, fromOperand: lengthFrom });
    // Code compares small numbers all the time, so a length is not sought among the operands.
    sent.delete(lengthIdOf(path));
    return length;
  }

  function choosePresence(place: FormPlace): boolean {
    const form = compounds.get(place.path);
    const isAbsent = form?.kind === "optional" && sources.isBetterAbsent?.(form.item, place);
    return choose({ id: `${place.path}?`, name: place.path, candidates: isAbsent ? [false, true] : [true, false] });
  }

  const builder = valueBuilder({
    deepest: DEEPEST,
    around(form, place, build) {
      if (!isLeaf(form)) compounds.set(place.path, form);
      const own = isLeaf(form) ? undefined : sources.candidatesFor(form, place, []);
      const made = own ? chooseAmong(own, form, place) : build();
      if (made) parts.push({ path: place.path, id: partIdOf(place), place, form, value: made.value });
      return made;
    },
    leaf(form, place) {
      const likely = likelyCandidates(form, place, context);
      return chooseAmong(sources.candidatesFor(form, place, likely) ?? { candidates: likely }, form, place);
    },
    isPresent: choosePresence,
    lengthOf: chooseLength,
    caseOf: (tags, { path }) => choose({ id: `${path}|`, name: path, candidates: tags }),
  });

  const made = inputs.flatMap(({ name, form }) => {
    const argument = walk(form, placeOfParameter(name), builder);
    return argument ? [[name, argument.value] as const] : [];
  });
  const isComplete = made.length === inputs.length;
  return { args: Object.fromEntries(made), isComplete, parameters: [...parameters.values()], sent, parts };
}
