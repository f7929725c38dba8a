// What was recovered and why, as tables for the report.
import { type Declarations, nameOf, spell } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { CLOCKS, spanText, unitText } from "../calls/clocks.js";
import { deadlineFields } from "../calls/deadlines.js";
import { fieldsOf, openerOf, type Transition } from "../calls/lifecycle.js";
import type { FunctionCandidate } from "../interface/candidates.js";
import { scoreText } from "../interface/score.js";
import { type ScoredStruct, scoreStructs } from "../interface/structs.js";
import { factsText } from "../recovery/classify.js";
import { type ArgumentField, type ArgumentLayout, describeForm } from "../interface/layout.js";
import { ORDER_SCORE } from "../interface/rules.js";
import type { CheckedOptions } from "../options.js";
import { edgeOf } from "../recovery/calibration.js";
import type { StuckFunction } from "../recovery/unsolved.js";
import { EXPOSED_CLASSES, type FieldRole, GUARDED_CLASSES, isAmong, type OrderStage } from "../taxonomy.js";
import type { BridgeAnalysis } from "../templates/analysis.js";
import { invariantNameOf, stuckReason } from "../templates/templates.js";

/** The `data` of the first note. */
export interface RecoveredBridge {
  /** The struct that is most like an order. It is absent where orders are flat arguments. */
  readonly order?: string;
  readonly functions: readonly {
    readonly name: string;
    readonly stage: OrderStage;
    readonly gate?: "address" | "signature" | "role";
    readonly fields: Readonly<Record<string, FieldRole>>;
  }[];
  /** The functions that no honest call got through, each with the call that got furthest. */
  readonly stuck: readonly {
    readonly name: string;
    /** These two go by its source and its name. */
    readonly stage: OrderStage;
    readonly gate?: "address" | "signature" | "role";
    readonly refusal: string;
    readonly arguments: readonly { path: string; type: string; role: FieldRole; tried?: string }[];
  }[];
  /** The invariants that a step breaks by taking effect. */
  readonly templates: readonly string[];
  readonly errors: readonly string[];
  /** The names that an address may go by. */
  readonly addresses: Readonly<Record<string, string>>;
}

const LISTED: readonly FieldRole[] = [...GUARDED_CLASSES, ...EXPOSED_CLASSES, "hashlock", "secret", "chain"];

/** A struct may hold only a part of its order, and the rest be beside it. */
const LEAST_FOR_AN_ORDER = 3;

const oncePerFunction = (transitions: readonly Transition[]): Transition[] =>
  transitions.filter((transition) => transitions.find(({ name }) => name === transition.name) === transition);

function describeStuck(stuck: StuckFunction, { bridge }: BridgeAnalysis): RecoveredBridge["stuck"][number] {
  const { fields } = stuck.call?.transition.plan.layout ?? stuck.candidate.layouts[0];
  const triedIn = (path: string): { tried?: string } =>
    stuck.call?.values.has(path) ? { tried: spell(stuck.call.values.get(path)) } : {};
  return {
    name: stuck.candidate.name,
    stage: stuck.stage,
    ...(stuck.candidate.facts?.gate && { gate: stuck.candidate.facts.gate.kind }),
    refusal: stuckReason(stuck, bridge),
    arguments: fields.map(({ path, form, role }) => ({ path, type: describeForm(form), role, ...triedIn(path) })),
  };
}

function recoveredOf(analysis: BridgeAnalysis, [best]: readonly ScoredStruct[]): RecoveredBridge {
  const { transitions, gates, stuck, templates, bridge } = analysis;
  const parts = [
    ...Object.entries(bridge.parties).map(([part, who]) => [nameOf(who), part]),
    ...bridge.admins.map((who) => [nameOf(who), "admin"]),
    ...bridge.tokens.map((who) => [nameOf(who), "token"]),
    [nameOf(bridge.contract), "the contract"],
  ];
  return {
    ...(best && best.score.total >= LEAST_FOR_AN_ORDER && { order: best.name }),
    functions: oncePerFunction(transitions).map((transition) => ({
      name: transition.name,
      stage: transition.stage,
      ...(gates.get(transition) && { gate: gates.get(transition)?.kind }),
      fields: Object.fromEntries(fieldsOf(transition).map(({ path, role }) => [path, role])),
    })),
    stuck: stuck.map((it) => describeStuck(it, analysis)),
    templates: templates.map(invariantNameOf),
    errors: bridge.shape.errors,
    addresses: Object.fromEntries(parts) as Record<string, string>,
  };
}

