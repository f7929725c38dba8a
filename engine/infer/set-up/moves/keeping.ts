// Whether moves that helped one goal should be kept for all.
import { says } from "../../words/says.js";
import type { Attempt } from "./attempt.js";
import type { Achievement } from "./goal.js";
import { isAdminsMove } from "./kinds.js";
import { functionIdOf, type Move } from "./move.js";
import type { MoveRunner } from "./move-runner.js";

const MOST_CHECKED = 3;
/** A second child of some code gives paths and rivals. With more contracts than this it would only thin out the steps. */
const FEW_CONTRACTS = 5;
const MOST_CHILDREN_ALIKE = 2;

/** They do harm if they shut what a user could do before. The ledger must be at the trail's end. */
export function isHarmless(runner: MoveRunner, moves: readonly Move[], achieved: readonly Achievement[]): boolean {
  if (moves.some(({ form }) => says(form.name, "stops the contract", "disruptive"))) return false;
  const own = moves.map(functionIdOf);
  const refused = runner.branch(() => {
    const attempts = moves.map((move) => runner.play(move));
    if (attempts.some(({ effects }) => effects.created.length + effects.upgraded.length > 0)) return undefined;
    const tables = new Set(attempts.flatMap(({ writes }) => writes.map(({ key }) => key.table)));
    return achieved
      .filter(({ route, attempt }) => route.length === 0 && !isAdminsMove(attempt) && !own.includes(functionIdOf(attempt.move)))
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
  const hasRoom = roster.contracts.length + codes.length <= FEW_CONTRACTS && alike.every((it) => it < MOST_CHILDREN_ALIKE);
  return codes.length > 0 && (alike.includes(0) || hasRoom);
}
