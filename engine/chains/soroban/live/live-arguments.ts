// Arguments for any function of any contract, drawn from the state that it is in.
import fc, { Arbitrary, type Random, type Stream, type Value } from "fast-check";
import * as z from "zod";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { pick } from "../../../core/values/random.js";
import { attempt } from "../../../core/chain/stage.js";
import { suggest, validate } from "../../../core/validate.js";
import { addressOption } from "../asset.js";
import { type Address, specOf, type UntypedMethods } from "../client.js";
import { SAMPLE } from "../ledger-entries.js";
import { withoutAliases } from "../spec/aliases.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { wasmConstants } from "../wasm-constants.js";
import type { World } from "../world.js";
import type { Scene } from "./leaves.js";
import { Shapes } from "./shapes.js";
import { Stock } from "./stock.js";

export interface LiveOptions {
  readonly actors: readonly Address[];
  /** Contracts with the SEP-41 interface. */
  readonly tokens?: readonly Participant[];
  /** Others that a call may name. */
  readonly contracts?: readonly Address[];
  /** Of code that is uploaded. */
  readonly hashes?: readonly Uint8Array[];
}

type ArgumentsOf<Method> = Method extends (args: infer Args) => unknown ? (Args extends object ? Args : object) : never;

/** @param given Values, or arbitraries, for some of the parameters. A parameter that needs a `Val` is left out. */
export type LiveArguments = <Client extends Participant, Name extends keyof Client & string>(
  contract: Client,
  name: Name,
  actor: Address,
  given?: {
    readonly [Key in keyof ArgumentsOf<Client[Name]>]?:
      ArgumentsOf<Client[Name]>[Key] | Arbitrary<ArgumentsOf<Client[Name]>[Key]>;
  },
) => Arbitrary<ArgumentsOf<Client[Name]>>;

const liveOptions = z.strictObject({
  actors: z.array(addressOption).min(1, "expected at least one actor"),
  tokens: z.array(addressOption).default([]),
  contracts: z.array(addressOption).default([]),
  hashes: z.array(z.instanceof(Uint8Array)).default([]),
});

/** Most of a Wasm's small literals are offsets and tags, and most of its large ones are packed values. */
const looksChosen = (value: bigint): boolean =>
  value >= 10n && (value % 10n === 0n || (value + 1n) % 100n === 0n || (value - 1n) % 100n === 0n);

/** Sets the scene before each draw, so that a draw depends on nothing but the state and its randomness. */
class Staged extends Arbitrary<Fields> {
  constructor(
    private readonly record: Arbitrary<Fields>,
    private readonly setScene: () => void,
  ) {
    super();
  }

  generate(random: Random): Value<Fields> {
    this.setScene();
    return this.record.generate(random, undefined);
  }

  canShrinkWithoutContext(value: unknown): value is Fields {
    return this.record.canShrinkWithoutContext(value);
  }

  shrink(value: Fields, context: unknown): Stream<Value<Fields>> {
    return this.record.shrink(value, context);
  }
}

interface Repertoire extends Pick<Scene, "constants" | "texts"> {
  readonly shapes: Shapes;
  readonly functions: Map<string, (readonly [string, Arbitrary<unknown> | undefined])[]>;
}

export function liveArguments(world: World, options: LiveOptions): LiveArguments {
  const { actors, tokens, contracts, hashes } = validate(liveOptions, options, "liveArguments");
  const named = new Set([...actors, ...tokens, ...contracts].map(addressOf));
  const repertoires = new Map<ContractSpec, Repertoire>();
  let scene: Scene;

  function repertoireOf(spec: ContractSpec): Repertoire {
    let repertoire = repertoires.get(spec);
    if (!repertoire) {
      const { integers = [], texts = [] } = spec.code ? wasmConstants(spec.code) : {};
      const words = texts.filter((text) => /^\w{2,32}$/.test(text));
      repertoire = {
        constants: integers.filter(looksChosen),
        texts: words,
        shapes: new Shapes(spec, () => scene),
        functions: new Map(),
      };
      repertoires.set(spec, repertoire);
    }
    return repertoire;
  }

  function sceneFor(contract: Participant, actor: Address, { constants, texts }: Repertoire, given: Fields): Scene {
    const address = addressOf(contract);
    let stock: Stock | undefined;
    const stocked = (): Stock => (stock ??= new Stock(world.entries({ contract, loaded: SAMPLE }), addressOf(actor)));
    const balance: Scene["balance"] = (random, whose) => {
      if (tokens.length === 0) return undefined;
      const token = pick(tokens, random) as Participant & UntypedMethods;
      const [holder] = specOf(token, "liveArguments: tokens").functions.get("balance")?.inputs ?? [];
      const { value } = attempt(
        (): unknown => holder && token.balance?.({ [holder.name]: whose === "actor" ? actor : contract }),
      );
      return typeof value === "bigint" || typeof value === "number" ? BigInt(value) : undefined;
    };
    return {
      now: world.now,
      stock: stocked,
      balance,
      constants,
      texts,
      actor,
      actors,
      tokens,
      contracts: [contract, ...contracts.filter((it) => addressOf(it) !== address)],
      strangers: () => stocked().addresses.filter((it) => it !== address && !named.has(it)),
      hashes: hashes.length > 0 ? hashes : [world.wasmHash(contract) ?? []].flat(),
      numbers: [],
      addresses: Object.values(given).includes(actor) ? [actor] : [],
      length: undefined,
    };
  }

  return ((contract: Participant, name: string, actor: Address, written: Fields = {}): Arbitrary<Fields> => {
    const spec = specOf(contract, "the function from liveArguments");
    const repertoire = repertoireOf(spec);
    const entry = spec.functions.get(name);
    if (!entry)
      throw new TypeError(`the contract has no function "${name}". ${suggest(name, [...spec.functions.keys()])}`);
    const given = withoutAliases(written, entry.inputs);
    const inputs =
      repertoire.functions.get(name) ??
      entry.inputs.map((it) => [it.name, repertoire.shapes.of(it.type, it.name)] as const);
    repertoire.functions.set(name, inputs);
    const unknown = Object.keys(given).find((key) => !inputs.some(([input]) => input === key));
    if (unknown !== undefined)
      throw new TypeError(
        `${name} has no parameter "${unknown}". ${suggest(
          unknown,
          inputs.map(([input]) => input),
        )}`,
      );
    const fields = inputs.flatMap(([input, drawn]) => {
      if (!Object.hasOwn(given, input)) return drawn ? [[input, drawn] as const] : [];
      const value = given[input];
      return [[input, value instanceof Arbitrary ? (value as Arbitrary<unknown>) : fc.constant(value)] as const];
    });
    const record = fc.record(Object.fromEntries(fields), { noNullPrototype: true });
    return new Staged(record, () => (scene = sceneFor(contract, actor, repertoire, given)));
  }) as LiveArguments;
}
