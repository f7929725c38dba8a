// What was recovered and why, as tables for the report.
import { type Declarations, nameOf, spell } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { CLOCKS, spanText } from "../calls/clocks.js";
import { deadlineFields } from "../calls/deadlines.js";
import { fieldsOf, openerOf, type Transition } from "../calls/lifecycle.js";
import { type FunctionCandidate, scoreText } from "../interface/candidates.js";
import { type ArgumentField, describeForm } from "../interface/layout.js";
import { ORDER_SCORE } from "../interface/rules.js";
import { edgeOf } from "../recovery/calibration.js";
import type { StuckFunction } from "../recovery/recover.js";
import { EXPOSED_CLASSES, type FieldRole, GUARDED_CLASSES, isAmong, type OrderStage } from "../taxonomy.js";
import type { BridgeAnalysis } from "../templates/analysis.js";
import { stuckReason } from "../templates/templates.js";

/** The `data` of the first note. */
export interface RecoveredBridge {
  readonly functions: readonly {
    readonly name: string;
    readonly stage: OrderStage;
    readonly gate?: "address" | "signature" | "role";
    readonly fields: Readonly<Record<string, FieldRole>>;
  }[];
  /** The functions that no honest call got through, each with the call that got furthest. */
  readonly stuck: readonly {
    readonly name: string;
    readonly refusal: string;
    readonly arguments: readonly { path: string; type: string; role: FieldRole; tried?: string }[];
  }[];
  readonly errors: readonly string[];
  /** The names that an address may go by. */
  readonly addresses: Readonly<Record<string, string>>;
}

const LISTED: readonly FieldRole[] = [...GUARDED_CLASSES, ...EXPOSED_CLASSES, "hashlock", "secret", "chain"];

const oncePerFunction = (transitions: readonly Transition[]): Transition[] =>
  transitions.filter((transition) => transitions.find(({ name }) => name === transition.name) === transition);

function describeStuck(stuck: StuckFunction): RecoveredBridge["stuck"][number] {
  const { fields } = stuck.call?.transition.plan.layout ?? stuck.candidate.layouts[0];
  const triedIn = (path: string): { tried?: string } =>
    stuck.call?.values.has(path) ? { tried: spell(stuck.call.values.get(path)) } : {};
  return {
    name: stuck.candidate.name,
    refusal: stuckReason(stuck),
    arguments: fields.map(({ path, form, role }) => ({ path, type: describeForm(form), role, ...triedIn(path) })),
  };
}

function recoveredOf({ transitions, gates, stuck, bridge }: BridgeAnalysis): RecoveredBridge {
  const parts = [
    ...Object.entries(bridge.parties).map(([part, who]) => [nameOf(who), part]),
    ...bridge.admins.map((who) => [nameOf(who), "admin"]),
    ...bridge.tokens.map((who) => [nameOf(who), "token"]),
    [nameOf(bridge.contract), "the contract"],
  ];
  return {
    functions: oncePerFunction(transitions).map((transition) => ({
      name: transition.name,
      stage: transition.stage,
      ...(gates.get(transition) && { gate: gates.get(transition)?.kind }),
      fields: Object.fromEntries(fieldsOf(transition).map(({ path, role }) => [path, role])),
    })),
    stuck: stuck.map(describeStuck),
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
    const given = CLOCKS[chosen].isRelative ? `${chosen} from the call` : `a ${chosen}`;
    const clock = deadlineFields(opener).length === 0 ? "set by the contract" : given;
    return edge && unit
      ? [[transition.name, clock, spanText(1, unit), ...edge.map((it) => (it ? "accepted" : "refused"))]]
      : [];
  });
}

function copyRows(transitions: readonly Transition[], { tamperings }: BridgeAnalysis): string[][] {
  return transitions.flatMap((transition) => {
    const trials = (tamperings.get(transition) ?? []).flatMap(({ copy }) => copy ?? []);
    return trials.flatMap((outer, at) => {
      const inner = trials[at + 1];
      if (outer.field.isEncoded || !inner?.field.isEncoded || inner.fieldName !== outer.fieldName) return [];
      const checked = ["neither", "only the envelope's", "only the payload's", "both"][
        Number(outer.isChecked) + 2 * Number(inner.isChecked)
      ];
      return [[transition.name, outer.field.path, inner.field.path, checked as string]];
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

export function noteRecovery({ note }: Declarations, analysis: BridgeAnalysis): void {
  const { candidates } = analysis;
  const transitions = oncePerFunction(analysis.transitions);
  const recovered = recoveredOf(analysis);
  const table = (title: string, columns: readonly string[], rows: readonly (readonly string[])[]): void => {
    if (rows.length > 0) note(title, { columns, rows });
  };
  const isListed = (name: string): boolean =>
    analysis.reasons.has(name) || recovered.stuck.some((it) => it.name === name);
  const orders = candidates.filter(({ takesOrder }) => takesOrder);
  const typeOf = ({ name, layouts }: FunctionCandidate): string => {
    const { fields } = transitions.find((it) => it.name === name)?.plan.layout ?? layouts[0];
    return [...new Set(fields.flatMap(({ record }) => record ?? []))].join(", ") || "flat arguments";
  };
  note(`Orders, which need a score of ${ORDER_SCORE}`, {
    columns: ["function", "takes", "score", "from"],
    rows: orders.map((it) => [it.name, typeOf(it), String(it.score.total), scoreText(it.score)]),
    data: recovered,
  });
  table("Fields", ["field", "type", "class", "why", "in"], fieldRows(transitions));
  table(
    "Functions",
    ["function", "class", "why"],
    [
      ...transitions.map(({ name, stage }) => [name, stage, analysis.reasons.get(name) ?? ""]),
      ...[...analysis.reasons]
        .filter(([name]) => !transitions.some((it) => it.name === name))
        .map(([name, why]) => [name, "none", why]),
      ...recovered.stuck.map(({ name, refusal }) => [name, "unknown", refusal]),
      ...candidates
        .filter(({ name, named, layouts }) => named !== "setting" && layouts[0].entry.callsOthers && !isListed(name))
        .map(({ name }) => [name, "not tried", "it seems to name no order"]),
    ],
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
