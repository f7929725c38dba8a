// The settings that a bridge may need before any order: routes, tokens and solvers.
import { addressOf } from "../../../core/index.js";
import type { Layout, Slot } from "./layout.js";
import { type Deed, dialOf, type Lane, type Move, type Setting } from "./model.js";
import type { Candidate } from "./orders.js";
import { perform } from "./perform.js";
import { draftMove, type Preparation, solve } from "./solve.js";
import { fixed, type Side } from "./sources.js";
import { isAmong, isChain } from "./taxonomy.js";
import { keyOf } from "./values.js";
import { says } from "./vocabulary.js";

const OPENS_A_WAY = "^(set|add|register|allow|whitelist|enable|grant|support|configure|authori[sz]e|appoint|unpause)";
const CLOSES_A_WAY = "admin|owner|ownership|pause|paused|fees?|min|max|limit|block\\w*|deny\\w*|blacklist\\w*|wasm";
const NAMES_A_SOLVER = "solvers?|relayers?|fillers?|resolvers?|executors?|keepers?|operators?";
const ROUTES: readonly (readonly [Side, Side])[] = [
  ["own", "foreign"],
  ["foreign", "own"],
  ["own", "own"],
];
const [MOST_TRIES, MOST_PREPARATIONS, MOST_ROLES] = [24, 16, 3];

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
  const roles = slot ? names.filter((it) => says(it, `^(${NAMES_A_SOLVER})(_role)?$`)).slice(0, MOST_ROLES) : [];
  for (const [origin, destination] of layout.slots.some(({ role }) => isChain(role)) ? ROUTES : ROUTES.slice(0, 1)) {
    for (const role of roles.length > 0 ? roles : [undefined]) {
      const move = draftMove(layout, laneOfOne(), { stage: "step", origin, destination }, setting);
      const dial = slot && move.recipe.sources.get(slot.path);
      if (dial && role !== undefined) dial.chosen = fixed(role);
      yield move;
    }
  }
}

/** Those that succeed, each after the ones before it. None is needed yet. */
export function findPreparations(candidates: readonly Candidate[], setting: Setting): Preparation[] {
  const [found, seen] = [[] as Preparation[], new Set<string>()];
  let pending = candidates
    .filter(({ name, named }) => named === "setting" && says(name, OPENS_A_WAY) && !says(name, CLOSES_A_WAY))
    .flatMap(({ layouts }) => [...drafts(layouts.at(-1) as Layout, setting)])
    .slice(0, MOST_PREPARATIONS);
  // A route may need its chain, whichever the spec lists first.
  for (let pass = 0; pass < 2; pass++) {
    pending = pending.filter((move) => {
      const earlier = found.map((it) => ({ ...it, isNeeded: dialOf("", [true]) }));
      if (!solve(move, setting, { preparations: earlier, mostTries: MOST_TRIES }).isSuccess) return true;
      const key = [move.name, ...[...move.honest.values.values()].map(keyOf)].join();
      if (seen.size < seen.add(key).size)
        found.push({ move, isNeeded: dialOf(`preparation ${move.name}`, [false, true]) });
      return false;
    });
  }
  return found;
}

/** Makes for good those that are needed, and takes them off the list. */
export function commit(preparations: Preparation[], { bridge }: Setting): Deed[] {
  return preparations
    .filter(({ isNeeded }) => isNeeded.chosen)
    .flatMap((preparation) => {
      preparations.splice(preparations.indexOf(preparation), 1);
      const { move } = preparation;
      const { signers } = move.honest.effect;
      // What a solver can do for itself is no gate.
      const isSelfServed = signers.length > 0 && signers.every((it) => it === addressOf(bridge.parties.solver));
      return [false, ...(isSelfServed ? [true] : [])].map((byRival) =>
        perform(bridge, { move, order: 1, byRival }, []),
      );
    })
    .filter(({ effect }) => !effect.error);
}
