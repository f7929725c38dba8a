// Decides which of the moves that reached one goal are kept on the trail for all.
import { says } from "../../words/says.js";
import type { Attempt } from "./attempt.js";
import type { Achievement } from "./goal.js";
import { isAdminsMove, type MoveKind } from "./kinds.js";
import { functionIdOf, type Move } from "./move.js";
import type { MoveRunner } from "./move-runner.js";
import type { Agenda } from "./agenda.js";
import type { Trail } from "./trail.js";
import { forSecondToken } from "./variants.js";

const LONGEST_TRAIL = 64;
const MOST_CHECKED = 3;
/** A second child of some code gives paths and rivals. With more contracts than this it would only thin out the steps. */
const FEW_CONTRACTS = 5;
const MOST_CHILDREN_ALIKE = 2;

/** They do harm if they shut what a user could do before. The ledger must be at the trail's end. */
function isHarmless(runner: MoveRunner, moves: readonly Move[], achieved: readonly Achievement[]): boolean {
  if (moves.some(({ form }) => says(form.name, "stops the contract", "disruptive"))) return false;
  const own = moves.map(functionIdOf);
  const refused = runner.branch(() => {
    const attempts = moves.map((move) => runner.play(move));
    if (attempts.some(({ effects }) => effects.created.length + effects.upgraded.length > 0)) return undefined;
    const tables = new Set(attempts.flatMap(({ writes }) => writes.map(({ key }) => key.table)));
    return achieved
      .filter(
        ({ route, attempt }) =>
          route.length === 0 && !isAdminsMove(attempt) && !own.includes(functionIdOf(attempt.move)),
      )
      .filter(({ attempt }) => attempt.lookups.some(({ table }) => tables.has(table)))
      .sort((left, right) => Number(right.kind === "deposit") - Number(left.kind === "deposit"))
      .slice(0, MOST_CHECKED)
      .map(({ attempt }) => attempt.move)
      .filter((move) => !runner.probe(move).tookEffect);
  });
  return refused?.every((move) => !runner.probe(move).tookEffect) ?? false;
}

/** Whether it made a contract that set-up should have. The ledger must still hold what it did. */
export function isWorthAdopting({ draft, roster }: MoveRunner, { effects }: Attempt): boolean {
  const codes = effects.created.flatMap((address) => draft.ledger.codeAt(address) ?? []);
  const alike = codes.map((code) => roster.contracts.filter((it) => it.code === code).length);
  const hasRoom =
    !draft.test &&
    roster.contracts.length + codes.length <= FEW_CONTRACTS &&
    alike.every((it) => it < MOST_CHILDREN_ALIKE);
  return codes.length > 0 && (alike.includes(0) || hasRoom);
}

export class Keeper {
  /** Once set-up is chosen, nothing more is kept. */
  isOpen = true;
  /** By contract: the first function that took a deposit. */
  private readonly entrances = new Map<string, string>();

  constructor(
    private readonly runner: MoveRunner,
    private readonly trail: Trail,
    private readonly agenda: Agenda,
  ) {}

  /** Whether a move of this kind makes its contract busier, and so is kept for its own sake. */
  isWanted(kind: MoveKind, { contract }: Move): boolean {
    if (kind !== "loan") return kind === "deposit";
    return !this.trail.kept.some((it) => it.kind === "loan" && it.move.contract === contract);
  }

  /** A contract's other ways in are for the same tokens and users, so they need not be repeated too. */
  isWorthRepeating(kind: MoveKind, move: Move): boolean {
    if (kind !== "deposit") return kind === "creation";
    if (!this.entrances.has(move.contract)) this.entrances.set(move.contract, functionIdOf(move));
    return this.entrances.get(move.contract) === functionIdOf(move);
  }

  /**
   * Keeps as many of the moves as it should, and says how many.
   * @param isWhole Whether they end in one that is wanted, which shows that they shut nothing.
   */
  keep(moves: readonly Move[], isWhole: boolean): number {
    const { runner, trail, agenda } = this;
    // A wait or a donation would change what every later goal meets.
    const end = isWhole ? -1 : moves.findIndex((it) => it.gap ?? it.isExtreme ?? it.args);
    const some = end < 0 ? moves : moves.slice(0, end);
    const hasRoom = this.isOpen && some.length > 0 && trail.kept.length + some.length <= LONGEST_TRAIL;
    if (!hasRoom || (!isWhole && !isHarmless(runner, some, agenda.achieved))) return 0;
    for (const [count, move] of some.entries()) {
      const kept = trail.keep(trail.moves.includes(move) ? { ...move } : move);
      if (!kept && count === some.length - 1) return count;
      // An earlier move's repeat for the second token may have done it already.
      if (!kept) continue;
      agenda.noteEffects(kept.attempt);
      const repeat = kept.kind === "setting" ? forSecondToken(runner, kept.attempt) : undefined;
      if (repeat) trail.keep(repeat);
    }
    return some.length;
  }

  /** Puts a revised move on the trail, and says whether the rest still take effect. If not, the trail stays as it was. */
  replace(old: Move, revised: Move): boolean {
    const { trail } = this;
    const { moves } = trail;
    const at = moves.indexOf(old);
    // A contract that was made later would be undone, and its name with it.
    if (!this.isOpen || at < 0 || trail.kept.slice(at).some(({ kind }) => kind === "creation")) return false;
    const isWhole = trail.replayFrom(at, [revised, ...moves.slice(at + 1)]);
    if (!isWhole) trail.replayFrom(at, moves.slice(at));
    return isWhole;
  }
}
