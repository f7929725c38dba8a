// Plays moves on the scratch ledger, and counts their cost.
import { NO_OPERANDS, type Operands } from "../../../contract/operands.js";
import type { TracedCall } from "../../../contract/scratch-ledger.js";
import { type CallAction, referencesIn } from "../../../contract/set-up-plan.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { signArguments, takesSignatures } from "../../proofs/index.js";
import type { ChosenArguments } from "../../values/index.js";
import { SentLeaves } from "../evidence/sent-leaves.js";
import type { PlanRunner } from "../run-plan.js";
import type { Deployer } from "../wiring/deployer.js";
import type { DraftPlan } from "../wiring/draft-plan.js";
import { lastRemedyFor, remedyForMove, UnmetNeed } from "../wiring/needs.js";
import type { Roster } from "../wiring/roster.js";
import { Attempt, type AttemptParts, type Ending } from "./attempt.js";
import { isAdminsMove } from "./kinds.js";
import type { Move } from "./move.js";
import { chooseMoveArguments } from "./move-arguments.js";
import { withReferences } from "./with-references.js";
import type { Need } from "../wiring/remedy.js";
import type { Assignment } from "../../solver/index.js";

/** In the chain's units of work. Learning is bounded by work and not by time, so that every run learns the same. */
const COST_OF_A_CALL = 1_000_000;
/** A traced call is made twice, once with probes. Signing takes several. */
const TRACING_FACTOR = 4;
const SIGNING_FACTOR = 8;

export class MoveRunner {
  spent = 0;
  /** Sets everything up again from the draft, up to where the present branch begins. */
  restart: () => void = () => undefined;
  /** The moves that the present branch has kept. */
  private path: Move[] = [];
  private readonly chosen = new WeakMap<Assignment, { roster: Roster; state: string; chosen: ChosenArguments }>();
  private isSeekingNeeds = true;

  constructor(
    readonly planRunner: PlanRunner,
    readonly draft: DraftPlan,
    readonly deployer: Deployer,
  ) {}

  get roster(): Roster {
    return this.deployer.roster;
  }

  /** Runs code, and then undoes all that it did. */
  branch<T>(code: () => T): T {
    const { stage } = this.draft.ledger.port;
    const start = stage.save();
    const { path } = this;
    try {
      return code();
    } finally {
      this.path = path;
      stage.restore(start);
      stage.chain.release(start.chain);
    }
  }

  /** For moves that cannot be played again from the start as they stand. */
  withoutNeeds<T>(code: () => T): T {
    const { isSeekingNeeds } = this;
    this.isSeekingNeeds = false;
    try {
      return code();
    } finally {
      this.isSeekingNeeds = isSeekingNeeds;
    }
  }

  /** The moves so far are a part of what `restart` plays. */
  forgetPath(): void {
    this.path = [];
  }

  /** Whether its contract exists yet, and each that it is to be given. */
  canPlay({ contract, form }: Move): boolean {
    const { ledger, links, book } = this.draft;
    const linked = links.targetsIn(contract, form.name).map((it) => book.currentName(it));
    return [contract, ...linked].every((it) => ledger.participant(it) !== undefined);
  }

  /** Plays the move, and undoes it. */
  probe(move: Move): Attempt {
    return this.branch(() => this.play(move));
  }

  /** Whether all of them were accepted. It stops at one that is not. */
  playAll(moves: readonly Move[]): boolean {
    return moves.every((move) => this.canPlay(move) && ["effect", "idle"].includes(this.play(move).ending));
  }

  /** Plays those that take effect, and gives them. */
  playSome(moves: readonly Move[]): Move[] {
    const { stage } = this.draft.ledger.port;
    return moves.filter((move) => {
      const start = stage.save();
      const { path } = this;
      const isKept = this.canPlay(move) && this.play(move).tookEffect;
      if (!isKept) {
        stage.restore(start);
        this.path = path;
      }
      stage.chain.release(start.chain);
      return isKept;
    });
  }

  /** @throws UnmetNeed if the call shows set-up to lack something. */
  play(move: Move): Attempt {
    const { draft, planRunner } = this;
    const earlier = this.path;
    this.wait(move);
    const { contents } = draft.book;
    const chosen = this.choose(move);
    if (draft.book.contents !== contents && this.isSeekingNeeds && !this.deployer.isFinal)
      throw new UnmetNeed(
        () => undefined,
        () => undefined,
      );
    draft.noteBlanksIn(chosen.args);
    const args = this.signed(move, chosen.args);
    const action = { kind: "call", contract: move.contract, function: move.form.name, args } as const;
    const call = planRunner.attempt(action);
    const cost = COST_OF_A_CALL + call.work;
    this.spent += cost * (takesSignatures(move.form) ? SIGNING_FACTOR : 1);
    this.requireNoNeed(earlier, move, args, call, remedyForMove);
    this.path = [...earlier, move];
    const signers = call.effects.authorizers.map((it) => this.roster.nameOf(it) ?? it);
    const parts: AttemptParts = { move, args, chosen, call, signers, ending: this.endingOf(move, call, signers) };
    const attempt = new Attempt(parts, () => this.trace(move, action, cost));
    if (attempt.tookEffect && isAdminsMove(attempt)) draft.links.note(move.contract, move.form.name, chosen.parts);
    return attempt;
  }

