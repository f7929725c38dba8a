// Gets past a contract's constructor and its initialiser.
import type { ChainCall } from "../call-types.js";
import type { NamedForm } from "../../../contract/interface.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { alternatives, type Assignment, LIKELIEST, solveArguments, type Trial } from "../../../infer/solver/index.js";
import { type ArgumentPart, type ArgumentSources, chooseArguments } from "../../../infer/values/index.js";
import { namedForms } from "../interface.js";
import { NO_CONSTRUCTOR } from "../create.js";
import { isInitializerName, meaningOf } from "../../../infer/words/meaning.js";
import { SEP41 } from "../sep41.js";
import { CONSTRUCTOR } from "../spec/contract-spec.js";
import type { FunctionEntry } from "../spec/entries.js";
import type { Given, Opening } from "./blueprint.js";
import type { Casting } from "./casting.js";
import { setUpSources } from "./set-up-sources.js";
import type { Workshop } from "./workshop.js";
import { says } from "../../../infer/words/says.js";

const MOST_TRIES = 500;

/** With neither a constructor nor such a name, it is what first gives the contract an admin. */
function initializerOf({ wasm: { spec, exports } }: Given): FunctionEntry | undefined {
  const writers = spec.callable.filter(({ name }) => exports.get(name)?.writes && !Object.hasOwn(SEP41, name));
  const named = writers.find(({ name }) => isInitializerName(name));
  if (named || spec.functions.has(CONSTRUCTOR)) return named;
  const namesAdmin = ({ name, inputs }: FunctionEntry): boolean =>
    says(name, "perhaps an initializer") &&
    inputs.some((it) => it.type === "address" && meaningOf(it.name, "address") === "admin");
  return writers.filter(namesAdmin).sort((left, right) => right.inputs.length - left.inputs.length)[0];
}

export function openingsOf(given: Given): FunctionEntry[] {
  const constructor = given.wasm.spec.functions.get(CONSTRUCTOR) ?? NO_CONSTRUCTOR;
  return [constructor, initializerOf(given) ?? []].flat();
}

export class Opener {
  private assignment: Assignment = LIKELIEST;
  private readonly inputs: readonly NamedForm[];
  private readonly sources: ArgumentSources;

  constructor(
    readonly given: Given,
    private readonly entry: FunctionEntry,
    others: readonly Given[],
    casting: Casting,
  ) {
    this.inputs = namedForms(entry.inputs, given.wasm.spec);
    this.sources = setUpSources(given, others, casting);
  }

  /** The best so far. Asking gives a part to every address that it needs. */
  opening(assignment = this.assignment): Opening {
    return { function: this.entry.name, args: chooseArguments(this.inputs, assignment, this.sources).args };
  }

  /** The parts of the best arguments so far. */
  get parts(): readonly ArgumentPart[] {
    return chooseArguments(this.inputs, this.assignment, this.sources).parts;
  }

  /** By the path of each part that could be otherwise: the best so far with that part changed. */
  neighbours(): [path: string, opening: Opening][] {
    const { parameters } = chooseArguments(this.inputs, this.assignment, this.sources);
    return parameters.flatMap((parameter): [string, Opening][] => {
      const [changed] = alternatives(this.assignment, parameter);
      const isOfOnePart = parameter.id.startsWith(parameter.name);
      return changed && isOfOnePart ? [[parameter.name, this.opening(changed)]] : [];
    });
  }

  /** Seeks arguments with which the call succeeds, or shows that something else is missing. It leaves the ledger as it was. */
  search(workshop: Workshop, isTelling: (call: ChainCall) => boolean): void {
    const attempt = (args: Fields): Trial => {
      const opening = { function: this.entry.name, args };
      const start = workshop.stage.save();
      const call = workshop.open(this.given, opening);
      workshop.stage.restore(start);
      workshop.chain.release(start.chain);
      const { error } = call;
      return {
        effects: { error, progress: error ? (call.resources?.instructions ?? 0) : 0 },
        endsSearch: error !== undefined && isTelling(call),
        comparisons: () => workshop.comparisonsOf(this.given, opening),
      };
    };
    const solution = solveArguments(this.inputs, this.sources, attempt, {
      mostTries: MOST_TRIES,
      start: this.assignment,
    });
    this.assignment = solution?.assignment ?? this.assignment;
  }
}
