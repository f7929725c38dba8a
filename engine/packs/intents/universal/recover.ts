// Works out a bridge's lanes by calling it: what opens an order, and what can follow.
import { conductOf, isSettlement, paymentOf, stageOf } from "./behaviour.js";
import { readingOf, timeDoubtOf } from "./calibration.js";
import { type ClockName, clocksFor } from "./clocks.js";
import type { Layout } from "./layout.js";
import { type Deed, dialOf, isOpener, type Lane, type Move, openerOf, type Setting, slotsOf } from "./model.js";
import type { Candidate } from "./orders.js";
import { deadlineSlots } from "./perform.js";
import { commit, findPreparations } from "./preparations.js";
import { honestPath, lastOf } from "./rehearsal.js";
import type { Trial } from "./search.js";
import { didSomething, draftMove, LATE, type Preparation, solve, TERMS } from "./solve.js";
import { fixed, type Purpose } from "./sources.js";
import { isAmong, type Stage } from "./taxonomy.js";
import { fit, isSame } from "./values.js";

export interface Stuck {
  readonly candidate: Candidate;
  /** The refusal that got furthest. There is none if no order could be opened for it. */
  readonly deed: Deed | undefined;
}

export interface Recovery {
  readonly lanes: readonly Lane[];
  /** The functions that look like part of an order's life, and that no call got through. */
  readonly stuck: readonly Stuck[];
  /** The calls that were added to set-up. */
  readonly prepared: readonly Deed[];
  /** Why each function is classed as it is. */
  readonly reasons: ReadonlyMap<string, string>;
}

export interface Choices {
  readonly clock?: ClockName;
  /** In seconds. */
  readonly term?: number;
  readonly prepare: boolean;
}

const [MOST_TRIES, MOST_RETRIES] = [250, 30];

const purposeOf = (stage: Stage): Purpose =>
  stage === "deposit"
    ? { stage, origin: "own", destination: "foreign" }
    : { stage, origin: "foreign", destination: "own" };

class Recoverer {
  private readonly lanes: Lane[] = [];
  private readonly refusals = new Map<Candidate, Trial>();
  private readonly prepared: Deed[] = [];
  private readonly preparations: Preparation[];

  constructor(
    private readonly candidates: readonly Candidate[],
    private readonly setting: Setting,
    private readonly choices: Choices,
  ) {
    this.preparations = choices.prepare ? findPreparations(candidates, setting) : [];
  }

  recover(): Recovery {
    const { bridge } = this.setting;
    const openers = this.candidates.filter(
      ({ takesOrder, named }) => takesOrder && isAmong(["deposit", "fill", undefined], named),
    );
    for (const candidate of openers.toSorted(
      (left, right) => Number(left.named === "fill") - Number(right.named === "fill"),
    )) {
      const lane = this.open(candidate, candidate.named === "fill" ? "fill" : "deposit");
      if (lane) this.lanes.push(lane);
    }
    const followers = this.followers();
    this.lanes.forEach(
      (lane, at) => (this.lanes[at] = this.calibrate(lane, openerOf(lane).stage === "deposit" ? followers : [])),
    );
    for (const lane of [...this.lanes]) this.lanes.push(...this.localLanes(lane, followers));
    const moves = this.lanes.flatMap((lane) => lane.moves);
    const settlements = moves.filter((move) => !this.candidateOf(move).given && isSettlement(move, moves, bridge));
    for (const move of settlements) move.stage = "settlement";
    for (const lane of this.lanes) {
      const isUsed = (move: Move): boolean =>
        move.stage !== "step" || lane.moves.some((it) => it.prelude.chosen === move);
      lane.moves.splice(0, Infinity, ...lane.moves.filter(isUsed));
      if (!this.choices.clock && !readingOf(lane, bridge).isExact) lane.timeDoubt = timeDoubtOf(lane, bridge);
    }
    // One with no telling name counts only if it could move tokens.
    const matters = ({ named, takesOrder, layouts }: Candidate): boolean =>
      named !== undefined || takesOrder || layouts[0].entry.callsOthers;
    const stuck = [...new Set([...openers, ...followers])]
      .filter((it) => matters(it) && !moves.some(({ name }) => name === it.name))
      .map((candidate) => ({ candidate, deed: this.refusals.get(candidate)?.deed }));
    const reasons = new Map(
      moves
        .toReversed()
        .map((move) => [move.name, this.candidateOf(move).given ? "the suite says so" : conductOf(move, bridge)]),
    );
    return { lanes: this.lanes, stuck, prepared: this.prepared, reasons };
  }

  private candidateOf({ name }: Move): Candidate {
    return this.candidates.find((it) => it.name === name) as Candidate;
  }

