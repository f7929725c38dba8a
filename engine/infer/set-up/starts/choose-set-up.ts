// Divides the trail: what every case needs is set-up, and what users did is a busy state that only some begin from.
import type { StorageKey } from "../evidence/keys.js";
import type { Achievement } from "../moves/goal.js";
import { isAdminsMove } from "../moves/kinds.js";
import type { KeptMove } from "../moves/trail.js";
import type { Learner } from "../learner.js";
import { functionIdOf, type Move } from "../moves/move.js";

const MOST_TOKENS = 3;

/** The moves that last wrote these keys, and those that they need in turn. Their attempts must have been traced. */
function neededFor(keys: readonly StorageKey[], kept: readonly KeptMove[]): Set<KeptMove> {
  const wanted = new Set(keys.map(({ id }) => id));
  const needed = new Set<KeptMove>();
  for (const it of kept.toReversed()) {
    const { writes, lookups } = it.attempt;
    if (!writes.some(({ key }) => wanted.has(key.id))) continue;
    needed.add(it);
    // An entry that was there before has the earlier moves' work in it too, unless this one never looked at it.
    for (const { key } of writes) wanted.delete(key.id);
    for (const { id } of lookups) wanted.add(id);
  }
  return needed;
}

interface Division {
  readonly setUp: readonly Move[];
  readonly busy: readonly Move[];
}

/** A move that only an admin's own function needed is in neither. */
function divideTrail(kept: readonly KeptMove[], achieved: readonly Achievement[]): Division {
  const needed = new Set(kept.filter(({ kind }) => ["creation", "deposit", "loan"].includes(kind)));
  const add = (keys: readonly StorageKey[], earlier: readonly KeptMove[]): void => {
    for (const it of neededFor(keys, earlier)) needed.add(it);
  };
  for (const it of [...needed]) add(it.attempt.lookups, kept.slice(0, kept.indexOf(it)));
  for (const { attempt, after } of achieved.filter((it) => !isAdminsMove(it.attempt) && it.kind !== "setting"))
    add(
      attempt.lookups,
      kept.filter(({ move, kind }) => kind === "setting" && after.includes(move)),
    );

  // Only set-up can adopt a contract, so it also has all that the contract's creation needs.
  const forCreations = kept.flatMap((it, at) =>
    it.kind === "creation" ? [it, ...neededFor(it.attempt.lookups, kept.slice(0, at))] : [],
  );
  const isSetUp = (it: KeptMove): boolean => it.kind === "setting" || forCreations.includes(it);
  const ordered = kept.filter((it) => needed.has(it));
  return {
    setUp: ordered.filter(isSetUp).map(({ move }) => move),
    busy: ordered.filter((it) => !isSetUp(it)).map(({ move }) => move),
  };
}

/**
 * The moves of set-up that leave their function nothing more to do, such as opening a market. No check could then judge
 * it, so it is left to the steps. The ledger must be at set-up's end.
 */
function finalMoves({ runner, trail, explorer }: Learner): Move[] {
  const isFinal = ({ move, kind, attempt }: KeptMove): boolean => {
    const hasOthers =
      explorer.agenda.achieved.filter((it) => functionIdOf(it.attempt.move) === functionIdOf(move)).length > 1;
    if (kind === "creation" || hasOthers || attempt.writes.some(({ key }) => key.data.length > 0)) return false;
    const { ending } = runner.probe(move);
    return ending === "refused" || (ending === "idle" && move.form.inputs.length === 0);
  };
  return trail.kept.filter(isFinal).map(({ move }) => move);
}

/** Whether set-up has done for each token what can be done only once for it, as listing it may be. */
function lacksSpareToken({ runner, trail, draft }: Learner): boolean {
  const tokens = draft.assets.map((name) => draft.ledger.addressOf(name));
  const isForToken = ({ attempt }: KeptMove): boolean =>
    attempt.writes.some(({ key, isNew }) => isNew && key.data.some((it) => tokens.includes(it as string)));
  const listings = trail.kept.filter((it) => it.kind === "setting" && isForToken(it));
  return tokens.length < MOST_TOKENS && listings.some(({ move }) => runner.probe(move).ending === "refused");
}

/** Leaves the trail as set-up's moves and then the busy state's, and says how many are set-up's. */
export function putSetUpFirst(learner: Learner): number {
  const { trail, deployer, explorer, draft } = learner;
  const { moves, kept } = trail;
  const contracts = deployer.roster.contracts.length;
  const { setUp, busy } = divideTrail(kept, explorer.agenda.achieved);
  function rebuildWith(some: readonly Move[]): void {
    learner.rebuild(some);
    // A contract that costs tokens to create needs moves that no key shows.
    if (deployer.roster.contracts.length < contracts)
      learner.rebuild(moves.slice(0, kept.findLastIndex(({ kind }) => kind === "creation") + 1));
  }

  rebuildWith(setUp);
  const final = finalMoves(learner);
  const isShortOfTokens = lacksSpareToken(learner);
  if (isShortOfTokens) draft.book.leastTokens = draft.assets.length + 1;
  if (final.length > 0 || isShortOfTokens) rebuildWith(setUp.filter((it) => !final.includes(it)));
  const taken = trail.moves;
  const isLeft = (it: Move): boolean => !trail.moves.includes(it);
  for (const move of setUp.filter(isLeft)) trail.keep(move);
  for (const move of moves.filter((it) => (setUp.includes(it) || busy.includes(it)) && isLeft(it))) trail.keep(move);
  return taken.length;
}
