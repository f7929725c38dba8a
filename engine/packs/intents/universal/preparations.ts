// The settings that a bridge may need before any order: routes, tokens and solvers.
import { addressOf } from "../../../core/index.js";
import type { Layout, Slot } from "./layout.js";
import { type Deed, dialOf, type Lane, type Move, type Setting } from "./model.js";
import type { Candidate } from "./orders.js";
import { perform } from "./perform.js";
import type { Trial } from "./search.js";
import { draftMove, solve, succeeds } from "./solve.js";
import { fixed, type Side } from "./sources.js";
import { isAmong, isChain } from "./taxonomy.js";
import { keyOf } from "./values.js";
import { says } from "../../../infer/words/says.js";

const ROUTES: readonly (readonly [Side, Side])[] = [
  ["own", "foreign"],
  ["foreign", "own"],
  ["own", "own"],
];
const MOST_TRIES = 24;
const MOST_PREPARATIONS = 16;
const MOST_ROLES = 3;

const laneOfOne = (): Lane => ({
  moves: [],
  clock: dialOf("clock", ["timestamp"]),
  term: dialOf("term", [1]),
  isLocal: false,
});

/** One for each way round that its chains can go, and for each role that it might grant. */
function* drafts(layout: Layout, setting: Setting): Generator<Move> {
  const isRole = ({ name, form }: Slot): boolean => says(name, "role") && isAmong(["text", "enum"], form.kind);
  const slot = layout.slots.find(isRole);
  const names = slot?.form.kind === "enum" ? slot.form.cases : setting.bridge.shape.constants.texts;
  const roles = slot ? names.filter((it) => says(it, "solver's role")).slice(0, MOST_ROLES) : [];
  for (const [origin, destination] of layout.slots.some(({ role }) => isChain(role)) ? ROUTES : ROUTES.slice(0, 1)) {
    for (const role of roles.length > 0 ? roles : [undefined]) {
      const move = draftMove(layout, laneOfOne(), { stage: "step", origin, destination }, setting);
      const dial = slot && move.recipe.sources.get(slot.path);
      if (dial && role !== undefined) dial.chosen = fixed(role);
      yield move;
    }
  }
}

export class Preparations {
  /** The calls that were made for good. */
  readonly made: Deed[] = [];
  /** Those that succeed, each after the ones before it, and that nothing has needed yet. */
  private spare: Move[] = [];

  constructor(
    candidates: readonly Candidate[],
    private readonly setting: Setting,
  ) {
    const seen = new Set<string>();
    let pending = candidates
      .filter(({ name, named }) => named === "setting" && says(name, "opens a way") && !says(name, "closes a way"))
      .flatMap(({ layouts }) => [...drafts(layouts.find(({ payload }) => !payload) as Layout, setting)])
      .slice(0, MOST_PREPARATIONS);
    // A route may need its chain, whichever the spec lists first.
    for (let pass = 0; pass < 2; pass++) {
      pending = pending.filter((move) => {
        if (!this.after(this.spare, () => solve(move, setting.bridge, MOST_TRIES)).isSuccess) return true;
        const key = [move.name, ...[...move.honest.values.values()].map(keyOf)].join();
        if (seen.size < seen.add(key).size) this.spare.push(move);
        return false;
      });
    }
  }

  /** Solves a move with all of them, or else with none, since one may shut a way too. Those that it needs are made. */
  solve(move: Move, mostTries: number): Trial {
    const { bridge } = this.setting;
    const prepared = this.after(this.spare, () => solve(move, bridge, mostTries));
    if (this.spare.length === 0) return prepared;
    if (!prepared.isSuccess) {
      const plain = solve(move, bridge, mostTries / 4);
      return plain.isSuccess ? plain : prepared;
    }
    const suffice = (some: readonly Move[]): boolean => this.after(some, () => succeeds(move, bridge)) !== undefined;
    let needed = suffice([]) ? [] : this.spare;
    for (const one of needed) {
      const rest = needed.filter((it) => it !== one);
      if (suffice(rest)) needed = rest;
    }
    this.spare = this.spare.filter((it) => !needed.includes(it));
    for (const one of needed) this.make(one);
    move.honest = succeeds(move, bridge) ?? move.honest;
    return prepared;
  }

  private after<T>(some: readonly Move[], code: () => T): T {
    const { bridge } = this.setting;
    let result: T | undefined;
    bridge.excursion({ ledgers: 0, seconds: 0 }, () => {
      for (const move of some) perform(bridge, { move, order: 1 }, []);
      result = code();
    });
    return result as T;
  }

  private make(move: Move): void {
    const { bridge } = this.setting;
    const { signers } = move.honest.effect;
    // What a solver can do for itself is no gate.
    const isSelfServed = signers.length > 0 && signers.every((it) => it === addressOf(bridge.parties.solver));
    const deeds = [false, ...(isSelfServed ? [true] : [])].map((byRival) =>
      perform(bridge, { move, order: 1, byRival }, []),
    );
    this.made.push(...deeds.filter(({ effect }) => !effect.error));
  }
}
