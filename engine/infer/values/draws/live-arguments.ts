// Arguments for any function of any contract, drawn from the state that it is in.
import fc, { Arbitrary, type Random, type Stream, type Value } from "fast-check";
import * as z from "zod";
import { type ContractInterface, type NamedForm, portOf, type WorldPort } from "../../../contract/index.js";
import { addressOf, isParticipant, type Participant } from "../../../core/chain/participant.js";
import { suggest, validate } from "../../../core/validate.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { pick } from "../../../core/values/random.js";
import { withSignatures } from "../../proofs/signed-draws.js";
import { isWhole, StateIndex } from "../../state/index.js";
import { Token } from "../../tokens/index.js";
import type { DrawContext } from "../likely/context.js";
import { liveOf } from "./live-of.js";

export interface LiveOptions {
  readonly actors: readonly (Participant | string)[];
  /** Contracts with the interface of the chain's fungible tokens. */
  readonly tokens?: readonly Participant[];
  /** Others that a call may name. */
  readonly contracts?: readonly (Participant | string)[];
  /** Of code that is uploaded. */
  readonly hashes?: readonly Uint8Array[];
}

type ArgumentsOf<Method> = Method extends (args: infer Args) => unknown ? (Args extends object ? Args : object) : never;

/** @param given Values, or arbitraries, for some of the parameters. A parameter that needs a `Val` is left out. */
export type LiveArguments = <Client extends Participant, Name extends keyof Client & string>(
  contract: Client,
  name: Name,
  actor: Participant | string,
  given?: {
    readonly [Key in keyof ArgumentsOf<Client[Name]>]?:
      ArgumentsOf<Client[Name]>[Key] | Arbitrary<ArgumentsOf<Client[Name]>[Key]>;
  },
) => Arbitrary<ArgumentsOf<Client[Name]>>;

/** A snapshot may give a contract a million entries, and a draw reads only about so many of those. */
const ENTRIES_READ = 24;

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

/** Makes a new context for each draw, so that a draw depends on nothing but the state and its randomness. */
class CallArbitrary extends Arbitrary<Fields> {
  constructor(
    private readonly record: Arbitrary<Fields>,
    private readonly beginDraw: () => void,
  ) {
    super();
  }

  generate(random: Random): Value<Fields> {
    this.beginDraw();
    return this.record.generate(random, undefined);
  }

  canShrinkWithoutContext(value: unknown): value is Fields {
    return this.record.canShrinkWithoutContext(value);
  }

  shrink(value: Fields, context: unknown): Stream<Value<Fields>> {
    return this.record.shrink(value, context);
  }
}

interface DrawnInput extends NamedForm {
  readonly arbitrary: Arbitrary<unknown> | undefined;
}

/** What is worked out once for each code. */
interface CodeDraws extends Pick<DrawContext, "constants" | "texts"> {
  readonly shape: ContractInterface;
  readonly inputs: Map<string, readonly DrawnInput[]>;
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
  private readonly named: ReadonlySet<string>;
  private readonly tokens: readonly Token[];
  /** That of the draw in progress. The arbitraries of leaves are made once, so they reach it through here. */
  private context: DrawContext | undefined;

  constructor(
    private readonly port: WorldPort,
    private readonly options: Required<LiveOptions>,
  ) {
    const { actors, tokens, contracts } = options;
    this.named = new Set([...actors, ...tokens, ...contracts].map(addressOf));
    this.tokens = tokens.map((token) => new Token(port, token));
  }

  argumentsFor(contract: Participant, name: string, actor: Participant | string, given: Fields): Arbitrary<Fields> {
    const code = this.codeOf(contract);
    const inputs = this.inputsOf(code, name);
    const values = byOwnName(given, name, inputs);
    const fields = inputs.flatMap(({ name: input, arbitrary }) => {
      if (!values.has(input)) return arbitrary ? [[input, arbitrary] as const] : [];
      const value = values.get(input);
      return [[input, value instanceof Arbitrary ? (value as Arbitrary<unknown>) : fc.constant(value)] as const];
    });
    const isActorGiven = [...values.values()].includes(actor);
    const unsigned = new CallArbitrary(fc.record(Object.fromEntries(fields), { noNullPrototype: true }), () => {
      this.context = this.contextFor(contract, actor, code, isActorGiven);
    });
    return withSignatures(unsigned, this.port, { contract, function: name }, values.keys());
  }

  private codeOf(contract: Participant): CodeDraws {
    const shape = this.port.interfaceOf(contract);
    const code = this.codes.get(shape) ?? {
      shape,
      constants: shape.constants.integers.filter(looksChosen),
      texts: shape.constants.texts.filter((text) => /^\w{2,32}$/.test(text)),
      inputs: new Map(),
    };
    this.codes.set(shape, code);
    return code;
  }

  private inputsOf({ shape, inputs }: CodeDraws, name: string): readonly DrawnInput[] {
    const known = inputs.get(name);
    if (known) return known;
    const called = shape.functions.find((it) => it.name === name);
    if (!called) {
      const names = shape.functions.map((it) => it.name);
      throw new TypeError(`the contract has no function "${name}". ${suggest(name, names)}`);
    }
    const context = (): DrawContext => this.context as DrawContext;
    const made = called.inputs.map((input) => ({ ...input, arbitrary: liveOf(input, context, this.port.addresses) }));
    inputs.set(name, made);
    return made;
  }

  private contextFor(
    contract: Participant,
    actor: Participant | string,
    code: CodeDraws,
    isActorGiven: boolean,
  ): DrawContext {
    const { port } = this;
    const { actors, tokens, contracts, hashes } = this.options;
    const address = addressOf(contract);
    let index: StateIndex | undefined;
    const stored = (): StateIndex =>
      (index ??= new StateIndex(port.entriesOf(contract, ENTRIES_READ), port.addresses.isAddress));
    return {
      now: port.now,
      stored,
      balance: (random, whose) => this.balanceInAnyToken(whose === "actor" ? actor : contract, random),
      constants: code.constants,
      texts: code.texts,
      actor,
      actors,
      tokens,
      contracts: [contract, ...contracts.filter((it) => addressOf(it) !== address)],
      strangers: () => stored().addresses.filter((it) => it !== address && !this.named.has(it)),
      hashes: () => (hashes.length > 0 ? hashes : [port.codeHashOf(contract) ?? []].flat()),
      drawnNumbers: [],
      drawnAddresses: isActorGiven ? [actor] : [],
      listLength: undefined,
    };
  }

  private balanceInAnyToken(holder: Participant | string, random: Random): bigint | undefined {
    const balance = this.tokens.length > 0 ? pick(this.tokens, random).read("balance", holder) : undefined;
    return isWhole(balance) ? BigInt(balance) : undefined;
  }
}

/** @param world A suite's, on any chain. */
export function liveArguments(world: object, options: LiveOptions): LiveArguments {
  const port = portOf(world, "liveArguments");
  const source = new LiveSource(port, checkOptions(options, port));
  return ((contract: Participant, name: string, actor: Participant | string, given: Fields = {}) =>
    source.argumentsFor(contract, name, actor, given)) as LiveArguments;
}
