// Ways to begin a case from a sequence that was kept.
import type { Random } from "fast-check";
import { pick } from "../values/random.js";
import type { CasePlan, Script, ScriptedStep } from "./script.js";

type Variation = (script: Script, random: Random, another: () => Script) => CasePlan["steps"];

const MOST_VALUES = 1024;

const asItIs: Variation = (script) => script;

/** What a bug lacks may have to come before the steps that were hard to find. */
const withOpening: Variation = (script, random) => {
  const at = random.nextInt(0, script.length - 1);
  return [...script.slice(0, at), ...Array<undefined>(random.nextInt(1, 4)), ...script.slice(at)];
};

/** If it reaches the same, it takes the longer one's place. */
const shortened: Variation = (script, random) =>
  script.filter((_, at) => at === script.length - 1 || random.nextInt(0, script.length) > 1);

/** A start's step was hard to get right, so mostly it keeps all its values but one. */
export function withOneStepRedrawn(script: Script, random: Random): Script {
  const at = random.nextInt(0, script.length - 1);
  const step = script[at] as ScriptedStep;
  if (!step.given)
    return script.with(at, { ...step, gap: [], args: step.args.slice(0, random.nextInt(0, step.args.length)) });
  const redrawn = random.nextInt(0, 3) === 0 ? 0 : random.nextInt(1, MOST_VALUES);
  return script.with(at, { ...step, args: [], given: { ...step.given, redrawn } });
}

const interleaved: Variation = (script, random, another) => {
  const left = [...script];
  const right = [...another()];
  const next = (): ScriptedStep | undefined =>
    (random.nextInt(1, left.length + right.length) <= left.length ? left : right).shift();
  return Array.from({ length: left.length + right.length }, next);
};

const VARIATIONS = [asItIs, asItIs, asItIs, asItIs, withOpening, shortened, withOneStepRedrawn, interleaved];

export function vary(script: Script, random: Random, another: () => Script): CasePlan {
  const steps = pick(VARIATIONS, random)(script, random, another);
  const parting = steps.findIndex((step, at) => step !== script[at]);
  return { steps, isTrial: false, known: parting < 0 ? steps.length : parting };
}
