// How each function is to be called, going by its trials.
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import { stateChanging } from "../scaffold/functions.js";
import { type Blueprint, type Given, Named, type Usage } from "./blueprint.js";
import type { Trial } from "./rehearsal.js";
import { type Sighting, signingOf } from "./signing.js";
import type { Workshop } from "./workshop.js";

const MOST_SIGNERS = 4;
const MISSING_SIGNER = /needs the signature of (.+)$/;

/** A refused call has forgotten its auth, so signers are added one by one until it is refused for another reason. */
function sight(workshop: Workshop, { given, call }: Trial): Sighting | undefined {
  const { args, error } = call;
  if (!error) return { args, signers: new Set(call.auth.map(({ signer }) => signer)) };
  if (error.kind === "over_limit") return undefined;
  const { world, stage, chain } = workshop;
  const signers = [] as string[];
  const client = workshop.clientOf(given);
  while (signers.length < MOST_SIGNERS) {
    const refusal = workshop.inSetUp(() =>
      world.probe({ signers }, () => stage.attempt((): unknown => client[call.function]?.(args)).error),
    );
    const [, name] = MISSING_SIGNER.exec(refusal?.message ?? "") ?? [];
    if (name === undefined) break;
    signers.push([...chain.directory.names].findLast(([, it]) => it === name)?.[0] ?? name);
  }
  return signers.length > 0 ? { args, signers: new Set(signers.map(addressOf)) } : undefined;
}

export function learnUsage(
  workshop: Workshop,
  given: readonly Given[],
  trials: Iterable<[Trial, unknown]>,
  roles: readonly string[],
): Blueprint["usage"] {
  const sightings = new Map<string, Sighting[]>();
  const tokens = new Map<string, readonly string[]>();
  for (const [trial] of trials) {
    const key = `${trial.given.name} ${trial.call.function}`;
    sightings.set(key, [sightings.get(key) ?? [], sight(workshop, trial) ?? []].flat());
    if (trial.tokenParameters && !trial.call.error) tokens.set(key, trial.tokenParameters);
  }
  const addresses = new Map(
    roles.map((name) => [name, addressOf(workshop.resolve(new Named("actor", name)) as Participant)]),
  );
  const usagesOf = ({ name, wasm }: Given): Map<string, Usage> =>
    new Map(
      stateChanging(wasm).map((entry) => {
        const key = `${name} ${entry.name}`;
        const asksAuth = wasm.exports.get(entry.name)?.requiresAuth ?? false;
        const signing = signingOf(entry, sightings.get(key) ?? [], addresses, asksAuth);
        return [entry.name, { ...signing, tokenParameters: tokens.get(key) ?? [] }];
      }),
    );
  return new Map(given.map((it) => [it.name, usagesOf(it)]));
}