  /** Those that name an order, or in a contract of one order, those that need not. */
  private followers(): Candidate[] {
    const rest = this.candidates.filter(
      ({ name, named }) => named !== "setting" && !this.lanes.some((lane) => openerOf(lane).name === name),
    );
    const namesOrder = ({ takesOrder, named, layouts: [{ slots }] }: Candidate): boolean =>
      takesOrder ||
      slots.some(
        ({ role, form }) =>
          isAmong(["uniqueness", "hashlock"], role) ||
          (named !== undefined && isAmong(["other", "payload"], role) && isAmong(["bytes", "integer"], form.kind)),
      );
    const isSingle = !rest.some(namesOrder);
    const isBare = ({ named, layouts: [{ slots }] }: Candidate): boolean =>
      slots.some(({ role }) => role === "secret") ||
      (isSingle && named !== undefined && slots.every(({ role }) => role !== "amount"));
    const isKnown = ({ given, named, takesOrder }: Candidate): boolean =>
      given !== "deposit" && !(named === "deposit" && takesOrder);
    return rest.filter((it) => isKnown(it) && (it.given !== undefined || namesOrder(it) || isBare(it)));
  }

  private solved(move: Move, mostTries: number, held: readonly Lane["clock"][] = []): boolean {
    const [{ setting, preparations }, candidate] = [this, this.candidateOf(move)];
    const [trial, before] = [solve(move, setting, { preparations, mostTries, held }), this.refusals.get(candidate)];
    if (trial.isSuccess) this.prepared.push(...commit(preparations, setting));
    else if (trial.deed.move === move && (!before || trial.deed.effect.progress > before.deed.effect.progress))
      this.refusals.set(candidate, trial);
    return trial.isSuccess;
  }

  private laneFor({ slots }: Layout, clock = this.choices.clock, isLocal = false): Lane {
    const [deadline, { term }] = [slots.find(({ role }) => role === "deadline"), this.choices];
    const clocks = clock ? [clock] : deadline ? clocksFor(deadline) : (["timestamp"] as const);
    return { moves: [], clock: dialOf("clock", clocks), term: dialOf("term", term ? [term] : TERMS), isLocal };
  }

  /** @param guess It decides which chain is taken for this one. */
  private open(candidate: Candidate, guess: Stage, isSecondGuess = false): Lane | undefined {
    const { setting } = this;
    for (const layout of candidate.layouts) {
      const move = draftMove(layout, this.laneFor(layout), purposeOf(guess), setting);
      if (!this.solved(move, MOST_TRIES)) continue;
      const stage = stageOf(move, candidate, setting.bridge);
      if (stage === "refund") return undefined;
      const again = stage !== guess && !isSecondGuess && this.open(candidate, stage, true);
      if (again) return again;
      move.stage = stage;
      const [own, foreign] =
        stage === "deposit" ? ["origin chain", "destination chain"] : ["destination chain", "origin chain"];
      for (const { role, path } of slotsOf(move))
        if (role === own || role === foreign)
          setting.chains[role === own ? "own" : "foreign"].push(move.honest.values.get(path));
      return move.lane;
    }
    return candidate.named === undefined && guess === "deposit" ? this.open(candidate, "fill", true) : undefined;
  }

  private follow(lane: Lane, followers: readonly Candidate[], mostTries: number): void {
    const { setting } = this;
    const add = (candidate: Candidate, preludes: readonly Move[], tries: number): boolean =>
      candidate.layouts.some((layout) => {
        const stage = candidate.named === "refund" ? "refund" : "fill";
        const purpose = {
          ...purposeOf(lane.isLocal ? "fill" : "deposit"),
          stage,
          opening: openerOf(lane).honest,
        } as const;
        const move = draftMove(layout, lane, purpose, setting, preludes);
        if (!this.solved(move, tries, [lane.clock])) return false;
        move.stage = stageOf(move, candidate, setting.bridge);
        if (move.stage === "refund" && move.timing.chosen.from === "opening") this.postpone(move);
        lane.moves.push(move);
        return true;
      });
    const preludes = (): Move[] =>
      lane.moves.filter(
        (it) =>
          !isOpener(it) && it.stage !== "refund" && isAmong(["none", "takes"], paymentOf(it.honest, setting.bridge)),
      );
    // A refund is the least particular, so it must not settle the opening before a fill has had its say.
    const ordered = followers.toSorted(
      (left, right) => Number(left.named === "refund") - Number(right.named === "refund"),
    );
    const [steps, rest] = [
      ordered.filter((it) => it.named !== "fill" && it.named !== "refund"),
      ordered.filter((it) => it.named === "fill" || it.named === "refund"),
    ];
    const left = [...steps, ...rest]
      .map((it) => [it, preludes().length] as const)
      .filter(([it]) => !add(it, preludes(), mostTries));
    for (const [candidate, known] of left)
      if (preludes().length > known && !rest.includes(candidate)) add(candidate, preludes(), mostTries);
  }