function fieldRows(transitions: readonly Transition[]): string[][] {
  const rows = new Map<string, { field: ArgumentField; functions: string[] }>();
  for (const transition of transitions) {
    for (const field of fieldsOf(transition).filter(({ role }) => LISTED.includes(role))) {
      const key = `${field.path} ${field.role}`;
      rows.set(key, { field, functions: [...(rows.get(key)?.functions ?? []), transition.name] });
    }
  }
  return [...rows.values()]
    .sort((left, right) => LISTED.indexOf(left.field.role) - LISTED.indexOf(right.field.role))
    .map(({ field, functions }) => [
      field.path,
      describeForm(field.form),
      field.role === "chain" ? "a chain, of either side" : field.role,
      field.why,
      functions.join(", "),
    ]);
}

function deadlineRows(transitions: readonly Transition[], { bridge }: BridgeAnalysis): string[][] {
  return transitions.flatMap((transition) => {
    const edge = edgeOf(transition, bridge);
    const opener = openerOf(transition.lifecycle);
    const { unit } = opener.honest.deadlines?.fill ?? {};
    const { chosen } = transition.lifecycle.clock;
    const name = chosen.replace("ledger", unitText("ledgers", bridge));
    const given = CLOCKS[chosen].isRelative ? `${name} from the call` : `a ${name}`;
    const clock = deadlineFields(opener).length === 0 ? "set by the contract" : given;
    return edge && unit
      ? [[transition.name, clock, spanText(1, unit, bridge), ...edge.map((it) => (it ? "accepted" : "refused"))]]
      : [];
  });
}

function copyRows(transitions: readonly Transition[], { tamperings }: BridgeAnalysis): string[][] {
  return transitions.flatMap((transition) => {
    const trials = (tamperings.get(transition) ?? []).flatMap(({ copy, isOverwritten }) =>
      copy ? { ...copy, isOverwritten } : [],
    );
    return trials.flatMap((outer, at) => {
      const inner = trials[at + 1];
      if (outer.field.isEncoded || !inner?.field.isEncoded || inner.fieldName !== outer.fieldName) return [];
      const checked = ["neither", "only the envelope's", "only the payload's", "both"][
        Number(outer.isChecked) + 2 * Number(inner.isChecked)
      ];
      const overwritten =
        inner.isOverwritten && !inner.isChecked ? ", and the envelope's takes the payload's place" : "";
      return [[transition.name, outer.field.path, inner.field.path, `${checked ?? ""}${overwritten}`]];
    });
  });
}

function exposureRows(transitions: readonly Transition[]): string[][] {
  const exposed = (transition: Transition): string[][] =>
    fieldsOf(transition)
      .filter(({ role, path }) => isAmong(EXPOSED_CLASSES, role) && !says(path, "input side"))
      .map(({ role, path }) => [role === "recipient" ? role : `output ${role}`, path, transition.name]);
  const atFill = transitions.filter(({ stage }) => stage === "fill").flatMap(exposed);
  return atFill.length > 0 ? atFill : transitions.filter(({ stage }) => stage === "deposit").flatMap(exposed);
}

