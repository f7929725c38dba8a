// Which of a contract's functions initialise it, and in what order.
import type { FunctionForm } from "../../../contract/interface.js";
import type { NamedCode, ScratchLedger, TracedCall } from "../../../contract/scratch-ledger.js";
import { isInitializerName, meaningOf } from "../../words/meaning.js";
import { says } from "../../words/says.js";
import { scalarsIn, writesOf } from "../evidence/keys.js";
import type { SetUpCall } from "./set-up-call.js";

/** Every order of them is tried. */
const MOST_INITIALIZERS = 4;

export interface InitializerCandidates {
  /** If this one cannot be made to work, set-up is stuck. */
  readonly main: FunctionForm | undefined;
  /** Each of these is one only if it works just once. */
  readonly others: readonly FunctionForm[];
}

/** With neither a constructor nor any such name, the main one is what first gives the contract an admin. */
export function initializerCandidates(code: NamedCode, tokenFunctions: readonly string[]): InitializerCandidates {
  const writers = code.interface.functions
    .filter(({ name }) => code.writers.has(name) && !tokenFunctions.includes(name))
    .sort((left, right) => (left.name < right.name ? -1 : 1));
  const named = writers.filter(({ name }) => isInitializerName(name));
  const partial = writers.filter((it) => !named.includes(it) && says(it.name, "initializer of a part"));
  const namesAdmin = ({ name, inputs }: FunctionForm): boolean =>
    says(name, "perhaps an initializer") &&
    inputs.some((it) => it.form.kind === "address" && meaningOf(it.name, "address") === "admin");
  const isAdminInitialized = partial.some(({ name }) => says(name, "admin"));
  const guessed = code.hasConstructor || isAdminInitialized ? [] : writers.filter(namesAdmin);
  const [main] = [...named, ...guessed.sort((left, right) => right.inputs.length - left.inputs.length)];
  return { main, others: [...named, ...partial].filter((it) => it !== main).slice(0, MOST_INITIALIZERS - 1) };
}

export interface InitializerOrder {
  readonly calls: readonly SetUpCall[];
  /** All that worked in some order, although another may have taken their place. */
  readonly usable: ReadonlySet<SetUpCall>;
}

/** Those of the contract as a whole, and not of one user or one order. */
const settingsAddedBy = ({ effects }: TracedCall): number =>
  writesOf(effects).filter(({ key, isNew }) => isNew && key.data.length === 0).length;

/** Of two initialisers that exclude each other, one may keep what the contract is for in a record under an id. */
const fieldsAddedBy = ({ effects }: TracedCall): number =>
  writesOf(effects).flatMap(({ key, isNew, value }) =>
    isNew && key.data.length > 0 && value instanceof Map ? scalarsIn(value) : [],
  ).length;

/**
 * Finds the order that stores the most settings with the fewest calls. It leaves the ledger as it was.
 * @param attempt Makes the call as well as it can be made, and keeps its effects.
 * @param repeat Makes it again, with the same arguments, and undoes that.
 */
export function orderInitializers(
  { port: { stage } }: ScratchLedger,
  main: SetUpCall | undefined,
  others: readonly SetUpCall[],
  attempt: (call: SetUpCall) => TracedCall,
  repeat: (call: SetUpCall) => TracedCall,
): InitializerOrder {
  const usable = new Set<SetUpCall>();
  let best = { calls: [] as readonly SetUpCall[], settings: -1 };

  // One that is given fewer addresses than the main one, as a migration is, stores those that it was built with.
  const addressCountOf = (calls: readonly SetUpCall[]): number =>
    calls.flatMap(({ parts }) => parts).filter(({ form }) => form.kind === "address").length;
  const canStandAlone = (calls: readonly SetUpCall[]): boolean =>
    calls.length > 0 &&
    (!main || !usable.has(main) || calls.includes(main) || addressCountOf(calls) >= addressCountOf([main]));

  function extend(calls: readonly SetUpCall[], settings: number): void {
    const isBetter = settings === best.settings ? calls.length < best.calls.length : settings > best.settings;
    if (isBetter && canStandAlone(calls)) best = { calls, settings };
    for (const next of [main ?? [], others].flat().filter((it) => !calls.includes(it))) {
      stage.excursion("an initialiser", () => {
        const made = attempt(next);
        if (made.effects.error) return;
        const added = settingsAddedBy(made);
        if (next !== main && (added === 0 || !repeat(next).effects.error)) return;
        usable.add(next);
        extend([...calls, next], settings + added + fieldsAddedBy(made));
      });
    }
  }

  extend([], 0);
  return { calls: main && !usable.has(main) ? [...best.calls, main] : best.calls, usable };
}