  /** A refund that needs no wait is still honest only after one. */
  private postpone(move: Move): void {
    const early = move.timing.chosen;
    move.timing.chosen = LATE[0] ?? early;
    const late = lastOf(this.setting.bridge, honestPath(move));
    if (late && didSomething(late)) move.honest = late;
    else move.timing.chosen = early;
  }

  /** The same opening in a lane of its own. */
  private copy(lane: Lane, clock: ClockName, isLocal: boolean): Move {
    const { recipe, stage } = openerOf(lane);
    const move = draftMove(recipe.layout, this.laneFor(recipe.layout, clock, isLocal), purposeOf(stage), this.setting);
    move.lane.term.chosen = lane.term.chosen;
    for (const [path, dial] of move.recipe.sources) dial.chosen = recipe.sources.get(path)?.chosen ?? dial.chosen;
    for (const [fork, dial] of move.recipe.ways) dial.chosen = recipe.ways.get(fork)?.chosen ?? dial.chosen;
    return move;
  }

  /** Gives the lane under the clock that fits its answers best. */
  private calibrate(first: Lane, followers: readonly Candidate[]): Lane {
    const { bridge } = this.setting;
    this.follow(first, followers, MOST_TRIES);
    let best = { lane: first, ...readingOf(first, bridge) };
    const others =
      deadlineSlots(openerOf(first)).length > 0 ? first.clock.options.filter((it) => it !== first.clock.chosen) : [];
    for (const clock of others) {
      const move = best.isExact ? undefined : this.copy(first, clock, false);
      if (!move || !this.solved(move, TERMS.length)) continue;
      this.follow(move.lane, followers, MOST_RETRIES);
      const reading = readingOf(move.lane, bridge);
      if (reading.isExact || reading.support > best.support) best = { lane: move.lane, ...reading };
    }
    const { lane } = best;
    if (lane !== first)
      this.follow(
        lane,
        followers.filter(({ name }) => !lane.moves.some((it) => it.name === name)),
        MOST_TRIES,
      );
    return lane;
  }

  /** A fill and a refund of one order meet only if it can be deposited for this very chain. */
  private localLanes(lane: Lane, followers: readonly Candidate[]): Lane[] {
    const [{ bridge, chains }, deposit] = [this.setting, openerOf(lane)];
    const fills = this.lanes.map(openerOf).filter(({ stage }) => stage === "fill");
    const refunds = followers.filter(({ name }) => lane.moves.some((it) => it.name === name && it.stage === "refund"));
    if (fills.length === 0 || refunds.length === 0) return [];
    const move = this.copy(lane, lane.clock.chosen, true);
    for (const { role, path, form } of slotsOf(deposit)) {
      const [dial, own] = [move.recipe.sources.get(path), chains.own.find((it) => fit(it, form, bridge) !== undefined)];
      if (dial && role === "destination chain")
        dial.options.splice(0, Infinity, (dial.chosen = { ...fixed(own), label: "the suite's chain" }));
    }
    if (!this.solved(move, MOST_RETRIES)) return [];
    this.follow(move.lane, [...fills.map((it) => this.candidateOf(it)), ...refunds], MOST_RETRIES);
    const given = [...move.honest.values.values(), ...move.honest.effect.outputs.map(({ value }) => value)];
    const isOfSameOrder = (fill: Move): boolean => {
      const ids = slotsOf(fill).filter(({ role }) =>
        isAmong(["uniqueness", "origin chain", "destination chain"], role),
      );
      const isBound = ({ path }: (typeof ids)[number]): boolean =>
        given.some((it) => isSame(it, fill.honest.values.get(path))) ||
        isAmong(chains.own.map(String), String(fill.honest.values.get(path)));
      const sharesType = slotsOf(fill).some(
        ({ record }) => record !== undefined && slotsOf(move).some((it) => it.record === record),
      );
      return (sharesType || ids.some(({ role }) => role === "uniqueness")) && ids.every(isBound);
    };
    move.lane.moves.splice(0, Infinity, ...move.lane.moves.filter((it) => it.stage !== "fill" || isOfSameOrder(it)));
    return move.lane.moves.some(({ stage }) => stage === "fill") ? [move.lane] : [];
  }
}

export const recover = (candidates: readonly Candidate[], setting: Setting, choices: Choices): Recovery =>
  new Recoverer(candidates, setting, choices).recover();
