// Calls each function a few times with likely arguments, to see what it needs.
import type { ChainCall } from "../call-types.js";
import { type Participant } from "../../../core/chain/participant.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { randomFrom } from "../../../core/values/random.js";
import type { Address, UntypedMethods } from "../client.js";
import { liveArguments, type LiveOptions } from "../../../infer/values/index.js";
import { needsVal, stateChanging } from "../scaffold/functions.js";
import type { FunctionEntry } from "../spec/entries.js";
import type { Given } from "./blueprint.js";
import { callerOf, mayBeAsset } from "./caller.js";
import type { Workshop } from "./workshop.js";
import { says } from "../../../infer/words/says.js";

const ROUNDS = 3;
const DRAWS = 6;
const READ = { access: "read", signers: undefined, calls: undefined } as const;
/** After one of these has succeeded, little else would. */

export interface Trial {
  readonly given: Given;
  readonly call: ChainCall;
  readonly redo: () => ChainCall;
  /** The parameters that were given tokens, whatever their names suggest. */
  readonly tokenParameters?: readonly string[];
}

/** For a function that fails with people in them: the sets of parameters that may want tokens instead. */
function tokenGuesses({ inputs }: FunctionEntry): string[][] {
  const caller = callerOf(inputs);
  const names = inputs.filter((it) => it !== caller && mayBeAsset(it)).map(({ name }) => name);
  return names.length > 1 ? [names, ...names.map((name) => [name])] : names.map((name) => [name]);
}

/** Yields each call, with those before it that took effect. */
export function* rehearse(
  workshop: Workshop,
  deployed: readonly Given[],
  options: LiveOptions,
  users: readonly Address[],
): Generator<[Trial, Trial[]]> {
  const { world, stage, chain } = workshop;
  const live = liveArguments(world, options);
  const random = randomFrom(1);
  const past = [] as Trial[];
  const { tokens = [] } = options;
  const worked = new Set<FunctionEntry>();
  for (let round = 0; round < ROUNDS; round++) {
    for (const given of deployed) {
      const client = workshop.clientOf(given) as Participant & UntypedMethods;
      const entries = stateChanging(given.wasm).filter((entry) => !needsVal(entry, given.wasm.spec));
      for (const entry of entries) {
        const { name } = entry;
        const guesses = round === ROUNDS - 1 && tokens.length > 0 ? tokenGuesses(entry) : [];
        for (let [draw, successes] = [0, 0]; draw < DRAWS * (1 + guesses.length) && successes < 2; draw++) {
          const actor = users[draw % users.length] as Address;
          const tokenParameters = guesses[Math.floor(draw / DRAWS) - 1];
          if (tokenParameters && worked.has(entry)) break;
          const fixed = Object.fromEntries(
            tokenParameters?.map((it, at) => [it, tokens[(draw + at) % tokens.length]]) ?? [],
          );
          const args = stage.within(
            READ,
            () => live(client, name, actor, fixed).generate(random, undefined).value as Fields,
          );
          const redo = (): ChainCall => workshop.observe(() => client[name]?.(args));
          const start = stage.save();
          const trial = { given, call: redo(), redo, tokenParameters };
          const end = stage.save();
          stage.restore(start);
          yield [trial, past];
          const isKept = !trial.call.error && !says(name, "disruptive");
          stage.restore(isKept ? end : start);
          chain.release(start.chain);
          if (isKept) past.push(trial);
          if (!trial.call.error) successes++;
          if (!trial.call.error) worked.add(entry);
          if (trial.call.error?.kind === "over_limit") break;
        }
      }
    }
  }
}
