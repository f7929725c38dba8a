// Makes one call of an order's life, with its arguments bound to what came before.
import type { Now } from "../../../core/index.js";
import type { Bridge, Effect } from "./adapter.js";
import { CLOCKS, inUnits, type Moment, rankOf, read, write } from "./clocks.js";
import { assemble, type Slot, Unfillable } from "./layout.js";
import {
  type Act,
  type Deadlines,
  type Deed,
  type History,
  isOpener,
  type Lane,
  type Move,
  type Scene,
  storyOf,
} from "./model.js";
import { THE_SOLVER } from "./sources.js";
import { fit, isSame, isWhole } from "./values.js";
import { says } from "../../../infer/words/says.js";

/** A signature may cover a digest that is itself compared. */
const MOST_TRACES = 3;
const EARLIEST_TIMESTAMP = 10 ** 9;

export const deadlineSlots = ({ recipe }: Move): Slot[] =>
  recipe.layout.slots.filter(({ role }) => role === "deadline");

export const usualDue = ({ clock, term }: Lane): number => inUnits(term.chosen, CLOCKS[clock.chosen].unit);

/** The number that each rank of deadline gets, and the ranks that matter. */
function schedule(
  { move, due = usualDue(move.lane) }: Act,
  now: Now,
): { at: (rank: number) => bigint; ranks: number[] } {
  const slots = deadlineSlots(move);
  const all = slots.map((slot) => rankOf(slot, slots)).sort((left, right) => left - right);
  const fill = all.find((rank) => rank > 0) ?? 0;
  const opening = move.stage === "deposit" ? (all[0] ?? 0) : fill;
  const offsetOf = (rank: number): number => (rank - opening) * (rank < opening ? 1 : usualDue(move.lane));
  return {
    at: (rank) => write(CLOCKS[move.lane.clock.chosen], due + offsetOf(rank), now),
    ranks: [opening, fill, all.at(-1) ?? 0],
  };
}

/** For a contract that sets the deadline itself, and stores or emits it. */
function announced({ outputs }: Effect, now: Now): Deadlines | undefined {
  for (const { name, value } of outputs) {
    if (!isWhole(value) || !says(name, "deadline")) continue;
    const moment: Moment = { unit: value >= EARLIEST_TIMESTAMP ? "seconds" : "ledgers", at: BigInt(value) };
    if (moment.at > (moment.unit === "seconds" ? now.timestamp : now.ledger))
      return { opening: moment, fill: moment, last: moment };
  }
  return undefined;
}

/** Those of the order that the act is about, as far as they are known before the call. */
export function deadlinesOf(act: Act, story: History, now: Now): Deadlines | undefined {
  const [first] = story;
  const clock = CLOCKS[act.move.lane.clock.chosen];
  if (!isOpener(act.move)) return first?.deadlines;
  if (deadlineSlots(act.move).length === 0) return undefined;
  if (first && !clock.isRelative) return first.deadlines;
  const { at, ranks } = schedule(first ?? act, now);
  const [opening, fill, last] = ranks.map((rank) => read(clock, at(rank), now)) as [Moment, Moment, Moment];
  return { opening, fill, last };
}

const refusal = (name: string, message: string): Effect => ({
  error: { kind: "contract_error", contract: "", function: name, code: undefined, name: "no call", message },
  progress: 0,
  changedState: false,
  signers: [],
  flows: [],
  outputs: [],
  written: [],
  lapses: [],
  calledOut: false,
});

class Call {
  private readonly values = new Map<string, unknown>();
  private readonly used = new Set<string>();
  private readonly late: Slot[] = [];

  constructor(
    private readonly bridge: Bridge,
    private readonly move: Move,
    private readonly scene: Scene,
  ) {}

