// The options of the commonest handlers, so that a suite can declare each in a line.
import * as z from "zod";
import {
  amount,
  type Asset,
  checkOptions,
  fc,
  functionsOf,
  type HandlerOptions,
  isParticipant,
  type LiveArguments,
  nameOf,
  type Participant,
  suggest,
  SuiteError,
} from "../../chains/soroban/index.js";
import { code, listOf, participant } from "../options.js";

type Arguments = Readonly<Record<string, unknown>>;

type ArgumentsOf<Method> = Method extends (args: infer Args) => unknown ? (Args extends object ? Args : object) : never;

/** A parameter that takes an address, or an actor. */
type Signer<Args> = (object extends Args ? string : keyof Args & string) | Participant;

export interface LiveCallOptions<Args extends object = object> extends Partial<
  Omit<HandlerOptions<Participant, Args>, "args" | "call" | "signers" | "indirect">
> {
  /** Who signs. The first takes the step: as a parameter it is any actor, and as an actor it is that one alone. */
  readonly by?: Signer<Args> | readonly Signer<Args>[];
  /** Values, or arbitraries, for some of the parameters. */
  readonly given?: { readonly [Key in keyof Args]?: Args[Key] | fc.Arbitrary<Args[Key]> };
  /** The contract that alone may call it. */
  readonly onlyCaller?: Participant;
}

export interface LiveCalls {
  /** Calls one function with drawn arguments. It must change the state, unless `changesState` is false. */
  readonly calling: <Client extends Participant, Name extends keyof Client & string>(
    contract: Client,
    name: Name,
    options?: LiveCallOptions<ArgumentsOf<Client[Name]>>,
  ) => HandlerOptions<Participant, ArgumentsOf<Client[Name]>>;
  /** Sends tokens straight to a contract, which its books may not expect. */
  readonly donating: (
    token: Asset,
    to: Participant,
    options?: { readonly weight?: number },
  ) => HandlerOptions<Participant, { amount: bigint }>;
}

const LARGEST_DONATION = 10n ** 12n;

const signer = z.custom<Participant | string>(
  (value) => isParticipant(value) || typeof value === "string",
  "expected a parameter's name or an actor",
);

/** `handler` checks the rest. */
const callOptions = z.looseObject({
  by: listOf(signer).default([]),
  given: z.custom<Arguments>((value) => typeof value === "object" && value !== null, "expected a record").optional(),
  onlyCaller: participant("a contract").optional(),
});

function parametersOf(contract: Participant, name: string): string[] {
  const functions = functionsOf(contract);
  const found = functions.find((it) => it.name === name);
  if (found) return found.inputs.map((input) => input.name);
  const names = functions.map((it) => it.name);
  throw new SuiteError(`calling: ${nameOf(contract)} has no function "${name}". ${suggest(name, names)}`);
}

export function liveCalls(live: LiveArguments, options: { readonly actors: readonly Participant[] }): LiveCalls {
  const draw = checkOptions(code<(...terms: unknown[]) => fc.Arbitrary<Arguments>>(), live, "liveCalls");
  const { actors } = checkOptions(z.strictObject({ actors: listOf(participant("an actor")) }), options, "liveCalls");

  function calling(contract: Participant, name: string, terms: object = {}): HandlerOptions<Participant, Arguments> {
    const parameters = parametersOf(contract, name);
    const place = `calling ${nameOf(contract)}.${name}`;
    const { by, given, onlyCaller, ...rest } = checkOptions(callOptions, terms, place);
    const unknown = by.find((it): it is string => typeof it === "string" && !parameters.includes(it));
    if (unknown !== undefined)
      throw new SuiteError(`${place}: \`by\` has "${unknown}", which is no parameter. ${suggest(unknown, parameters)}`);
    const [first, ...cosigners] = by;
    const method = (contract as object as Record<string, unknown>)[name] as (args: Arguments) => unknown;
    const { spent, auxiliary, changesState = spent !== true && auxiliary !== true } = rest as LiveCallOptions;
    return {
      actors: isParticipant(first) ? first : actors,
      ...(parameters.length > 0 && {
        args: (actor) => draw(contract, name, actor, typeof first === "string" ? { [first]: actor, ...given } : given),
      }),
      ...(cosigners.length > 0 && {
        signers: (_, args) =>
          cosigners.flatMap((it) => (typeof it === "string" ? ((args[it] as string | undefined) ?? []) : it)),
      }),
      ...(onlyCaller && { indirect: { caller: onlyCaller, contract, function: name } }),
      call: (_, args) => method(args),
      ...rest,
      changesState: changesState || undefined,
    };
  }

  return {
    calling: calling as LiveCalls["calling"],
    donating: (token, to, terms) => ({
      actors,
      auxiliary: true,
      args: () => fc.record({ amount: amount(1n, LARGEST_DONATION) }),
      call: (from, args) => token.transfer({ from, to, ...args }),
      ...terms,
    }),
  };
}
