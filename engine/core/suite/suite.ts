// A suite whose set-up has run, as the search uses it.
import type { Arbitrary } from "fast-check";
import type { Condition, Doubt, Note, SourceLocation } from "../../protocol/report.js";
import type { Acceptance } from "../verdict/acceptance.js";
import type { BlindSpot } from "../verdict/activity.js";
import type { CheckDeclaration } from "../checks/declarations.js";
import type { Expectation, IndirectCall, Observation, WatchOptions } from "./declarations.js";
import type { Gap } from "../time/gap.js";
import type { Participant } from "../chain/participant.js";
import type { Fields } from "../values/plain-data.js";
import type { PanicPolicy, Settings } from "./settings.js";
import type { Profile } from "../search/profile.js";
import type { TrapSamples } from "../search/trap-samples.js";
import type { CodeMonitor } from "../slips/code-monitor.js";
import type { Checkpoint, Stage } from "../chain/stage.js";
import type { Tracer } from "../chain/tracer.js";

export interface Declared {
  /** Its place among all of the suite's declarations. */
  readonly id: number;
  readonly name: string;
  /** Such as `handler "deposit"`. */
  readonly label: string;
  readonly location: SourceLocation | undefined;
  /** The function of Squall's that declared it for the suite. Only a run with a profile looks for that. */
  readonly pack?: string;
}

export interface Handler extends Declared {
  readonly actors: readonly Participant[];
  readonly weight: number;
  readonly call: (actor: Participant, args: Fields) => unknown;
  readonly args?: (actor: Participant) => Arbitrary<Fields>;
  readonly when?: (actor: Participant) => unknown;
  readonly signers?: (actor: Participant, args: Fields) => unknown;
  readonly expect?: Expectation;
  readonly panics?: PanicPolicy;
  readonly optional?: boolean;
  readonly auxiliary?: boolean;
  readonly changesState?: boolean;
  readonly spent?: boolean;
  readonly indirect?: IndirectCall;
  readonly shut?: string;
}

export interface Invariant extends Declared {
  readonly check: (observation: Observation) => unknown;
  readonly source?: string;
  readonly undecided?: string;
  readonly optional?: boolean;
  readonly costly?: boolean;
  /** False when the run was asked to check another. */
  readonly selected: boolean;
}

export interface Check extends Declared, CheckDeclaration {
  readonly selected: boolean;
}

export interface Sequence extends Declared {
  readonly steps: readonly {
    readonly handler: Handler;
    readonly actor: Participant;
    readonly args: Fields;
    readonly gap: Gap;
  }[];
  /** Whether later cases begin with it too. */
  readonly isStart: boolean;
  /** How many of its first steps an earlier start has too. */
  readonly sharedSteps: number;
}

/** A value that is read after each step. */
export interface Gauge extends Declared {
  readonly read: (observation: Observation) => unknown;
}

export interface Watch extends Gauge, WatchOptions {}

/** Gives the check of an invariant that has just failed as data, if it can. It may read the chain. */
export type Translator = (check: Invariant["check"], observation: Observation, stage: Stage) => Condition | undefined;

export interface Suite {
  readonly stage: Stage;
  /** The state that set-up left. */
  readonly start: Checkpoint;
  /** What set-up asked for and the chain could not know. */
  readonly blindSpot: BlindSpot | undefined;
  readonly settings: Settings;
  readonly handlers: readonly Handler[];
  readonly invariants: readonly Invariant[];
  readonly checks: readonly Check[];
  /** They are the first cases. */
  readonly sequences: readonly Sequence[];
  /** Those among them that are starts. */
  readonly starts: readonly Sequence[];
  readonly notes: readonly Note[];
  /** What set-up left undone. */
  readonly doubts: readonly Doubt[];
  /** False if every function of every contract is a view. */
  readonly hasState: boolean;
  readonly watches: readonly Watch[];
  readonly measures: readonly Gauge[];
  readonly objectives: readonly Gauge[];
  /** The states that `sometimes` asks for. */
  readonly milestones: readonly Gauge[];
  /** Undefined when the search is not guided. */
  readonly tracer: Tracer | undefined;
  /** Undefined unless the suite was loaded from a file of the user's. */
  readonly monitor?: CodeMonitor;
  /** Undefined where no exported test could use a condition. */
  readonly translate?: Translator;
  /** Undefined where nobody will ask for the lines of its traps. */
  readonly trapSamples?: TrapSamples;
  readonly profile?: Profile;
  /** The violations that do not count. */
  readonly accepted?: readonly Acceptance[];
  /** Told before each call into the suite's code, so that one that never returns can be named. */
  readonly onEnter: (declared: Declared) => void;
}