  choose(move: Move): Pick<ChosenArguments, "args" | "parameters" | "parts" | "sent"> {
    const contract = this.roster.contractNamed(move.contract);
    if (move.args || !contract) return { args: move.args ?? {}, parameters: [], parts: [], sent: new Map() };
    const { roster, draft } = this;
    // The same moves are played again and again, on the way to each goal.
    const state = `${move.contract} ${move.form.name} ${draft.ledger.port.now.timestamp} ${roster.contracts.length}`;
    const known = this.chosen.get(move.assignment);
    if (known?.roster === roster && known.state === state) return known.chosen;
    const chosen = chooseMoveArguments(draft, roster, contract, move);
    this.chosen.set(move.assignment, { roster, state, chosen });
    return chosen;
  }

  leavesOf(chosen: Pick<ChosenArguments, "parts">): SentLeaves {
    return new SentLeaves(this.planRunner, this.roster, chosen.parts);
  }

  private wait({ gap }: Move): void {
    if (gap) this.draft.ledger.port.stage.chain.advance(gap);
  }

  private signed({ contract: name, form }: Move, args: Fields): Fields {
    const { ledger } = this.draft;
    const contract = ledger.participant(name);
    if (!contract || !takesSignatures(form)) return args;
    const resolve = (value: unknown): unknown => this.planRunner.resolve(value);
    const signed = signArguments(ledger.port, { contract, function: form.name, args: resolve(args) as Fields });
    return signed ? withReferences(signed.args, referencesIn(args), resolve) : args;
  }

  private trace(move: Move, action: CallAction, cost: number): Operands {
    this.spent += cost * TRACING_FACTOR;
    return this.branch(() => {
      this.wait(move);
      return this.draft.ledger.port.operandsOf?.(() => this.planRunner.probe(action)) ?? NO_OPERANDS;
    });
  }

  private endingOf({ contract, form }: Move, call: TracedCall, signers: readonly string[]): Ending {
    const { book, mocks } = this.draft;
    if (call.effects.error) return "refused";
    // A stand-in that is only asked to sign will become an actor, and a borrower signs whatever it is asked.
    const isIdleStandIn = (name: string): boolean => book.isIdle(name) && book.keysOf(name, undefined).length > 0;
    if (!signers.every((it) => book.actors.includes(it) || mocks.has(it) || isIdleStandIn(it))) return "unsignable";
    if (call.effects.changedState) return "effect";
    const code = this.roster.contractNamed(contract)?.code;
    const mayBeView = code && !code.writers.has(form.name) && !code.signatureCheckers.has(form.name) && form.output;
    return mayBeView && !this.callsWriter(call) ? "effect" : "idle";
  }

  /** Whether it called a function of another contract that can change the state. A stand-in's changes nothing. */
  callsWriter({ frames }: TracedCall): boolean {
    const { ledger } = this.draft;
    return frames.slice(1).some(({ contract, function: name }) => {
      const code = ledger.codeAt(contract);
      const isToken = this.draft.book.tokens.includes(this.roster.nameOf(contract) ?? "");
      const client = isToken ? ledger.port.contractAt(contract) : undefined;
      const form = client && ledger.port.interfaceOf(client).functions.find((it) => it.name === name);
      return code ? code.writers.has(name) : form?.isView === false;
    });
  }

  /** For a call that nothing has got further. @throws UnmetNeed if set-up should be otherwise. */
  requireNoLastNeed(route: readonly Move[], { move, args, call, operands }: Attempt, isHard: boolean): void {
    this.requireNoNeed(route, move, args, call, (made) =>
      lastRemedyFor(made, operands, isHard, this.deployer.setUpCalls),
    );
  }

  private requireNoNeed(earlier: readonly Move[], move: Move, args: Fields, call: TracedCall, need: Need): void {
    const { draft, roster } = this;
    const code = roster.contractNamed(move.contract)?.code;
    if (!code || !this.isSeekingNeeds || this.deployer.isFinal) return;
    const guesses = referencesIn(args).map(({ name }) => name);
    const remedy = need({ draft, roster, code, call, guesses });
    if (!remedy) return;
    throw new UnmetNeed(remedy, () => {
      this.restart();
      return this.withoutNeeds(() => {
        this.playSome(earlier);
        return this.canPlay(move) ? this.play(move).call : undefined;
      });
    });
  }
}
