// What was recovered and why, as tables for the report.
import { type Declarations, nameOf, spell } from "../../../core/index.js";
import type { Analysis } from "./analysis.js";
import { edgeOf } from "./calibration.js";
import { CLOCKS, spanText } from "./clocks.js";
import { describeForm, type Slot } from "./layout.js";
import { type Move, openerOf, slotsOf } from "./model.js";
import { type Candidate, scoreText } from "./orders.js";
import { deadlineSlots } from "./perform.js";
import type { Stuck } from "./recover.js";
import { EXPOSED_CLASSES, GUARDED_CLASSES, isAmong, type Role, type Stage } from "./taxonomy.js";
import { stuckReason } from "./templates.js";
import { ORDER_SCORE } from "./vocabulary.js";
import { says } from "../../../infer/words/says.js";

/** The `data` of the first note. */
export interface RecoveredBridge {
  readonly functions: readonly {
    readonly name: string;
    readonly stage: Stage;
    readonly gate?: "address" | "signature" | "role";
    readonly fields: Readonly<Record<string, Role>>;
  }[];
  /** The functions that no honest call got through, each with the call that got furthest. */
  readonly stuck: readonly {
    readonly name: string;
    readonly refusal: string;
    readonly arguments: readonly { path: string; type: string; role: Role; tried?: string }[];
  }[];
  readonly errors: readonly string[];
  /** The names that an address may go by. */
  readonly addresses: Readonly<Record<string, string>>;
}

const LISTED: readonly Role[] = [...GUARDED_CLASSES, ...EXPOSED_CLASSES, "hashlock", "secret", "chain"];

const oncePerFunction = (moves: readonly Move[]): Move[] =>
  moves.filter((move) => moves.find(({ name }) => name === move.name) === move);

function describeStuck(stuck: Stuck): RecoveredBridge["stuck"][number] {
  const { slots } = stuck.deed?.move.recipe.layout ?? stuck.candidate.layouts[0];
  const triedIn = (path: string): { tried?: string } =>
    stuck.deed?.values.has(path) ? { tried: spell(stuck.deed.values.get(path)) } : {};
  return {
    name: stuck.candidate.name,
    refusal: stuckReason(stuck),
    arguments: slots.map(({ path, form, role }) => ({ path, type: describeForm(form), role, ...triedIn(path) })),
  };
}

function recoveredOf({ moves, gates, stuck, bridge }: Analysis): RecoveredBridge {
  const parts = [
    ...Object.entries(bridge.parties).map(([part, who]) => [nameOf(who), part]),
    ...bridge.admins.map((who) => [nameOf(who), "admin"]),
    ...bridge.tokens.map((who) => [nameOf(who), "token"]),
    [nameOf(bridge.self), "the contract"],
  ];
  return {
    functions: oncePerFunction(moves).map((move) => ({
      name: move.name,
      stage: move.stage,
      ...(gates.get(move) && { gate: gates.get(move)?.kind }),
      fields: Object.fromEntries(slotsOf(move).map(({ path, role }) => [path, role])),
    })),
    stuck: stuck.map(describeStuck),
    errors: bridge.shape.errors,
    addresses: Object.fromEntries(parts) as Record<string, string>,
  };
}

function fieldRows(moves: readonly Move[]): string[][] {
  const rows = new Map<string, { slot: Slot; functions: string[] }>();
  for (const move of moves) {
    for (const slot of slotsOf(move).filter(({ role }) => LISTED.includes(role))) {
      const key = `${slot.path} ${slot.role}`;
      rows.set(key, { slot, functions: [...(rows.get(key)?.functions ?? []), move.name] });
    }
  }
  return [...rows.values()]
    .sort((left, right) => LISTED.indexOf(left.slot.role) - LISTED.indexOf(right.slot.role))
    .map(({ slot, functions }) => [
      slot.path,
      describeForm(slot.form),
      slot.role === "chain" ? "a chain, of either side" : slot.role,
      slot.why,
      functions.join(", "),
    ]);
}

