// A template is one violation at one function. Each is rehearsed, so that a refusal is known to be of the tampering.
import type { Now } from "../../../core/index.js";
import type { Bridge } from "./adapter.js";
import { isTokensRefusal, tookEffect } from "./behaviour.js";
import { type Act, type History, type Lane, type Move, slotsOf, storyOf } from "./model.js";
import { ORACLES, type Situation } from "./oracles.js";
import { deadlinesOf } from "./perform.js";
import type { Recovery, Stuck } from "./recover.js";
import { type Cue, rehearse, type Take } from "./rehearsal.js";
import { type Circumstances, SCRIPTS } from "./scripts.js";
import { isAmong, isChain, type Stage, type Violation, VIOLATIONS_AT } from "./taxonomy.js";
import { says, type Topic } from "../../../infer/words/says.js";

export interface Template {
  readonly function: string;
  readonly violation: Violation;
  /** Those that it judges. */
  readonly moves: Move[];
  /** In each, every call but the last took effect. */
  readonly sequences: Take[][];
  /** Why it does not apply. */
  exemption?: string;
  /** Why it applies and cannot be tried. */
  doubt?: string;
  /** Whether a rehearsal showed the violation. */
  isBreached: boolean;
}

const OF_TIME: readonly Violation[] = ["fill_expired", "early_refund"];
const OF_REPLAY: readonly Violation[] = ["deposit_replay", "fill_replay", "refund_replay"];

export function situationOf(act: Act, history: History, now: Now): Situation {
  const story = storyOf(history, act.order);
  return { ...act, story, now, deadlines: deadlinesOf(act, story, now) };
}

/** Gives why it could not be tried, if so. */
function rehearseInto(template: Template, cues: readonly Cue[], bridge: Bridge): string | undefined {
  const takes = rehearse(bridge, cues);
  const history = takes.map(({ deed }) => deed).slice(0, cues.length - 1);
  const failed = history.find((deed) => !tookEffect(deed));
  const last = takes[cues.length - 1]?.deed;
  if (failed || !last)
    return `the honest sequence failed: ${failed?.effect.error?.message ?? `${failed?.move.name ?? ""} had no effect`}`;
  if (last.effect.error?.name === "no call")
    return `the tampered value did not reach the call: ${last.effect.error.message}`;
  const oracle = ORACLES[template.violation];
  const situation = situationOf(last, history, last.now);
  if (!oracle.applies(situation, bridge)) return "the tampered value did not reach the call";
  if (isTokensRefusal(last.effect.error, bridge))
    return (template.doubt ??= `the bridge let the call through, and only a token stopped it: ${last.effect.error?.message ?? ""}`);
  const proof = tookEffect(last) ? oracle.proof(situation, last, bridge) : undefined;
  template.isBreached ||= proof !== undefined && proof.excuse === undefined;
  template.sequences.push(takes);
  return undefined;
}

function addMove(template: Template, move: Move, circumstances: Circumstances): void {
  const scripts = SCRIPTS[template.violation](move, circumstances);
  if (typeof scripts === "string") {
    template.exemption ??= scripts;
    return;
  }
  const timeDoubt = OF_TIME.includes(template.violation) ? move.lane.timeDoubt : undefined;
  const doubts = timeDoubt ? [timeDoubt] : scripts.map((cues) => rehearseInto(template, cues, circumstances.bridge));
  if (doubts.includes(undefined)) template.moves.push(move);
  else template.doubt ??= doubts[0] ?? "no other value could be made up for the field";
}

/** A contract's own errors may speak of a guard whose field no rule knew. Skipping it would pass it. */
function unrecognised(violation: Violation, lanes: readonly Lane[], { shape }: Bridge): string | undefined {
  const moves = lanes.flatMap((lane) => lane.moves);
  const isSided = (move: Move): boolean => slotsOf(move).some(({ role }) => role !== "chain" && isChain(role));
  const [field, topic, isFound]: [string, Topic, boolean] = violation.endsWith("wrong_chain")
    ? ["origin or destination", "wrong chain", moves.some(isSided)]
    : ["deadline", "too late", !/expired|early/.test(violation) || moves.some(({ honest }) => honest.deadlines)];
  const error = isFound ? undefined : shape.errors.find((name) => says(name, topic));
  return (
    error && `the contract has the error ${error}, and no field was taken for its ${field}. Name it in \`fields\`.`
  );
}

export function stuckReason({ candidate, deed }: Stuck): string {
  if (!deed) return `no order could be opened for ${candidate.name}`;
  return `no honest call of ${candidate.name} succeeded: ${deed.effect.error?.message ?? "it changed nothing"}`;
}

export function templatesOf({ lanes, stuck }: Recovery, circumstances: Circumstances): Template[] {
  const templates = new Map<string, Template>();
  const templateFor = (name: string, violation: Violation): Template => {
    const key = `${name}.${violation}`;
    const template = templates.get(key) ?? { function: name, violation, moves: [], sequences: [], isBreached: false };
    templates.set(key, template);
    return template;
  };
  for (const move of lanes.flatMap(({ moves }) => moves)) {
    const isReplayed = (): boolean => OF_REPLAY.some((it) => templates.get(`${move.name}.${it}`)?.isBreached);
    for (const violation of VIOLATIONS_AT[move.stage].filter((it) => !move.lane.isLocal || it === "fill_and_refund")) {
      const template = templateFor(move.name, violation);
      if (violation === "lapsed_replay" && isReplayed()) template.exemption = "a replay needs no lapse";
      else addMove(template, move, circumstances);
    }
  }
  for (const template of templates.values())
    template.doubt ??= unrecognised(template.violation, lanes, circumstances.bridge);
  for (const it of stuck) {
    const { name, named, takesOrder } = it.candidate;
    const stage: Stage = isAmong<Stage>(["deposit", "refund", "settlement"], named)
      ? named
      : named === undefined && takesOrder
        ? "deposit"
        : "fill";
    for (const violation of VIOLATIONS_AT[stage]) templateFor(name, violation).doubt = stuckReason(it);
  }
  return [...templates.values()];
}
