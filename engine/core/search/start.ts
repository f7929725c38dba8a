// Beginning a case with the steps of one of the suite's starts.
import { type Random, Value } from "fast-check";
import { identityOf } from "../chain/participant.js";
import { BIASES, type CasePlan, type ScriptedStep } from "../guide/script.js";
import { withOneStepRedrawn } from "../guide/variations.js";
import { leavesOf, locateAmounts, withLeaves } from "../shrink/leaves.js";
import type { Sequence, Suite } from "../suite/suite.js";
import { clamp } from "../values/amount.js";
import type { Fields } from "../values/plain-data.js";
import { coin, fraction, pick } from "../values/random.js";
import type { Draw } from "./step.js";

/**
 * How many of the cases that owe nothing to the corpus begin with a start. The rest begin from the bare state, which
 * a first depositor's bug needs. Under guidance most of the corpus begins with one too, so fewer of these do.
 */
const SHARE_WITH_A_START = { guided: 1 / 4, unguided: 1 / 2 };
const SHARE_VARIED = 1 / 3;

export function scriptedStepOf(start: Sequence, step: number): ScriptedStep {
  const { handler, actor } = start.steps[step] as Sequence["steps"][number];
  const given = { start: start.name, step };
  return { handler: handler.name, actor: identityOf(actor).name, bias: BIASES[1], gap: [], args: [], given };
}

/** The start that a planned step is from. A stored plan may be older than the suite, whose start is gone or has changed. */
export function startOf({ starts }: Suite, planned: ScriptedStep | undefined): Sequence | undefined {
  if (!planned?.given) return undefined;
  const { given, handler } = planned;
  return starts.find(({ name, steps }) => name === given.start && steps[given.step]?.handler.name === handler);
}

/** For a case that the corpus has no plan for. Undefined if it is to begin from the bare state. */
export function planFromStarts({ starts, tracer }: Suite, random: Random): CasePlan | undefined {
  if (starts.length === 0 || fraction(random) >= SHARE_WITH_A_START[tracer ? "guided" : "unguided"]) return undefined;
  const start = pick(starts, random);
  const length = coin(random) ? start.steps.length : random.nextInt(1, start.steps.length);
  const script = Array.from({ length }, (_, step) => scriptedStepOf(start, step));
  return { steps: fraction(random) < SHARE_VARIED ? withOneStepRedrawn(script, random) : script, isTrial: false };
}

/** One of the given values gives way to the drawn one. If they have none in common, all do. */
function withOneDrawnLeaf(given: Fields, drawn: Fields, nth: number): Fields {
  const drawnLeaves = leavesOf(drawn);
  const paths = [...leavesOf(given).keys()].filter((path) => drawnLeaves.has(path));
  const path = paths[nth % paths.length];
  return path === undefined ? drawn : withLeaves(given, new Map([[path, drawnLeaves.get(path)]]));
}

function withinRanges(args: Fields, { value, amounts }: Draw): Fields {
  const leaves = leavesOf(args);
  const clamped = [...locateAmounts(value.value_, amounts)].flatMap(([path, { min, max }]) => {
    const leaf = leaves.get(path);
    return typeof leaf === "bigint" ? [[path, clamp(leaf, min, max)] as const] : [];
  });
  return withLeaves(args, new Map(clamped));
}

/** A draw as if it had given these arguments. */
export const asIfDrawn = (draw: Draw, args: Fields): Draw => ({
  ...draw,
  value: new Value(args, undefined),
  amounts: [],
  choices: [],
});

/**
 * A start's arguments were given for the state that its earlier steps leave. In any other they stand only if the
 * handler could have drawn them, or a withdrawal that is left behind by its deposit would pass for a finding.
 * @param draw One made in the present state. It stands in their place otherwise.
 */
export function fittedDraw(given: Fields, draw: Draw, redrawn: number | undefined): Draw {
  if (redrawn === 0) return draw;
  const wanted = redrawn === undefined ? given : withOneDrawnLeaf(given, draw.value.value_, redrawn);
  const { arbitrary, choices } = draw;
  const args = [wanted, withinRanges(wanted, draw)].find((it) => arbitrary.canShrinkWithoutContext(it));
  if (!args) return draw;
  return { ...asIfDrawn(draw, args), choices: redrawn === undefined ? [] : choices };
}