  /** @param repeated An earlier call whose values it keeps, but for who makes it. */
  fill({ twist }: Act, repeated: Deed | undefined): void {
    const { layout, sources } = this.move.recipe;
    for (const slot of layout.slots) {
      const source = sources.get(slot.path)?.chosen;
      const isCaller = slot.record === undefined && source === THE_SOLVER;
      this.set(slot, repeated && !isCaller ? repeated.values.get(slot.path) : source?.value(this.scene));
      const isKept = (repeated !== undefined && source?.late === "compared") || twist?.edits.has(slot.path);
      if (source?.late && !isKept) this.late.push(slot);
    }
    const honest = new Map(this.values);
    for (const slot of layout.slots) {
      const edit = twist?.edits.get(slot.path);
      if (edit) this.set(slot, edit(honest, this.scene));
    }
    for (let traces = 0; traces < MOST_TRACES && this.late.length > 0 && this.settleOne(); traces++);
    for (const slot of this.late) {
      const { late } = sources.get(slot.path)?.chosen ?? {};
      if (typeof late === "function") this.set(slot, late(this.assemble(), this.scene));
    }
  }

  assemble(): Record<string, unknown> {
    const { layout, ways } = this.move.recipe;
    return assemble(layout, {
      valueAt: (path) => {
        this.used.add(path);
        if (this.values.get(path) !== undefined) return this.values.get(path);
        throw new Unfillable(`no value was found for ${path}`);
      },
      wayAt: (fork) => ways.get(fork)?.chosen,
      encode: (record, value) => this.bridge.encode(record, value),
    });
  }

  /** Those that are in the arguments. */
  get sent(): Map<string, unknown> {
    return new Map([...this.values].filter(([path]) => this.used.has(path)));
  }

  private set({ path, form }: Slot, value: unknown): void {
    this.values.set(path, form.kind === "other" ? value : fit(value, form, this.bridge));
  }

  /** Gives one digest or signature what the contract is seen to want. */
  private settleOne(): boolean {
    const kindOf = ({ path }: Slot): unknown => this.move.recipe.sources.get(path)?.chosen.late;
    if (this.late.every((slot) => typeof kindOf(slot) === "function")) return false;
    const { comparisons, signatures } = this.bridge.operands(this.move.name, this.assemble());
    const wanted = (slot: Slot): unknown => {
      const ours = this.values.get(slot.path);
      const last = signatures.at(-1);
      if (kindOf(slot) === "signed") return last && this.bridge.sign(last.key, last.message);
      if (kindOf(slot) !== "compared") return undefined;
      const met = comparisons.findLast(({ left, right }) => isSame(left, ours) !== isSame(right, ours));
      return met && fit(isSame(met.left, ours) ? met.right : met.left, slot.form, this.bridge);
    };
    // A signature comes last, as it may cover the rest.
    for (const slot of this.late.toSorted((a, b) => Number(kindOf(a) === "signed") - Number(kindOf(b) === "signed"))) {
      const value = wanted(slot);
      if (value === undefined) continue;
      this.values.set(slot.path, value);
      this.late.splice(this.late.indexOf(slot), 1);
      return true;
    }
    return false;
  }
}

export function perform(bridge: Bridge, act: Act, history: History): Deed {
  const { move, order } = act;
  const now = bridge.now();
  const story = storyOf(history, order);
  const slots = deadlineSlots(move);
  const { at } = schedule(act, now);
  const opened = history.filter((deed) => deed.move === move && deed.order !== order);
  const call = new Call(bridge, move, {
    order,
    now,
    earlier: new Set(opened.map((deed) => deed.order)).size,
    solver: bridge.parties[act.byRival ? "rival" : "solver"],
    opening: isOpener(move) ? undefined : story[0],
    deadlineOf: (slot) => at(rankOf(slot, slots)),
  });
  const repeated = isOpener(move) ? story[0] : undefined;
  const deed = { ...act, due: repeated ? repeated.due : act.due, now, deadlines: deadlinesOf(act, story, now) };
  try {
    call.fill(act, repeated);
    const args = call.assemble();
    const effect = bridge.call(move.name, args);
    const deadlines = deed.deadlines ?? (isOpener(move) && slots.length === 0 ? announced(effect, now) : undefined);
    return { ...deed, args, values: call.sent, effect, deadlines };
  } catch (thrown) {
    if (!(thrown instanceof Unfillable)) throw thrown;
    return { ...deed, args: {}, values: call.sent, effect: refusal(move.name, thrown.message) };
  }
}