function functionRows({ reasons, transitions, stuck, bridge }: BridgeAnalysis): string[][] {
  const isInBoth = (name: string): boolean => transitions.some((it) => it.name === name && it.lifecycle.isNative);
  const classed = [...reasons].map(([name, { stage = "none", text }]) => [
    name,
    stage,
    isInBoth(name) ? `${text}; also tried in coin` : text,
  ]);
  const unsolved = stuck.map((it) => {
    const { name, facts } = it.candidate;
    const shown = facts && factsText(facts);
    return [name, `${it.stage}?`, `${shown ? `its source ${shown}; ` : ""}${stuckReason(it, bridge)}`];
  });
  return [...classed, ...unsolved];
}

export function noteRecovery({ note }: Declarations, analysis: BridgeAnalysis, options: CheckedOptions): void {
  const { candidates } = analysis;
  const transitions = oncePerFunction(analysis.transitions);
  const orders = candidates.filter(({ takesOrder }) => takesOrder);
  const layoutOf = ({ name, layouts, facts }: FunctionCandidate): ArgumentLayout => {
    const solved = transitions.find((it) => it.name === name);
    // A payload that is only a guess says nothing of the order.
    const isKnown = solved ? solved.readsPayload : Boolean(facts?.decodes.length);
    return isKnown
      ? (solved?.plan.layout ?? layouts[0])
      : (layouts.find(({ payloads }) => payloads.length === 0) ?? layouts[0]);
  };
  const isJudged = ({ name }: FunctionCandidate): boolean =>
    !analysis.reasons.has(name) || transitions.some((it) => it.name === name);
  const structs = scoreStructs(orders.filter(isJudged).map(layoutOf), options.fields);
  const recovered = recoveredOf(analysis, structs);
  const table = (title: string, columns: readonly string[], rows: readonly (readonly string[])[]): void => {
    if (rows.length > 0) note(title, { columns, rows });
  };
  const isListed = (name: string): boolean =>
    analysis.reasons.has(name) || recovered.stuck.some((it) => it.name === name);
  const typeOf = (candidate: FunctionCandidate): string => {
    const { fields } = layoutOf(candidate);
    return [...new Set(fields.flatMap(({ record }) => record ?? []))].join(", ") || "flat arguments";
  };
  note(`Orders, which need a score of ${ORDER_SCORE}`, {
    columns: ["function", "takes", "score", "from"],
    rows: orders.map((it) => [it.name, typeOf(it), String(it.score.total), scoreText(it.score)]),
    data: recovered,
  });
  table(
    "Structs",
    ["struct", "score", "from"],
    structs.map(({ name, score }) => [
      name === recovered.order ? `${name} (the order)` : name,
      String(score.total),
      scoreText(score),
    ]),
  );
  table("Fields", ["field", "type", "class", "why", "in"], fieldRows(transitions));
  table(
    "Functions",
    ["function", "class", "why"],
    [
      ...functionRows(analysis),
      ...candidates
        .filter(
          ({ name, named, layouts, facts }) =>
            named !== "setting" && layouts[0].entry.callsOthers && facts?.moves.length !== 0 && !isListed(name),
        )
        .map(({ name }) => [name, "not tried", "it seems to name no order"]),
    ],
  );
  table(
    "Deployed",
    [],
    options.deployment.map((line) => [line]),
  );
  table(
    "Added to set-up, since an honest call needed it",
    [],
    analysis.prepared.map(({ transition, request }) => [`${transition.name}(${spell(request?.args).slice(1, -1)})`]),
  );
  table("Deadlines", ["function", "read as", "tried", "before", "at it", "after"], deadlineRows(transitions, analysis));
  table(
    "Fields with two copies, each tampered with alone",
    ["function", "envelope", "payload", "checked"],
    copyRows(transitions, analysis),
  );
  table("Settlement exposures, which no template judges", ["exposure", "field", "in"], exposureRows(transitions));
  for (const { name, arguments: fields } of recovered.stuck.filter((it) => it.arguments.some(({ tried }) => tried)))
    table(
      `The call of ${name} that got furthest`,
      ["argument", "type", "taken for", "value"],
      fields.map(({ path, type, role, tried = "" }) => [path, type, role, tried]),
    );
}
