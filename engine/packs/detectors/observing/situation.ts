// One step, ready to be judged. It is worked out once, however many checks look at it.
import type { Call, GapLike, LoggedStep, Observation } from "../../../chains/soroban/index.js";
import type { Move } from "./move.js";
import { noPast, type Past, withCall } from "./past.js";
import type { Subject } from "./subject.js";

export interface Situation {
  readonly subject: Subject;
  readonly move: Move;
  /** Up to the step before. */
  readonly past: Past;
  /** Whether someone trusted had to sign. */
  readonly isPrivileged: boolean;
  /** Tries calls on the state that the step met, and undoes them. */
  readonly instead: <T>(trial: () => T) => T;
  /** The same on the state that it left. */
  readonly afterwards: <T>(trial: () => T, wait?: GapLike) => T;
  readonly before: Observation["before"];
}

interface Digest {
  readonly move: Move | undefined;
  readonly past: Past;
  readonly next: Past;
}

const digests = new WeakMap<Subject, WeakMap<LoggedStep, Digest>>();

export const changesOf = ({ calls }: LoggedStep): Call[] =>
  calls.filter((call) => call.changedState && !call.error && !call.rolledBack);

function digest(subject: Subject, step: LoggedStep, past: Past, before: Observation["before"]): Digest {
  const calls = changesOf(step);
  const [only] = calls.length === 1 ? calls : [];
  // What one of several calls did cannot be tried again from the state before them all.
  const isJudged = only?.contract === subject.address && only.operation === "invoke";
  const move = isJudged
    ? subject.moveOf(only, subject.hasWasmTokens ? before(() => subject.balances(only.args)) : [])
    : undefined;
  const next = calls.reduce((it, call) => withCall(it, call, move, subject), past);
  return { move, past, next: move ? { ...next, moves: [...past.moves, move] } : next };
}

export function digestOf(subject: Subject, step: LoggedStep, observation: Observation): Digest {
  const known = digests.get(subject) ?? new WeakMap<LoggedStep, Digest>();
  digests.set(subject, known);
  if (!known.has(step)) {
    const earlier = observation.log.at(-2);
    known.set(
      step,
      digest(subject, step, (earlier && known.get(earlier)?.next) ?? noPast(subject), observation.before),
    );
  }
  return known.get(step) as Digest;
}

/** Undefined unless the step changed the state by one call, and that to the subject. */
export function situationOf(subject: Subject, observation: Observation): Situation | undefined {
  const { step, before } = observation;
  if (!step) return undefined;
  const { move, past } = digestOf(subject, step, observation);
  if (!move) return undefined;
  const afterwards = <T>(trial: () => T, after: GapLike = 0): T =>
    subject.world.probe({ signers: "everyone", after, quiet: true }, trial);
  const isPrivileged = move.signers.some((signer) => past.trusted.has(signer));
  return { subject, move, past, isPrivileged, afterwards, before, instead: (trial) => before(() => afterwards(trial)) };
}
