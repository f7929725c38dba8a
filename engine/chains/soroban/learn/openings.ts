// Gets past a contract's constructor and its initialiser.
import type { ChainCall } from "../call-types.js";
import { pick, randomFrom } from "../../../core/values/random.js";
import { NO_CONSTRUCTOR } from "../create.js";
import { isInitializerName, meaningOf } from "../../../infer/words/meaning.js";
import { SEP41 } from "../sep41.js";
import { CONSTRUCTOR } from "../spec/contract-spec.js";
import type { FunctionEntry } from "../spec/entries.js";
import type { Given, Opening } from "./blueprint.js";
import type { Casting } from "./casting.js";
import { type Dials, Guess } from "./settings-guess.js";
import type { Workshop } from "./workshop.js";
import { says } from "../../../infer/words/says.js";

const MOST_TRIES = 500;
/** A longer refusal got further. One that is only a little shorter may be on the way to a longer. */
const SETBACK = 0.97;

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
  private dials: Dials = new Map();
  private sizes: ReadonlyMap<string, number> = new Map();

  constructor(
    readonly given: Given,
    private readonly entry: FunctionEntry,
    private readonly others: readonly Given[],
    private readonly casting: Casting,
  ) {}

  /** The best so far. Asking casts every address that it needs. */
  opening(dials = this.dials): Opening {
    const guess = new Guess(this.given, this.others, this.casting, dials);
    const args = guess.fields(this.entry.inputs);
    this.sizes = guess.sizes;
    return { function: this.entry.name, args };
  }

  /** The parts of the best arguments so far. */
  get parts(): Guess["parts"] {
    const guess = new Guess(this.given, this.others, this.casting, this.dials);
    guess.fields(this.entry.inputs);
    return guess.parts;
  }

  /** The best so far with one dial moved on, for each of its dials. */
  neighbours(): Map<string, Opening> {
    this.opening();
    const turned = (dial: string): Dials => new Map(this.dials).set(dial, (this.dials.get(dial) ?? 0) + 1);
    return new Map([...this.sizes.keys()].map((dial) => [dial, this.opening(turned(dial))]));
  }

  /** Turns the dials until the call succeeds or shows that something else is missing. It leaves the ledger as it was. */
  search(workshop: Workshop, isTelling: (call: ChainCall) => boolean): void {
    const attempt = (dials: Dials): ChainCall => {
      const start = workshop.stage.save();
      const call = workshop.open(this.given, this.opening(dials));
      workshop.stage.restore(start);
      workshop.chain.release(start.chain);
      return call;
    };
    const random = randomFrom();
    const errors = new Set<string>();
    let walk = this.dials;
    let reach = 0;
    let furthest = 0;
    for (let tries = 0; tries < MOST_TRIES && (tries === 0 || this.sizes.size > 0); tries++) {
      const dials = new Map(walk);
      for (let turns = tries === 0 ? 0 : pick([1, 1, 1, 2, 3], random); turns > 0; turns--) {
        const [dial, size] = pick([...this.sizes], random);
        dials.set(dial, random.nextInt(0, size - 1));
      }
      const call = attempt(dials);
      if (!call.error || isTelling(call)) {
        this.dials = dials;
        if (!call.error) this.relax((it) => !attempt(it).error);
        return;
      }
      const instructions = call.error.kind === "over_limit" ? 0 : (call.resources?.instructions ?? 0);
      if (instructions >= reach * SETBACK || (!errors.has(call.error.name) && tries % 2 === 0)) {
        walk = dials;
        reach = instructions;
      }
      if (instructions > furthest / SETBACK) {
        this.dials = dials;
        furthest = instructions;
      }
      errors.add(call.error.name);
    }
  }

  /** Puts back each dial that need not have been turned, or as far back as it will go. */
  private relax(passes: (dials: Dials) => boolean): void {
    for (const [dial, position] of this.dials) {
      const earlier = Array.from({ length: position }, (_, at) => new Map(this.dials).set(dial, at)).find(passes);
      this.dials = earlier ?? this.dials;
    }
  }
}
