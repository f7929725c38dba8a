// Arguments for any function of any contract, drawn from the state that it is in.
import type { Arbitrary } from "fast-check";
import * as z from "zod";
import {
  type ContractInterface,
  type FunctionForm,
  type NamedForm,
  portOf,
  type WorldPort,
} from "../../../contract/index.js";
import { addressOf, isParticipant, type Participant } from "../../../core/chain/participant.js";
import { suggest, validate } from "../../../core/validate.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { withSignatures } from "../../proofs/signed-draws.js";
import { Token } from "../../tokens/index.js";
import type { DrawContext } from "../likely/context.js";
import { placeOfParameter } from "../walk.js";
import { CallArbitrary, type CallParameter, givenParameter } from "./call-arbitrary.js";
import { liveOf, type LivePart } from "./live-of.js";
import { LiveState, type LiveWorld } from "./live-state.js";

export interface LiveOptions {
  readonly actors: readonly (Participant | string)[];
  /** Contracts with the interface of the chain's fungible tokens. */
  readonly tokens?: readonly Participant[];
  /** Others that a call may name, and whose records it may take values from. */
  readonly contracts?: readonly (Participant | string)[];
  /** Of code that is uploaded. */
  readonly hashes?: readonly Uint8Array[];
}

type ArgumentsOf<Method> = Method extends (args: infer Args) => unknown ? (Args extends object ? Args : object) : never;

/** @param given Values, or arbitraries, for some of the parameters. */
export type LiveArguments = <Client extends Participant, Name extends keyof Client & string>(
  contract: Client,
  name: Name,
  actor: Participant | string,
  given?: {
    readonly [Key in keyof ArgumentsOf<Client[Name]>]?:
      ArgumentsOf<Client[Name]>[Key] | Arbitrary<ArgumentsOf<Client[Name]>[Key]>;
  },
) => Arbitrary<ArgumentsOf<Client[Name]>>;

function checkOptions(options: LiveOptions, { addresses }: WorldPort): Required<LiveOptions> {
  const address = z.custom<Participant | string>(
    (value) => isParticipant(value) || addresses.isAddress(value),
    "expected an actor, a contract or an address",
  );
  const schema = z.strictObject({
    actors: z.array(address).min(1, "expected at least one actor"),
    tokens: z.array(z.custom<Participant>(isParticipant, "expected a token")).default([]),
    contracts: z.array(address).default([]),
    hashes: z.array(z.instanceof(Uint8Array)).default([]),
  });
  return validate(schema, options, "liveArguments");
}

/** In compiled code most small literals are offsets and tags, and most large ones are packed values. */
const looksChosen = (value: bigint): boolean =>
  value >= 10n && (value % 10n === 0n || (value + 1n) % 100n === 0n || (value - 1n) % 100n === 0n);

interface LiveFunction {
  readonly called: FunctionForm;
  /** By parameter's name. One that cannot be drawn has none. */
  readonly parts: ReadonlyMap<string, LivePart | undefined>;
}

/** What is worked out once for each code. */
interface CodeDraws extends Pick<DrawContext, "constants" | "texts"> {
  readonly shape: ContractInterface;
  readonly functions: Map<string, LiveFunction>;
}

/** The given values under their parameters' own names. An alias that is given beside its name is refused. */
function byOwnName(given: Fields, name: string, inputs: readonly NamedForm[]): Map<string, unknown> {
  const values = new Map<string, unknown>();
  for (const [key, value] of Object.entries(given)) {
    const input = inputs.find((it) => it.name === key || (it.alias === key && !Object.hasOwn(given, it.name)));
    if (!input) {
      const names = inputs.map((it) => it.name);
      throw new TypeError(`${name} has no parameter "${key}". ${suggest(key, names)}`);
    }
    values.set(input.name, value);
  }
  return values;
}

class LiveSource {
  private readonly codes = new Map<ContractInterface, CodeDraws>();
  private readonly world: LiveWorld;
  /** That of the draw in progress. The arbitraries of leaves are made once, so they reach it through here. */
  private context: DrawContext | undefined;

  constructor(
    private readonly port: WorldPort,
    { actors, tokens, contracts, hashes }: Required<LiveOptions>,
  ) {
    this.world = {
      port,
      actors,
      tokens: new Map(tokens.map((token) => [addressOf(token), new Token(port, token)])),
      contracts,
      hashes,
      named: new Map([...contracts, ...tokens, ...actors].map((it) => [addressOf(it), it])),
    };
  }

  argumentsFor(contract: Participant, name: string, actor: Participant | string, given: Fields): Arbitrary<Fields> {
    const code = this.codeOf(contract);
    const { called, parts } = this.functionOf(code, name);
    const values = byOwnName(given, name, called.inputs);
    const parameters = [...parts].flatMap(([input, part]): CallParameter[] => {
      if (values.has(input)) return [givenParameter(input, values.get(input))];
      return part ? [{ name: input, arbitrary: part.arbitrary, part }] : [];
    });
    const isActorGiven = [...values.values()].includes(actor);
    const unsigned = new CallArbitrary(called, parameters, () => {
      const state = new LiveState(this.world, contract, actor, code);
      if (isActorGiven) state.drawnAddresses.push(actor);
      this.context = state;
      return state;
    });
    return withSignatures(unsigned, this.port, { contract, function: name }, values.keys());
  }

  private codeOf(contract: Participant): CodeDraws {
    const shape = this.port.interfaceOf(contract);
    const code = this.codes.get(shape) ?? {
      shape,
      constants: shape.constants.integers.filter(looksChosen),
      texts: shape.constants.texts.filter((text) => /^\w{2,32}$/.test(text)),
      functions: new Map(),
    };
    this.codes.set(shape, code);
    return code;
  }

  private functionOf({ shape, functions }: CodeDraws, name: string): LiveFunction {
    const known = functions.get(name);
    if (known) return known;
    const called = shape.functions.find((it) => it.name === name);
    if (!called) {
      const names = shape.functions.map((it) => it.name);
      throw new TypeError(`the contract has no function "${name}". ${suggest(name, names)}`);
    }
    const context = (): DrawContext => this.context as DrawContext;
    const partOf = (input: NamedForm): LivePart | undefined =>
      liveOf(input.form, placeOfParameter(input.name), context, this.port.addresses);
    const made = { called, parts: new Map(called.inputs.map((input) => [input.name, partOf(input)])) };
    functions.set(name, made);
    return made;
  }
}

/** @param world A suite's, on any chain. */
export function liveArguments(world: object, options: LiveOptions): LiveArguments {
  const port = portOf(world, "liveArguments");
  const source = new LiveSource(port, checkOptions(options, port));
  return ((contract: Participant, name: string, actor: Participant | string, given: Fields = {}) =>
    source.argumentsFor(contract, name, actor, given)) as LiveArguments;
}
