// Whether a caller can put a value of their own choosing into storage.
import { isSameScalar, isWhole, type SlotChange } from "../../../infer/state/index.js";
import { type CallArguments, type ScalarArgument, withAddressReplaced } from "../../arguments.js";
import { newcomerCausesChange } from "../exploits/auth.js";
import { inTurn, takeStep } from "../exploits/parts.js";
import type { ExploitPlan } from "../exploits/script.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { JudgedStep } from "../model/judged-step.js";

/** With one more letter, it still fits the shortest kind of text that a chain has. */
const KEPT_LETTERS = 30;

/** A value like this one that no step has used, so that finding it in storage is no coincidence. */
export function freshValueLike(value: unknown, { port, people }: CheckedContract): unknown {
  if (port.addresses.isAddress(value)) return people.newcomer(1);
  if (typeof value === "bigint") return value > 1n ? value - 1n : value + 1n;
  if (typeof value === "number") return value > 1 ? value - 1 : value + 1;
  if (typeof value === "string") return `${value.slice(0, KEPT_LETTERS)}q`;
  if (value instanceof Uint8Array) return value.map((byte) => byte ^ 0x55);
  return typeof value === "boolean" ? !value : value;
}

/** Whether the value was stored there, or is an address that the slot is filed under. */
export const holds = ({ slot, after }: SlotChange, value: unknown): boolean =>
  isSameScalar(after, value) || slot.filedUnder.includes(value as string);

const placeKey = ({ write, slot }: SlotChange): string => write.contract + slot.pattern;

/** The step's call as a newcomer makes it, with a fresh value for one argument. */
function newcomersCall(
  scalar: ScalarArgument,
  { checked, call, forgery }: JudgedStep,
): { caller: string; fresh: unknown; args: CallArguments } {
  // One who names themselves to a place is followed by a newcomer who does the same.
  const namesSelf = call.signers.includes(scalar.value as string);
  const caller = checked.people.newcomer(namesSelf ? 1 : 0);
  const fresh = freshValueLike(scalar.value, checked);
  const args = withAddressReplaced(scalar.changedTo(fresh), call.signers, caller);
  return { caller, fresh, args: forgery?.sign(args) ?? args };
}

/** The newcomer follows the step, or else takes its place. */
export function plansOfChoice(scalar: ScalarArgument, { write }: SlotChange, step: JudgedStep): ExploitPlan[] {
  const choose: ExploitPlan = (script) => {
    const { caller, args } = newcomersCall(scalar, step);
    newcomerCausesChange(step, args, caller, write.contract)(script);
  };
  return [inTurn(takeStep(step), choose), choose];
}

/** Where the argument ends up, if a newcomer who follows this call with one of their own can put what they like there. */
export function freelyChosenPlace(
  scalar: ScalarArgument,
  step: JudgedStep,
  isWanted: (change: SlotChange) => boolean = () => true,
): SlotChange | undefined {
  const { checked, call, forgery, afterwards, instead } = step;
  const places = call.changes.filter(
    (change) => holds(change, scalar.value) && (forgery?.reaches(change) ?? true) && isWanted(change),
  );
  if (places.length === 0) return undefined;
  const { caller, fresh, args } = newcomersCall(scalar, step);
  const placesOfFresh = (given: CallArguments): string[] | undefined =>
    checked
      .tryAs([caller], call.function, given)
      ?.changes.filter((change) => holds(change, fresh))
      .map(placeKey);
  // Following the call shows that a number is set and not added to. A place that is taken once cannot be followed.
  const followed = afterwards(() => placesOfFresh(args));
  const reached = followed ?? (isWhole(scalar.value) ? undefined : instead(() => placesOfFresh(args))) ?? [];
  if (reached.length === 0) return undefined;
  // A counter or a toggle may come to the fresh value by itself, and then does so with the first argument too.
  const mayCoincide = isWhole(scalar.value) || typeof scalar.value === "boolean";
  const unchanged = withAddressReplaced(call.args, call.signers, caller);
  const reachedAnyway = mayCoincide ? afterwards(() => placesOfFresh(forgery?.sign(unchanged) ?? unchanged)) : [];
  const chosen = places.filter(
    (change) => reached.includes(placeKey(change)) && !reachedAnyway?.includes(placeKey(change)),
  );
  return chosen.find(({ before }) => checked.people.isAdmin(before)) ?? chosen[0];
}
