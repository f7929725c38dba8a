// What recovery learns of a bridge: how to make each honest call, and which calls belong to one order.
import type { Now, Participant } from "../../../core/index.js";
import type { Bridge, Effect } from "./adapter.js";
import type { ClockName, Moment } from "./clocks.js";
import type { Layout, Slot } from "./layout.js";
import type { Stage } from "./taxonomy.js";

/** One choice that the search for an honest call can change. Its first option is the likeliest. */
export interface Dial<T = unknown> {
  readonly name: string;
  readonly options: T[];
  chosen: T;
}

export const dialOf = <T>(name: string, options: readonly T[]): Dial<T> => ({
  name,
  options: [...options],
  chosen: options[0] as T,
});

/** What a slot's value may depend on. */
export interface Scene {
  readonly order: number;
  /** How many orders its lane has opened before. */
  readonly earlier: number;
  readonly solver: Participant;
  readonly now: Now;
  /** The call that opened the order, unless this is it. */
  readonly opening: Deed | undefined;
  readonly deadlineOf: (slot: Slot) => bigint;
}

export interface Source {
  readonly label: string;
  readonly value: (scene: Scene) => unknown;
  /** The search leaves it as it is. */
  readonly isPinned?: boolean;
  /** Its value is only a placeholder, until the rest of the call is known. */
  readonly late?: "compared" | "signed" | ((args: Record<string, unknown>, scene: Scene) => unknown);
}

export interface Recipe {
  readonly layout: Layout;
  /** By path. Copies of one field share a dial. */
  readonly sources: ReadonlyMap<string, Dial<Source>>;
  readonly ways: ReadonlyMap<string, Dial<string>>;
}

/** When a later call is made: so many seconds after the order was opened, or after one of its deadlines. */
export interface Timing {
  readonly from: keyof Deadlines;
  readonly seconds: number;
}

/** One function, as it is called in one lane. */
export interface Move {
  readonly name: string;
  readonly lane: Lane;
  readonly recipe: Recipe;
  readonly timing: Dial<Timing>;
  /** What must be called between the opening and this. */
  readonly prelude: Dial<Move | undefined>;
  stage: Stage;
  /** The call that succeeded in recovery. */
  honest: Deed;
  /** Which of an order's deadlines it is held to. */
  heeds: keyof Deadlines;
  /** For a fill that moves no tokens: whether another function could be the one that pays. */
  mayOnlyReserve?: boolean;
  /** False if any bytes will do for its payload, whose fields then mean nothing here. */
  readsPayload: boolean;
}

/** The life of one kind of order. It is opened by a deposit, or by a fill of what was deposited on another chain. */
export interface Lane {
  /** The first opens the order. */
  readonly moves: Move[];
  readonly clock: Dial<ClockName>;
  /** An honest order's life, in seconds. */
  readonly term: Dial<number>;
  /** Whether its orders begin and end on this chain, where a fill otherwise needs no deposit. */
  readonly isLocal: boolean;
  /** Why its deadlines cannot be trusted to mean what they are taken to. */
  timeDoubt?: string;
}

export const openerOf = (lane: Lane): Move => lane.moves[0] as Move;
export const isOpener = (move: Move): boolean => openerOf(move.lane) === move;

/** The slots whose values the contract reads. */
export const slotsOf = ({ recipe, readsPayload, honest }: Move): Slot[] =>
  recipe.layout.slots.filter(({ path, isEncoded }) => honest.values.has(path) && (readsPayload || !isEncoded));

/** A change to an honest call. */
export interface Twist {
  readonly name: string;
  /** What it should be refused for. With none it is only explored, and its order is judged no further. */
  readonly breaks?: "chain" | "deadline" | "preimage";
  /** The slots that it changes. */
  readonly edits: ReadonlyMap<string, (honest: ReadonlyMap<string, unknown>, scene: Scene) => unknown>;
  /** Set if it changes one copy of a field that has two. */
  readonly copy?: {
    readonly field: string;
    readonly slot: Slot;
    /** Whether the contract refuses the change. */
    readonly isChecked?: boolean;
    /** One that is outside the payload, and changes no entry's key, may be only a hint for routing. */
    readonly isHint?: boolean;
  };
}

export interface Deadlines {
  /** The one that the opening call must keep. */
  readonly opening: Moment;
  readonly fill: Moment;
  readonly last: Moment;
}

/** A call as a step asks for it. */
export interface Act {
  readonly move: Move;
  readonly order: number;
  /** For a new order: its deadline, in its clock's units from now. */
  readonly due?: number;
  readonly twist?: Twist;
  readonly byRival?: boolean;
}

/** A call that was made. */
export interface Deed extends Act {
  readonly now: Now;
  readonly args: Record<string, unknown>;
  readonly values: ReadonlyMap<string, unknown>;
  readonly deadlines: Deadlines | undefined;
  readonly effect: Effect;
}

/** The calls that were accepted, in order. */
export type History = readonly Deed[];

/** Those of one order, since it was last opened. */
export function storyOf(history: History, order: number): Deed[] {
  const own = history.filter((deed) => deed.order === order);
  return own.slice(
    Math.max(
      0,
      own.findLastIndex(({ move }) => isOpener(move)),
    ),
  );
}

/** A value for a slot, or a function that gives one from the rest of the call. */
export type Given = unknown;

/** What stays the same throughout recovery. */
export interface Setting {
  readonly bridge: Bridge;
  /** By function and then by path. The search changes no pin, and tries a hint first. */
  readonly pins: ReadonlyMap<string, ReadonlyMap<string, Given>>;
  readonly hints: ReadonlyMap<string, ReadonlyMap<string, Given>>;
  /** The values that accepted calls have shown to stand for this chain, and for another. */
  readonly chains: Record<"own" | "foreign", unknown[]>;
}
