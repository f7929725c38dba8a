// What the needs have in common.
import type { NamedCode, TracedCall } from "../../../contract/scratch-ledger.js";
import type { Frame } from "../../../core/chain/call.js";
import type { DraftPlan } from "./draft-plan.js";
import type { DeployedContract, Roster } from "./roster.js";

export interface CallInDraft {
  readonly draft: DraftPlan;
  readonly roster: Roster;
  /** Of the contract that was called. */
  readonly code: NamedCode;
  readonly call: TracedCall;
  /** The names that the solver passed on a guess. If one of those lacks a function, the guess is at fault. */
  readonly guesses: readonly string[];
}

/** Sets up again from the draft, and repeats the call. It gives nothing if set-up no longer comes to it. */
export type Retry = () => TracedCall | undefined;

export type Remedy = (retry: Retry) => void;

export type Need = (made: CallInDraft) => Remedy | undefined;

/** The contract that made this call. One that is being deployed is not on the roster yet. */
export function callerOfFrame({ roster, code, call }: CallInDraft, frame: Frame): DeployedContract | undefined {
  const parent = call.frames.find(({ calls }) => calls.includes(frame));
  const known = roster.contractNamed(roster.nameOf(parent?.contract));
  return known ?? (parent?.contract === call.effects.contract ? { name: code.name, code } : undefined);
}

/** The given contracts that could be called so. */
export function providersOf({ codes, ledger }: DraftPlan, frame: Frame): NamedCode[] {
  const arities = "args" in frame.args ? ledger.standIns.aritiesOf(frame) : [Object.keys(frame.args).length];
  const [likeliest] = arities;
  const arityIn = ({ interface: shape, hasConstructor }: NamedCode): number | undefined =>
    ledger.standIns.isConstructor(frame.function)
      ? hasConstructor
        ? shape.constructorInputs.length
        : undefined
      : shape.functions.find(({ name }) => name === frame.function)?.inputs.length;
  return [
    ...codes.all.filter((it) => arityIn(it) === likeliest),
    ...codes.all.filter((it) => arityIn(it) !== likeliest && arities.includes(arityIn(it) ?? -1)),
  ];
}
