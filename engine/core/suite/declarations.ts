// What a suite declares, as its author writes it.
import type { Arbitrary } from "fast-check";
import type { ChainTypes } from "../chain/call.js";
import type { CheckDeclaration } from "../checks/declarations.js";
import type { GapLike } from "../time/gap.js";
import type { LoggedStep } from "./log.js";
import type { Participant } from "../chain/participant.js";
import type { PanicPolicy } from "./settings.js";

export type Expectation = "success" | "unauthorized" | "refused" | { readonly error: string };

/** One contract's call of another's function. */
export interface IndirectCall {
  readonly caller: Participant;
  readonly contract: Participant;
  readonly function: string;
}

export interface HandlerOptions<Who extends Participant = Participant, Args extends object = object> {
  /** Who may take this step. */
  readonly actors: readonly Who[] | Who;
  /** Makes the contract calls and updates the ghosts. What it returns is the step's value. */
  readonly call: (actor: Who, args: Args) => unknown;
  /** An arbitrary of a record. It is built afresh for each step, so it can read live state. */
  readonly args?: (actor: Who) => Arbitrary<Args>;
  /** Whether the step may be taken now. */
  readonly when?: (actor: Who) => boolean;
  /** How often it is chosen, against the others. The default is 1. */
  readonly weight?: number;
  /** Who signs besides the actor. */
  readonly signers?: (actor: Who, args: Args) => readonly (Participant | string)[];
  /** When it is set, any other outcome is a violation. "unauthorized" is met only by a missing or refused signature. */
  readonly expect?: Expectation;
  readonly panics?: PanicPolicy;
  /** Whether a run may hold although this handler never succeeds, as when it tries a way in that should be shut. */
  readonly optional?: boolean;
  /** As `optional`, for one that only sets the scene. A run in which nothing else succeeds is inconclusive. */
  readonly auxiliary?: boolean;
  /** Whether succeeding is not enough: a run holds only if this handler changed the state. */
  readonly changesState?: boolean;
  /** For a function that set-up has used up, such as an initialiser. It is tried, and need not succeed again. */
  readonly spent?: boolean;
  /** For a function that only a contract may call. The handler has done its part once any step has led to that call. */
  readonly indirect?: IndirectCall;
  /** What is known to keep it from succeeding. A run in which it never does says so. */
  readonly shut?: string;
}

export interface Observation<Types extends ChainTypes = ChainTypes> {
  /** The case's steps so far. */
  readonly log: readonly LoggedStep<Types>[];
  /** The last of them. It is undefined on the starting state. */
  readonly step: LoggedStep<Types> | undefined;
  /** Runs `read` on the state after the step's gap and before its call. */
  readonly before: <T>(read: () => T) => T;
  /** Whether judging this subject of a `Concern` is wasted: it has a finding, another's is being shrunk, or an earlier case took the same steps. */
  readonly isKnown: (subject: string) => boolean;
  /** Whether to run a slow probe of this kind. The search says yes at first, and less often as that kind finds nothing. */
  readonly isDue: (kind: string) => boolean;
}

/** Returns a boolean, or uses `assert`. */
export type InvariantCheck<Types extends ChainTypes = ChainTypes> = (
  observation: Observation<Types>,
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a function that only asserts returns void
) => boolean | void;

export interface InvariantOptions {
  /** The spec or report that the invariant rests on. It is printed with a failure. */
  readonly source?: string;
  /** For one that decides only in some states: why a run may never have met one. */
  readonly undecided?: string;
  /** Whether a run may hold although this never decided. It is then reported as skipped. */
  readonly optional?: boolean;
  /** For one that takes far longer than a step. The search checks it in fewer cases as a run goes on. */
  readonly costly?: boolean;
}

export type WatchedValue = bigint | number | boolean | undefined;

export interface WatchOptions {
  /** A bound to draw beside the values. */
  readonly limit?: bigint | number;
  /** The invariant whose failure it explains. */
  readonly invariant?: string;
  /** How its values are shown: 15_000_000 with 7 decimals and the unit "USDC" is 1.5 USDC. */
  readonly unit?: string;
  readonly decimals?: number;
}

/** Returns undefined for a step that has no such number. */
export type Reading<Types extends ChainTypes = ChainTypes> = (
  observation: Observation<Types>,
) => bigint | number | undefined;

export interface SequenceStep {
  /** The name of one that is already declared. */
  readonly handler: string;
  readonly actor: Participant;
  readonly args?: object;
  /** Time to let pass first. The default is none. */
  readonly after?: GapLike;
}

export interface NoteContents {
  readonly columns?: readonly string[];
  readonly rows?: readonly (readonly string[])[];
  /** For programs. It is in the report as JSON, and is not shown. */
  readonly data?: unknown;
}

/** The functions through which a suite, or a pack, says what to try and what must hold. */
export interface Declarations<Types extends ChainTypes = ChainTypes> {
  readonly handler: <Who extends Participant, Args extends object = Record<string, never>>(
    name: string,
    options: HandlerOptions<Who, Args>,
  ) => void;
  readonly invariant: (name: string, check: InvariantCheck<Types>, options?: InvariantOptions) => void;
  /** A state that some step must lead to, such as a claim that pays. The search steers towards it, and a run that never meets it is inconclusive. */
  readonly sometimes: (name: string, predicate: (observation: Observation<Types>) => boolean) => void;
  /** A fixed scenario, which may be async. It runs once, before the search. */
  readonly check: (name: string, check: CheckDeclaration) => void;
  /** Steps that every search plays as one of its first cases. They are judged and shrunk like any others. */
  readonly sequence: (name: string, steps: readonly SequenceStep[]) => void;
  /** As `sequence`, for steps that lead to a state which chance would seldom reach. Later cases begin with them too. */
  readonly start: (name: string, steps: readonly SequenceStep[]) => void;
  /** Tells the reader of the report something that set-up found out: a line of text, and any table under it. */
  readonly note: (title: string, contents?: NoteContents) => void;
  /**
   * Runs a part of set-up that may be refused. If it is, this gives undefined, and the run is inconclusive with the
   * refusal and the advice.
   */
  readonly unsolved: <T>(advice: string, setUp: () => T) => T | undefined;
  /** Records a value at each step of a finding. */
  readonly watch: (
    name: string,
    read: (observation: Observation<Types>) => WatchedValue,
    options?: WatchOptions,
  ) => void;
  /** Reads a number after each step, and reports its median and its greatest for each handler. */
  readonly measure: (name: string, read: Reading<Types>) => void;
  /** Searches for the sequence after which a number is greatest, and reports it. */
  readonly maximize: (name: string, read: Reading<Types>) => void;
}
