// The contract's views, which show a difference that no step's own call does.
import {
  type Contract,
  functionsOf,
  liveArguments,
  nameOf,
  type Participant,
  type SuiteContext,
} from "../../../chains/soroban/index.js";
import { type AddressRules, portOf } from "../../../contract/index.js";
import { addressesIn } from "../../arguments.js";

/** Together they are chosen as often as one ordinary handler. */
const WEIGHT = 1;
const MOST_HOLDERS = 64;

export type Read = readonly [label: string, read: () => unknown];

export class Views {
  /** The names of the handlers that call them. */
  readonly handlers: readonly string[];
  private readonly views: ReturnType<typeof functionsOf>;
  private readonly addresses: AddressRules;

  constructor(
    private readonly context: SuiteContext,
    private readonly contract: Contract,
    accept: readonly string[],
  ) {
    this.addresses = portOf(context.world, "differential").addresses;
    this.views = functionsOf(contract).filter((it) => it.isView && !accept.includes(it.name));
    this.handlers = this.declareHandlers();
  }

  /** Those whom the contract's storage names. */
  holders(): string[] {
    const entries = this.context.world.entries({ contract: this.contract, loaded: MOST_HOLDERS });
    return addressesIn({ stored: entries.map(({ key, value }) => [key, value]) }, this.addresses);
  }

  /** Those that take nothing, or one of the addresses in a value. */
  *readsOf(value: unknown): Generator<Read> {
    const name = nameOf(this.contract);
    const people = new Set(addressesIn({ value }, this.addresses));
    for (const { name: view, inputs } of this.views) {
      const call = this.contract[view] as Contract[string];
      const [input, ...more] = inputs;
      if (!input) yield [`${name}.${view}()`, call];
      if (input?.type === "Address" && more.length === 0) {
        for (const person of people)
          yield [`${name}.${view}(${nameOf(person)})`, (): unknown => call({ [input.name]: person })];
      }
    }
  }

  /** As a step, a view gets live arguments, and whatever the new code does in it besides answering is seen too. */
  private declareHandlers(): string[] {
    const { world, handler } = this.context;
    const { contract } = this;
    const views = this.views.filter(({ inputs }) => inputs.every(({ type }) => !/\bVal\b/.test(type)));
    const actors: Participant[] = views.length > 0 ? world.actors("reader") : [];
    return views.map(({ name }) => {
      const live = liveArguments(world, { actors });
      const label = `view ${name}`;
      handler(label, {
        actors,
        auxiliary: true,
        panics: "reject",
        weight: WEIGHT / views.length,
        args: (actor) => live(contract, name, actor),
        call: (_, args): unknown => contract[name]?.(args),
      });
      return label;
    });
  }
}
