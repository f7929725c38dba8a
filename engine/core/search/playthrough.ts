import { type Arbitrary, PreconditionFailure, type Random } from "fast-check";
import type { Doubt } from "../../protocol/report.js";
import type { Scene } from "../time/advance.js";
import { StepPosition } from "../time/step-position.js";
import { type DrawnAmount, EMPTY_RANGE, trackAmounts } from "../values/amount.js";
import { Activity, type BlindSpot } from "../verdict/activity.js";
import type { ChainCall } from "../chain/call.js";
import type { Now, Scope } from "../chain/chain.js";
import { Inconclusive } from "../checks/declarations.js";
import type { Observation } from "../suite/declarations.js";
import { messageOf, Refusal, SuiteError } from "../errors.js";
import type { Gap } from "../time/gap.js";
import type { GhostSnapshot } from "../suite/ghosts.js";
import { ScriptedRandom } from "../guide/script.js";
import { requireArbitrary, requireBoolean, requireSpellable } from "../suite/handler-results.js";
import { AcceptanceFilter } from "../verdict/acceptance.js";
import { type Breach, type Ending, invariantBreach, isRefusal, judgeOutcome, outcomeOf } from "../verdict/judgement.js";
import { locationOf } from "../location.js";
import { type Outcome, StepRecord } from "../suite/log.js";
import { asMistake } from "../suite/mistakes.js";
import { isParticipant, type Participant } from "../chain/participant.js";
import { deepCopy, type Fields } from "../values/plain-data.js";
import { swallowedDoubt, swallowedIn } from "../slips/swallowed.js";
import type { Checkpoint, Stage } from "../chain/stage.js";
import { StepObservation } from "../suite/step-observation.js";
import type { Draw, Entropy, Step } from "./step.js";
import type { Declared, Handler, Invariant, Suite } from "../suite/suite.js";
import { rejectPromise, requireFunction } from "../synchronous.js";
import { brief } from "../validate.js";
import { WAIT } from "../time/wait.js";

/** What a handler has for an actor in the present state. */
export type Offer =
  | { readonly kind: "ready"; readonly draw: Draw | undefined }
  | { readonly kind: "skipped"; readonly reason: "when" | "empty_range" }
  | { readonly kind: "threw"; readonly thrown: unknown; readonly part: "when" | "args" };

/** How an invariant stands that is not broken. One that is "constant" passed with no look at the state. */
export type Standing = "held" | "undecided" | "constant" | "unknown";

export type IsKnown = (invariant: Invariant, subject: string) => boolean;

/** What only the search gives a playthrough. */
export interface Savings {
  /** Without it every probe is due. */
  readonly isDue?: (invariant: Invariant, kind: string) => boolean;
  /** Checkpoints up to this one hold kept states, and are left alone. */
  readonly topCheckpoint?: number;
}

/** A point of one playthrough from which a later one can go on. */
export interface KeptPoint {
  readonly checkpoint: Checkpoint;
  readonly log: readonly StepRecord[];
  readonly inherited: BlindSpot | undefined;
}

/** Hears what an invariant reads. */
export interface ReadListener {
  readonly calls: ChainCall[];
  before<T>(read: () => T): T;
}

const READ: Scope = { access: "read", signers: undefined, calls: undefined };
const current = new WeakMap<Stage, Playthrough>();
const ADVANCE: Declared = { id: -1, name: "", label: "the function given to advance.aimed", location: undefined };

/** Draws from an arbitrary. It must be called inside `Playthrough.observe`, since `chain` can read state. */
export function drawFrom(arbitrary: Arbitrary<Fields>, { random, bias }: Entropy): Draw | undefined {
  const amounts: DrawnAmount[] = [];
  try {
    const source = random.clone();
    const value = trackAmounts(amounts, () => arbitrary.generate(source, bias));
    if (!(source instanceof ScriptedRandom)) return { arbitrary, amounts, value, choices: [] };
    return { arbitrary, amounts, value, choices: source.made, selections: source.selections };
  } catch (thrown) {
    if (thrown === EMPTY_RANGE) return undefined;
    throw thrown;
  }
}

