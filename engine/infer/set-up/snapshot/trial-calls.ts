// Calls each function a few times with likely arguments, to see what it needs.
import type { FunctionForm } from "../../../contract/interface.js";
import type { NamedCode, ScratchLedger, TracedCall } from "../../../contract/scratch-ledger.js";
import type { Participant } from "../../../core/chain/participant.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { randomFrom } from "../../../core/values/random.js";
import { isDrawable, liveArguments, type LiveOptions } from "../../values/index.js";
import { says } from "../../words/says.js";
import { callerOf, mayBeTokenParameter } from "../address-parameters.js";
import type { DeployedContract } from "../wiring/roster.js";

const ROUNDS = 3;
const DRAWS = 6;
const SUCCESSES_WANTED = 2;
const READ = { access: "read", signers: undefined, calls: undefined } as const;

export interface TrialCall {
  readonly contract: DeployedContract;
  readonly call: TracedCall;
  /** Makes the same call on the ledger as it now is. */
  readonly repeat: () => TracedCall;
  /** The trial calls before it whose effects were kept. */
  readonly earlier: readonly TrialCall[];
  /** The parameters that were given tokens, whatever their names suggest. */
  readonly tokenParameters: readonly string[] | undefined;
}

/** In the order of their names, so that a change to the order of a contract's source changes no plan. */
export const stateChangingFunctions = ({ interface: { functions } }: NamedCode): FunctionForm[] =>
  functions.filter(({ isView }) => !isView).sort((left, right) => (left.name < right.name ? -1 : 1));

/** For a function that fails with actors in them: the sets of parameters that may want tokens instead. */
function tokenGuesses({ inputs }: FunctionForm): string[][] {
  const caller = callerOf(inputs);
  const names = inputs.filter((it) => it !== caller && mayBeTokenParameter(it)).map(({ name }) => name);
  const singly = names.map((name) => [name]);
  return names.length > 1 ? [names, ...singly] : singly;
}

/**
 * While each is yielded, the ledger is as it was before that call.
 * @param callers They take turns as the actor.
 */
export function* trialCalls(
  ledger: ScratchLedger,
  contracts: readonly DeployedContract[],
  options: LiveOptions,
  callers: readonly Participant[],
): Generator<TrialCall> {
  const { stage } = ledger.port;
  const { tokens = [] } = options;
  const live = liveArguments(ledger.world, options);
  const random = randomFrom(1);
  const kept: TrialCall[] = [];

  function* tryOnce(
    contract: DeployedContract,
    name: string,
    draw: number,
    guess: string[] | undefined,
  ): Generator<TrialCall, TrialCall> {
    const client = ledger.participant(contract.name) as Participant & Record<string, (args: Fields) => unknown>;
    const actor = callers[draw % callers.length] as Participant;
    const fixed = Object.fromEntries(guess?.map((it, at) => [it, tokens[(draw + at) % tokens.length]]) ?? []);
    const args = stage.within(READ, () => live(client, name, actor, fixed).generate(random, undefined).value);
    const repeat = (): TracedCall => ledger.call(contract.name, name, args);
    const start = stage.save();
    const trial = { contract, call: repeat(), repeat, earlier: [...kept], tokenParameters: guess };
    const end = stage.save();
    stage.restore(start);
    yield trial;
    // After a pause or a change of owner, little else would succeed.
    const isKept = !trial.call.effects.error && !says(name, "disruptive");
    stage.restore(isKept ? end : start);
    stage.chain.release(start.chain);
    if (isKept) kept.push(trial);
    return trial;
  }

  const succeeded = new Set<string>();
  function* tryFunction(contract: DeployedContract, form: FunctionForm, isLastRound: boolean): Generator<TrialCall> {
    const key = `${contract.name} ${form.name}`;
    const guesses = [undefined, ...(isLastRound && tokens.length > 0 ? tokenGuesses(form) : [])];
    let successes = 0;
    for (let draw = 0; draw < DRAWS * guesses.length && successes < SUCCESSES_WANTED; draw++) {
      const guess = guesses[Math.floor(draw / DRAWS)];
      if (guess && succeeded.has(key)) return;
      const { error } = (yield* tryOnce(contract, form.name, draw, guess)).call.effects;
      if (error?.kind === "over_limit") return;
      if (error) continue;
      successes++;
      succeeded.add(key);
    }
  }

  for (let round = 1; round <= ROUNDS; round++) {
    for (const contract of contracts) {
      for (const form of stateChangingFunctions(contract.code)) {
        if (form.inputs.every((input) => isDrawable(input.form))) yield* tryFunction(contract, form, round === ROUNDS);
      }
    }
  }
}
