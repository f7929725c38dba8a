import type { Random } from "fast-check";
import type { Participant } from "../chain/participant.js";
import { coin, inWeightedOrder } from "../values/random.js";
import type { Handler } from "../suite/suite.js";

/** Not zero: an unfavoured handler may be the only one that can run, or the one step that a bug needs. */
const UNFAVOURED = 1 / 32;
const COSTLY_HANDLERS_RUN_IN_ONE_CASE_OF = 16;

function favours<T>(items: Iterable<T>, random: Random): Map<T, number> {
  const evenly = random.nextInt(0, 3) === 0;
  return new Map([...items].map((item) => [item, evenly || coin(random) ? 1 : UNFAVOURED]));
}

/**
 * One case's taste in handlers and actors. Under an even mix, a step that undoes progress comes too often for a deep
 * state ever to be reached.
 */
export class Swarm {
  private readonly handlerWeights: number[];
  private readonly actorWeights: Map<Participant, number>;

  constructor(
    private readonly handlers: readonly Handler[],
    costly: readonly string[],
    private readonly random: Random,
    favour?: ReadonlyMap<string, number>,
  ) {
    const affordable = (handler: Handler): boolean =>
      !costly.includes(handler.name) || random.nextInt(1, COSTLY_HANDLERS_RUN_IN_ONE_CASE_OF) === 1;
    const liked = favour ? handlers.map((it) => [it, favour.get(it.name) ?? 1] as const) : favours(handlers, random);
    this.handlerWeights = [...liked].map(([it, liking]) => (affordable(it) ? it.weight * liking : 0));
    const actors = new Set(handlers.flatMap((handler) => handler.actors));
    this.actorWeights = favour ? new Map([...actors].map((it) => [it, 1])) : favours(actors, random);
  }

  /** Every pair of a handler and one of its actors, in the order in which to try them for one step. */
  *choices(): Generator<readonly [Handler, Participant]> {
    for (const handler of inWeightedOrder(this.handlers, this.handlerWeights, this.random)) {
      const weights = handler.actors.map((actor) => this.actorWeights.get(actor) ?? 0);
      for (const actor of inWeightedOrder(handler.actors, weights, this.random)) yield [handler, actor];
    }
  }

  allows(handler: Handler): boolean {
    return (this.handlerWeights[this.handlers.indexOf(handler)] ?? 0) > 0;
  }

  retire(handler: Handler): void {
    this.handlerWeights[this.handlers.indexOf(handler)] = 0;
  }
}