/** One sequence being played from the starting state. Search, shrinking and the final replay all go through it. */
export class Playthrough implements Scene {
  readonly log: StepRecord[] = [];
  /** The step that has just been taken. After a wait there is none, and the log leaves waits out. */
  latest: StepRecord | undefined;
  blindSpot: string | undefined;
  /** For each failure that a handler or an invariant has caught. */
  readonly swallowed: Doubt[] = [];
  /** What set-up or a handler asked for in vain, and may have left in a ghost for any invariant. */
  private inherited: BlindSpot | undefined;
  private ghosts: GhostSnapshot;
  private beforeCall: Checkpoint;
  private readonly acceptances: AcceptanceFilter;

  /** @param isKnown Whether an invariant need not judge a subject. */
  constructor(
    readonly suite: Suite,
    private readonly isKnown: IsKnown = () => false,
    private readonly savings: Savings = {},
  ) {
    const { stage, start } = suite;
    current.set(stage, this);
    this.acceptances = new AcceptanceFilter(suite, this);
    this.inherit(suite.blindSpot);
    stage.restore(start);
    stage.chain.forgetCalls();
    stage.chain.release((savings.topCheckpoint ?? start.chain) + 1);
    this.ghosts = start.ghosts;
    this.beforeCall = stage.save(start.ghosts);
  }

  /** False once another has begun on the same stage, which ends this one. */
  get isCurrent(): boolean {
    return current.get(this.suite.stage) === this;
  }

  /** Returns a function that comes back to this point, until an earlier one is used. The next step must follow. */
  mark(): () => void {
    const { stage } = this.suite;
    const point = stage.save(this.ghosts);
    const logged = this.log.length;
    this.beforeCall = stage.save(this.ghosts);
    return () => {
      stage.restore(point);
      stage.chain.release(point.chain + 1);
      this.ghosts = point.ghosts;
      this.beforeCall = stage.save(point.ghosts);
      this.log.length = logged;
    };
  }

  /** Keeps the present point, under every checkpoint but those that are kept too. The next step must follow. */
  keep(): KeptPoint {
    const { stage } = this.suite;
    for (const call of this.latest?.calls ?? []) call.hold?.();
    stage.chain.release(this.beforeCall.chain);
    const checkpoint = stage.save(this.ghosts);
    this.beforeCall = stage.save(this.ghosts);
    return { checkpoint, log: [...this.log], inherited: this.inherited };
  }

  /** For a playthrough that has taken no step. The next step must follow. */
  resume({ checkpoint, log, inherited }: KeptPoint): void {
    this.suite.stage.restore(checkpoint);
    this.ghosts = checkpoint.ghosts;
    this.inherited = inherited;
    for (const record of log) this.log.push(record);
  }

  /**
   * The gap that the suite's `advance` puts before a step.
   * @param onLengthRead Is told if the gap may be another in a case of another length.
   */
  gapAt(index: number, length: number, random: Random, onLengthRead?: () => void): Gap {
    return this.suite.settings.advance.gapAt(new StepPosition(this, index, random, length, onLengthRead));
  }

  get now(): Now {
    return this.suite.stage.chain.now;
  }

  readonly startingHoldings: Scene["startingHoldings"] = () => this.suite.stage.startingHoldings(this.suite.start);
  readonly countsLedgers: Scene["countsLedgers"] = (name) => this.suite.stage.chain.countsLedgers(name);

  read(code: () => unknown): unknown {
    return this.demand(ADVANCE, code);
  }

  wait(gap: Gap): void {
    this.suite.stage.chain.advance(gap);
  }

  /** Runs code of the suite's that may look and not touch. */
  observe(declared: Declared, code: () => unknown, calls?: ChainCall[], activity = new Activity()): Ending {
    const ending = this.enter(declared, calls ? { ...READ, calls } : READ, activity, code);
    // Undoing the change in silence would leave the author with a check that cannot fail.
    if (this.suite.stage.ghosts.changedSince(this.ghosts)) {
      const message = `${declared.label} changed a ghost. Only a handler's \`call\` may; for an old value use before().`;
      throw new SuiteError(message, declared.location);
    }
    return ending;
  }

