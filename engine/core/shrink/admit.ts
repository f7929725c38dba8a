// A step that is moved to another state may have arguments that its handler would never draw there. Under
// `expect: "success"`, a withdrawal left behind by its deposit would "fail" for a reason that is no bug.
import { clamp, type DrawnAmount } from "../values/amount.js";
import { isParticipant } from "../chain/participant.js";
import type { Fields } from "../values/plain-data.js";
import { drawFrom } from "../search/playthrough.js";
import { randomFrom } from "../values/random.js";
import { isRefittable } from "../values/refit.js";
import { spellFields } from "../values/spell.js";
import type { Draw } from "../search/step.js";
import { leavesOf, locateAmounts, type Path, withLeaves } from "./leaves.js";
import { edit, type ShrinkingStep } from "./shrinking-step.js";

const SAMPLES = 96;
/** With no more kinds of value than this among the samples, they have very likely shown all that there are. */
const FEW_KINDS = 16;

type Ranges = ReadonlyMap<Path, DrawnAmount>;

const rangesOf = (draw: Draw): Ranges => locateAmounts(draw.value.value_, draw.amounts);

function withinRanges(step: ShrinkingStep, ranges: Ranges): ShrinkingStep {
  const leaves = leavesOf(step.args ?? {});
  const changes = [...ranges].flatMap(([path, { min, max }]) => {
    const leaf = leaves.get(path);
    return typeof leaf === "bigint" && (leaf < min || leaf > max) ? [[path, clamp(leaf, min, max)] as const] : [];
  });
  return edit(step, changes);
}

function apartFromAmounts(args: Fields, ranges: Ranges): string {
  return spellFields(withLeaves(args, new Map([...ranges.keys()].map((path) => [path, 0n]))));
}

/** For an arbitrary that cannot vouch for a value, such as one made with `chain`: looks for the value among its draws. */
function admitBySampling(step: ShrinkingStep, args: Fields, first: Draw): ShrinkingStep | undefined {
  const kinds = new Set<string>();
  for (let sample = 0; sample < SAMPLES; sample++) {
    const draw = sample === 0 ? first : drawFrom(first.arbitrary, { random: randomFrom(sample), bias: undefined });
    if (!draw) continue;
    const ranges = rangesOf(draw);
    const kind = apartFromAmounts(draw.value.value_, ranges);
    if (kind === apartFromAmounts(args, ranges)) return withinRanges(step, ranges);
    kinds.add(kind);
  }
  // Too many kinds to tell. What fast-check's own shrinking gave is trusted; a swapped actor is not.
  if (kinds.size <= FEW_KINDS || [...step.edits.values()].some(isParticipant)) return undefined;
  return withinRanges(step, rangesOf(first));
}

/**
 * The step as its handler could have drawn it in the present state, with amounts pulled into range, or undefined.
 * @param present A draw made in that state.
 */
export function admit(original: ShrinkingStep, present: Draw): ShrinkingStep | undefined {
  const { arbitrary } = present;
  if (!original.args) return undefined;
  const checkable = original.checkable ?? arbitrary.canShrinkWithoutContext(original.args);
  const step = { ...original, checkable, draw: present };
  if (!checkable) return admitBySampling(step, original.args, present);
  const admitted = [step, withinRanges(step, rangesOf(present))].find(({ args }) =>
    arbitrary.canShrinkWithoutContext(args),
  );
  // The first replay must be of the steps as they were found.
  if (!admitted?.args || original.checkable === undefined || !isRefittable(arbitrary)) return admitted;
  const leaves = leavesOf(admitted.args);
  const refitted = [...leavesOf(arbitrary.refit(admitted.args))];
  return edit(
    admitted,
    refitted.filter(([path, leaf]) => leaf !== leaves.get(path)),
  );
}
