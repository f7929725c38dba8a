// Chance seldom sets one deadline twice, the second time earlier. So a step that sets one is followed by such a call.
import { SECONDS_PER_LEDGER } from "../../../core/index.js";
import { type LawOf, ledgersUntil } from "../../../infer/laws/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { stepCall } from "../exploits/parts.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";
import { transitionOf } from "./transition.js";

const LEDGERS_LEFT = 2;

/** The step's call again, for a deadline just ahead, as a step that follows it. Undefined if that is refused. */
export function withEarlierDeadline(law: LawOf<"deadline">, step: JudgedStep): JudgedStep | undefined {
  const { checked, call, afterwards } = step;
  const { now } = checked.port;
  const isFarOff = (moment: bigint): boolean => ledgersUntil(moment, now) > 4 * LEDGERS_LEFT;
  const moments = transitionOf(step)
    .changesOf(law.value)
    .flatMap(({ after }) => after ?? [])
    .filter(isFarOff);
  const argument = call.scalars.find(({ value }) => isWhole(value) && moments.includes(BigInt(value)));
  if (!argument || call.flows.length > 0) return undefined;

  const isTime = (argument.value as bigint | number) > now.timestamp;
  const soon = isTime ? now.timestamp + BigInt(LEDGERS_LEFT * SECONDS_PER_LEDGER) : now.ledger + LEDGERS_LEFT;
  const trial = { ...stepCall(step), args: argument.changedTo(soon) };
  // What a probe returns is a copy, and a call cannot be copied.
  const made: ExecutedCall[] = [];
  afterwards(() => made.push(...[checked.tryAs(call.signers, trial.function, trial.args) ?? []].flat()));
  const [again] = made;
  const afterBoth = <T>(code: () => T, ledgers?: number): T =>
    afterwards(() => {
      checked.try(trial);
      return checked.probe(code, ledgers);
    });
  return again && { ...step, call: again, before: afterwards, instead: afterwards, afterwards: afterBoth };
}