  /** @param reads Is given the calls that `when` and `args` make. */
  offer(handler: Handler, actor: Participant, entropy: Entropy, reads?: ChainCall[]): Offer {
    const { when, args } = handler;
    if (!when && !args) return { kind: "ready", draw: undefined };
    let part: "when" | "args" = "when";
    const ending = this.observe(
      handler,
      (): Offer => {
        if (when && !requireBoolean(when(actor), handler)) return { kind: "skipped", reason: "when" };
        if (!args) return { kind: "ready", draw: undefined };
        part = "args";
        const draw = drawFrom(requireArbitrary(args(actor), handler), entropy);
        if (!draw) return { kind: "skipped", reason: "empty_range" };
        requireSpellable(draw.value.value_, handler);
        return { kind: "ready", draw };
      },
      reads,
    );
    if ("returned" in ending) return ending.returned as Offer;
    return PreconditionFailure.isFailure(ending.thrown)
      ? { kind: "skipped", reason: "when" }
      : { kind: "threw", part, ...ending };
  }

  /** Takes a step whose gap has passed. `offer` is what its handler said in this state. */
  perform({ handler, actor, args = {}, gap }: Step, offer: Offer): StepRecord {
    const { stage, settings } = this.suite;
    stage.chain.release(this.beforeCall.chain);
    this.beforeCall = stage.save(this.ghosts);
    const calls: ChainCall[] = [];
    const handedIn: (Participant | string)[] = [];
    let outcome: Outcome;
    const signers = offer.kind === "threw" ? offer : this.signersOf(handler, actor, args);
    if ("thrown" in signers) {
      outcome = {
        kind: "handler_error",
        thrown: signers.thrown,
        part: offer.kind === "threw" ? offer.part : "signers",
      };
    } else {
      const scope: Scope = { access: "write", signers, calls, handedIn };
      const activity = new Activity();
      const call = (): unknown => deepCopy(this.settle(handler, handler.call(actor, deepCopy(args))));
      const ending = this.monitored(handler, activity, () => this.enter(handler, scope, activity, call), calls);
      this.inherit(activity.blindSpot);
      outcome = outcomeOf(ending, calls, handler.panics ?? settings.panics);
      if ("thrown" in ending || (outcome.error && !isRefusal(outcome.kind))) {
        stage.restore(this.beforeCall);
        for (const call of calls) call.rolledBack = !call.error;
      } else this.ghosts = stage.ghosts.save();
    }
    const record = new StepRecord(
      this.log.length,
      handler.name,
      actor,
      "thrown" in signers ? [actor] : signers.concat(handedIn),
      args,
      gap,
      stage.chain.now,
      outcome,
      calls,
    );
    this.latest = handler === WAIT ? undefined : record;
    if (this.latest) this.log.push(record);
    return record;
  }

  /** The violation, if any, in how the step that has just been taken ended. */
  checkOutcome(handler: Handler, outcome: Outcome): Breach | undefined {
    const breach = judgeOutcome(handler, outcome, this.suite.settings);
    return breach && !this.acceptances.covers(breach) ? breach : undefined;
  }

  /** It is "unknown" if the invariant asked for what the chain cannot know. `blindSpot` then says what. */
  check(invariant: Invariant, listener?: ReadListener): Breach | Standing {
    const activity = new Activity();
    const judged = this.judge(invariant, activity, listener);
    const result = typeof judged === "object" && this.acceptances.covers(judged, invariant) ? "held" : judged;
    const spot = activity.blindSpot ?? this.inherited;
    if (!spot || (typeof result === "object" && !spot.misleads)) return result;
    this.blindSpot = spot.reason;
    return "unknown";
  }

