// The moves that are known to write where a refused call looked.
import { isSame } from "../../../values/index.js";
import { says } from "../../../words/says.js";
import { type KeyWrite, scalarsIn, type StorageKey } from "../../evidence/keys.js";
import { missingKeysOf, missingMembersOf } from "../../evidence/suggestions.js";
import type { Attempt } from "../attempt.js";
import type { Achievement } from "../goal.js";
import { functionIdOf, type Move } from "../move.js";
import type { MoveRunner } from "../move-runner.js";
import type { Enabler } from "./enabler.js";

/** Of one table, so that one with many writers leaves room for the rest. */
const MOST_WRITERS = 3;

export interface Writer {
  /** What the refused call looked for. */
  readonly key: StorageKey;
  readonly writer: Achievement;
}

/** A repeat for another token or user is the same move as its original, for any key but its own. */
const isWriteFor = (key: StorageKey, write: KeyWrite, isRepeat: boolean): boolean =>
  !write.isRemoved && write.key.table === key.table && (!isRepeat || (key.data.length > 0 && write.key.id === key.id));

/** Those of the tables where the call found nothing come first, and then those of the latest that it read. */
export function writersFor(attempt: Attempt, achieved: readonly Achievement[]): Writer[] {
  const keys = [...missingKeysOf(attempt.operands), ...attempt.lookups];
  const firstOfTable = keys.filter((key) => keys.find(({ table }) => table === key.table) === key);
  // A function's other goals have mostly had their chance in the same place, and what takes fewer arguments does less harm.
  const costOf = ({ attempt: { move } }: Achievement): number =>
    functionIdOf(move) === functionIdOf(attempt.move) ? Number.MAX_SAFE_INTEGER : move.form.inputs.length;
  const ranked = [...new Set(firstOfTable)].flatMap((key) =>
    achieved
      .filter((it) => it.attempt.writes.some((write) => isWriteFor(key, write, it.isRepeat)))
      .sort((left, right) => costOf(left) - costOf(right))
      .map((writer, rank) => ({ key, writer, isLate: rank >= MOST_WRITERS })),
  );
  ranked.sort((left, right) => Number(left.isLate) - Number(right.isLate));
  return ranked.filter(({ writer }, at) => ranked.findIndex((it) => it.writer === writer) === at);
}

const movesOf = ({ history, enablers, attempt }: Achievement): Move[] => [...history, ...enablers, attempt.move];

/** The same moves, about other ids or addresses. Undefined if the last of them has none of those. */
function retargeted(
  runner: MoveRunner,
  moves: readonly Move[],
  from: readonly unknown[],
  to: readonly unknown[],
): Move[] | undefined {
  const changed = moves.map((move) => {
    const assignment = runner.leavesOf(runner.choose(move)).substituted(move.assignment, from, to);
    return assignment ? { ...move, assignment } : move;
  });
  return changed.at(-1) === moves.at(-1) ? undefined : changed;
}

/** The writer's moves, changed so that they write the very key, or the very item of a list, that the call wanted. */
function aimedAt(runner: MoveRunner, refused: Attempt, { key, writer }: Writer): Move[] | undefined {
  const { writes, chosen, signers } = writer.attempt;
  const moves = movesOf(writer);
  const written = writes.find((it) => it.key.table === key.table);
  // No move can be made in a contract's name.
  const isContracts = (address: unknown, at: number): boolean =>
    runner.roster.contractNamed(runner.roster.nameOf(address)) !== undefined &&
    signers.includes(runner.roster.nameOf(written?.key.data[at]) ?? "");
  if (key.data.some(isContracts)) return undefined;
  if (!writes.some((it) => it.key.id === key.id)) return retargeted(runner, moves, written?.key.data ?? [], key.data);
  const [lacking] = missingMembersOf(refused.operands);
  const sought = scalarsIn(lacking?.sought).at(-1);
  const item = runner
    .leavesOf(chosen)
    .all.filter(({ value, form }) => form.kind !== "integer" && typeof value === typeof sought)
    .findLast(({ value }) => scalarsIn(written?.value).some((it) => isSame(it, value)));
  return item && retargeted(runner, moves, [item.value], [sought]);
}

/** @param kept The moves that the state already has. Making one of those again comes last. */
export function writers(
  runner: MoveRunner,
  refused: Attempt,
  achieved: readonly Achievement[],
  kept: readonly Move[],
): Enabler[] {
  const missing = new Set(missingKeysOf(refused.operands).map(({ id }) => id));
  const isIdle = refused.ending === "idle";
  // What is missing from a list, or is compared with the caller, may be stored under any key.
  const isWanting =
    isIdle || missingMembersOf(refused.operands).length > 0 || says(refused.reason, "blames the caller");
  const idOf = (it: Achievement): string => `${functionIdOf(it.attempt.move)} ${achieved.indexOf(it)}`;
  const asItWas = (it: Achievement, offersChoice: boolean): Enabler => ({
    id: idOf(it),
    moves: movesOf(it),
    offersChoice,
  });
  // A contract's own settings were written when it was made, and making another changes none of them.
  const found = writersFor(refused, achieved).filter(
    ({ key, writer }) => writer.kind !== "creation" || missing.has(key.id),
  );
  const fresh: Enabler[] = [];
  const repeated: Enabler[] = [];
  for (const { key, writer } of found) {
    const plain = asItWas(writer, missing.has(key.id) || isWanting || writer.kind === "deposit");
    const moves = aimedAt(runner, refused, { key, writer });
    const aimed = moves ? [{ id: `${plain.id} for ${key.id}`, moves }] : [];
    // An entry that is there is the one to work on. For one that is missing, any other may do.
    if (aimed.length > 0 && !missing.has(key.id) && !isWanting) fresh.push(...aimed);
    else if (kept.some((it) => it.assignment === writer.attempt.move.assignment)) {
      fresh.push(...aimed);
      repeated.push(plain);
    } else fresh.push(plain, ...aimed);
  }
  // A call that removes an entry, or extends its life, need not look for it first.
  const lacksEntry = says(refused.reason, "blames a missing entry");
  const lacking = lacksEntry ? refused.effects.error?.contract : refused.move.contract;
  const adds = (it: Achievement): boolean =>
    it.attempt.move.contract === lacking && it.attempt.writes.some(({ isNew }) => isNew);
  const adding =
    isIdle || lacksEntry ? achieved.filter((it) => adds(it) && !found.some(({ writer }) => writer === it)) : [];
  // What has been done for one token may have to be done for another too, as where a market needs two.
  const [first, second] = runner.draft.assets.map((name) => runner.draft.ledger.addressOf(name));
  const twins = repeated.slice(0, MOST_WRITERS).flatMap(({ id, moves }) => {
    const changed = second === undefined ? undefined : retargeted(runner, moves, [first], [second]);
    return changed ? { id: `${id} again`, moves: changed } : [];
  });
  return [...fresh, ...twins, ...repeated, ...adding.map((it) => asItWas(it, true))];
}