function deadlineRows(moves: readonly Move[], { bridge }: Analysis): string[][] {
  return moves.flatMap((move) => {
    const edge = edgeOf(move, bridge);
    const opener = openerOf(move.lane);
    const { unit } = opener.honest.deadlines?.fill ?? {};
    const { chosen } = move.lane.clock;
    const clock =
      deadlineSlots(opener).length === 0
        ? "set by the contract"
        : CLOCKS[chosen].isRelative
          ? `${chosen} from the call`
          : `a ${chosen}`;
    return edge && unit
      ? [[move.name, clock, spanText(1, unit), ...edge.map((it) => (it ? "accepted" : "refused"))]]
      : [];
  });
}

function copyRows(moves: readonly Move[], { twists }: Analysis): string[][] {
  return moves.flatMap((move) => {
    const trials = (twists.get(move) ?? []).flatMap(({ copy }) => copy ?? []);
    return trials.flatMap((outer, at) => {
      const inner = trials[at + 1];
      if (outer.slot.isEncoded || !inner?.slot.isEncoded || inner.field !== outer.field) return [];
      const checked = ["neither", "only the envelope's", "only the payload's", "both"][
        Number(outer.isChecked) + 2 * Number(inner.isChecked)
      ];
      return [[move.name, outer.slot.path, inner.slot.path, checked as string]];
    });
  });
}

function exposureRows(moves: readonly Move[]): string[][] {
  const exposed = (move: Move): string[][] =>
    slotsOf(move)
      .filter(({ role, path }) => isAmong(EXPOSED_CLASSES, role) && !says(path, "input side"))
      .map(({ role, path }) => [role === "recipient" ? role : `output ${role}`, path, move.name]);
  const atFill = moves.filter(({ stage }) => stage === "fill").flatMap(exposed);
  return atFill.length > 0 ? atFill : moves.filter(({ stage }) => stage === "deposit").flatMap(exposed);
}

export function noteRecovery({ note }: Declarations, analysis: Analysis): void {
  const { candidates } = analysis;
  const moves = oncePerFunction(analysis.moves);
  const recovered = recoveredOf(analysis);
  const table = (title: string, columns: readonly string[], rows: readonly (readonly string[])[]): void => {
    if (rows.length > 0) note(title, { columns, rows });
  };
  const isListed = (name: string): boolean =>
    analysis.reasons.has(name) || recovered.stuck.some((it) => it.name === name);
  const orders = candidates.filter(({ takesOrder }) => takesOrder);
  const typeOf = ({ name, layouts }: Candidate): string => {
    const { slots } = moves.find((it) => it.name === name)?.recipe.layout ?? layouts[0];
    return [...new Set(slots.flatMap(({ record }) => record ?? []))].join(", ") || "flat arguments";
  };
  note(`Orders, which need a score of ${ORDER_SCORE}`, {
    columns: ["function", "takes", "score", "from"],
    rows: orders.map((it) => [it.name, typeOf(it), String(it.score.total), scoreText(it.score)]),
    data: recovered,
  });
  table("Fields", ["field", "type", "class", "why", "in"], fieldRows(moves));
  table(
    "Functions",
    ["function", "class", "why"],
    [
      ...moves.map(({ name, stage }) => [name, stage, analysis.reasons.get(name) ?? ""]),
      ...[...analysis.reasons]
        .filter(([name]) => !moves.some((it) => it.name === name))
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
    analysis.prepared.map(({ move, args }) => [`${move.name}(${spell(args).slice(1, -1)})`]),
  );
  table("Deadlines", ["function", "read as", "tried", "before", "at it", "after"], deadlineRows(moves, analysis));
  table(
    "Fields with two copies, each tampered with alone",
    ["function", "envelope", "payload", "checked"],
    copyRows(moves, analysis),
  );
  table("Settlement exposures, which no template judges", ["exposure", "field", "in"], exposureRows(moves));
  for (const { name, arguments: slots } of recovered.stuck.filter((it) => it.arguments.some(({ tried }) => tried)))
    table(
      `The call of ${name} that got furthest`,
      ["argument", "type", "taken for", "value"],
      slots.map(({ path, type, role, tried = "" }) => [path, type, role, tried]),
    );
}