  private judge(invariant: Invariant, activity: Activity, listener?: ReadListener): Breach | Standing {
    const check = (): unknown => invariant.check(this.observation(listener, invariant));
    const ending = this.monitored(invariant, activity, () => this.observe(invariant, check, listener?.calls, activity));
    // After a step, a contract may be to blame for a value of the wrong shape.
    const mistake =
      "thrown" in ending && this.log.length === 0 && asMistake(ending.thrown, invariant, this.suite.stage.chain);
    if (mistake) throw mistake;
    if ("thrown" in ending && ending.thrown instanceof Inconclusive) {
      activity.meet({ reason: ending.thrown.message, misleads: false });
      return "undecided";
    }
    if ("thrown" in ending || ending.returned === false) return invariantBreach(invariant, ending);
    const passed = activity.hasLooked ? "held" : "constant";
    if (ending.returned === true) return passed;
    if (ending.returned === undefined) return activity.hasAsserted ? passed : "undecided";
    const returned = brief(this.settle(invariant, ending.returned));
    const message = `${invariant.label} returned ${returned}. It must return a boolean, or use assert.`;
    throw new SuiteError(message, invariant.location);
  }

  /** For code whose failure says nothing about the contract. */
  demand(declared: Declared, code: () => unknown, calls?: ChainCall[]): unknown {
    const ending = this.observe(declared, () => this.settle(declared, code()), calls);
    if ("returned" in ending) return ending.returned;
    throw new SuiteError(
      `${declared.label} threw: ${messageOf(ending.thrown)}`,
      locationOf(ending.thrown) ?? declared.location ?? null,
    );
  }

  private inherit(spot: BlindSpot | undefined): void {
    this.inherited ??= spot && { ...spot, misleads: false };
  }

  private settle<T>(declared: Declared, result: T): T {
    return rejectPromise(result, declared.label, declared.location);
  }

  observation(listener?: ReadListener, invariant?: Invariant): Observation {
    const { stage } = this.suite;
    const before = <T>(read: () => T): T =>
      stage.excursion("the function given to before", () => {
        requireFunction(read, "before");
        stage.restore(this.beforeCall);
        return listener ? listener.before(read) : read();
      });
    const isKnown = (subject: string): boolean => invariant !== undefined && this.isKnown(invariant, subject);
    const isDue = (kind: string): boolean => !invariant || (this.savings.isDue?.(invariant, kind) ?? true);
    return new StepObservation(this.log, this.latest, before, isKnown, isDue);
  }

  private signersOf(
    handler: Handler,
    actor: Participant,
    args: Fields,
  ): (Participant | string)[] | { readonly thrown: unknown } {
    const { signers } = handler;
    if (!signers) return [actor];
    const ending = this.observe(handler, () => this.settle(handler, signers(actor, deepCopy(args))));
    if ("thrown" in ending) return ending;
    const others = ending.returned;
    const isSigner = (signer: unknown): signer is Participant | string =>
      typeof signer === "string" || isParticipant(signer);
    if (Array.isArray(others) && others.every(isSigner)) return [actor, ...others];
    throw new SuiteError(
      `\`signers\` of ${handler.label} returned ${brief(others)}, not a list of actors`,
      handler.location,
    );
  }

  /** Runs a handler's `call` or an invariant's check, which are the parts of a suite that can find something. */
  private monitored(
    declared: Handler | Invariant,
    activity: Activity,
    run: () => Ending,
    calls?: readonly ChainCall[],
  ): Ending {
    const { monitor } = this.suite;
    if (monitor) monitor.swallowed = undefined;
    monitor?.enter(declared, calls);
    const ending = run();
    monitor?.leave("thrown" in ending && ending.thrown instanceof Refusal);
    const swallowed = swallowedIn(activity, monitor);
    const hasFailed =
      "thrown" in ending ? !(ending.thrown instanceof Refusal) : "check" in declared && ending.returned === false;
    if (swallowed && !hasFailed) this.swallowed.push(swallowedDoubt(declared, swallowed));
    return ending;
  }

  private enter(declared: Declared, scope: Scope, activity: Activity, code: () => unknown): Ending {
    const { onEnter, profile } = this.suite;
    onEnter(declared);
    const started = profile ? performance.now() : 0;
    try {
      const returned = activity.record(() => this.suite.stage.within(scope, code));
      // Caught by code that was waiting for a refusal, a misspelt call would pass for one.
      return activity.misuse ? { thrown: activity.misuse } : { returned };
    } catch (thrown) {
      if (thrown instanceof SuiteError) throw thrown;
      return { thrown };
    } finally {
      profile?.add(declared, performance.now() - started);
    }
  }
}
