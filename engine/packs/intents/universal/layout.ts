// A function's arguments as a flat list of slots, each with what it probably is, and the way back to arguments.
import type { ContractInterface, Form, FunctionForm, NamedForm } from "../../../core/index.js";
import type { Role } from "./taxonomy.js";
import { FIELD_RULES } from "./vocabulary.js";
import { says, wordsAbout } from "../../../infer/words/says.js";

type RecordForm = ContractInterface["records"][number];

export interface Slot {
  /** Such as `order.nonce`. It goes on inside a payload. */
  readonly path: string;
  readonly name: string;
  readonly form: Form;
  readonly role: Role;
  readonly why: string;
  readonly isWeak: boolean;
  /** The struct that it is a field of. */
  readonly record: string | undefined;
  readonly isEncoded: boolean;
}

export interface Layout {
  readonly entry: FunctionForm;
  readonly slots: readonly Slot[];
  /** The optional values, lists and unions, each with the ways that it can go. */
  readonly forks: ReadonlyMap<string, readonly string[]>;
  /** Bytes that hold an encoded struct. */
  readonly payload: { readonly path: string; readonly record: RecordForm } | undefined;
}

export interface Naming {
  /** Whether any function takes a secret. */
  readonly hasSecret: boolean;
  /** A suite's own word, by `function.path`, path or name. */
  readonly fields: ReadonlyMap<string, Role>;
  readonly onTrial?: string;
}

/** A type may contain itself, and no order is this large. */
const DEEPEST = 5;
const MOST_SLOTS = 200;
const SCALARS = new Set(["address", "flag", "text", "integer", "bytes", "enum", "other"]);

function classify(name: string, parent: string, form: Form, naming: Naming): Pick<Slot, "role" | "why" | "isWeak"> {
  if (name === naming.onTrial && form.kind === "integer")
    return { role: "deadline", why: "an answer changes at that time", isWeak: false };
  const [own, joined] = [name, `${parent}_${name}`].map((text) => {
    for (const { role, topics, kinds, isWeak = false, needsSecret } of FIELD_RULES) {
      const found =
        kinds.includes(form.kind) &&
        (!needsSecret || naming.hasSecret) &&
        topics.map((topic) => wordsAbout(text, topic)).find(Boolean);
      if (found) return { role, why: `named "${found}"`, isWeak };
    }
    return undefined;
  });
  // `source.chain` says more than `chain`. Every field of an `order` would pass for a payload.
  const best = own && own.role !== "chain" ? own : joined?.role === "payload" ? own : (joined ?? own);
  const length = form.kind === "bytes" ? form.length : undefined;
  if (length === 64) return { role: "signature", why: "64 bytes", isWeak: false };
  return best && !(best.role === "payload" && length !== undefined) ? best : { role: "other", why: "", isWeak: false };
}

/** `withdrawal` opens a window where a cancellation closes it, and is otherwise the end of one. */
function amongSiblings(slot: Slot, slots: readonly Slot[]): Slot {
  const isWithdrawal = slot.role === "moment" && says(slot.name, "withdrawal") && !says(slot.name, "start of a window");
  if (isWithdrawal && !slots.some(({ name }) => says(name, "cancellation"))) return { ...slot, role: "deadline" };
  const isLoneDestination =
    slot.role === "destination chain" &&
    slot.form.kind === "text" &&
    slot.name === "destination" &&
    !slots.some(({ role }) => role === "recipient");
  return isLoneDestination ? { ...slot, role: "recipient" } : slot;
}

export function layOut(entry: FunctionForm, naming: Naming, payload?: Layout["payload"]): Layout {
  const slots = [] as Slot[];
  const forks = new Map<string, readonly string[]>();
  const walk = (form: Form, path: string, names: readonly string[], record: string | undefined): void => {
    const inner = (part: Form, step = ""): void => walk(part, path + step, names, record);
    const first = slots.length;
    const fork = (ways: readonly string[]): void => {
      const isOfUse = slots.slice(first).some(({ role }) => !["other", "solver", "fee"].includes(role));
      forks.set(`${path}:${form.kind}`, isOfUse || form.kind === "list" ? ways : ways.toReversed());
    };
    const whole = path === payload?.path && form.kind === "bytes" ? payload.record : form;
    if (path.split(".").length > DEEPEST || slots.length >= MOST_SLOTS) return;
    if (whole.kind === "record")
      for (const { name, form: field } of whole.fields) walk(field, `${path}.${name}`, [name, ...names], whole.name);
    else if (whole.kind === "tuple") whole.items.forEach((item, at) => inner(item, `.${at}`));
    else if (whole.kind === "optional" || whole.kind === "list") {
      inner(whole.item, whole.kind === "list" ? ".0" : "");
      fork(["one", "none"]);
    } else if (whole.kind === "union" && [...whole.cases.values()].some((items) => items.length > 0)) {
      for (const [tag, items] of whole.cases) items.forEach((item, at) => inner(item, `.${tag}${at || ""}`));
      forks.set(`${path}:union`, [...whole.cases.keys()]);
    } else if (whole.kind !== "map") {
      const leaf: Form =
        whole.kind === "union"
          ? { kind: "enum", cases: [...whole.cases.keys()], values: [...whole.cases.keys()] }
          : whole;
      const [name = "", parent = ""] = names;
      const given = [`${entry.name}.${path}`, path, name].map((key) => naming.fields.get(key)).find(Boolean);
      const meaning = given ? { role: given, why: "the suite", isWeak: false } : classify(name, parent, leaf, naming);
      const isEncoded = payload !== undefined && path.startsWith(`${payload.path}.`);
      slots.push({ path, name, form: leaf, record, isEncoded, ...meaning });
    }
  };
  for (const { name, form } of entry.inputs) walk(form, name, [name], undefined);
  return {
    entry,
    slots: slots.map((slot) => (slot.why === "the suite" ? slot : amongSiblings(slot, slots))),
    forks,
    payload,
  };
}

export interface Filling {
  readonly valueAt: (path: string) => unknown;
  readonly wayAt: (fork: string) => string | undefined;
  readonly encode: (record: string, value: unknown) => Uint8Array;
}

/** Thrown where a value cannot be made up. */
export class Unfillable extends Error {}

export function assemble({ entry, payload }: Layout, { valueAt, wayAt, encode }: Filling): Record<string, unknown> {
  const fields = (all: readonly NamedForm[], prefix: string): Record<string, unknown> =>
    Object.fromEntries(all.map(({ name, form }) => [name, build(form, prefix + name)]));
  const build = (form: Form, path: string): unknown => {
    if (SCALARS.has(form.kind) && path !== payload?.path) return valueAt(path);
    const way = wayAt(`${path}:${form.kind}`);
    if (form.kind === "optional") return way === "one" ? build(form.item, path) : undefined;
    if (form.kind === "list") return way === "one" ? [build(form.item, `${path}.0`)] : [];
    if (form.kind === "map") return new Map();
    if (path.split(".").length > DEEPEST) throw new Unfillable(`${path} is nested too deep`);
    if (path === payload?.path) return encode(payload.record.name, fields(payload.record.fields, `${path}.`));
    if (form.kind === "record") return fields(form.fields, `${path}.`);
    if (form.kind === "tuple") return form.items.map((item, at) => build(item, `${path}.${at}`));
    if (form.kind !== "union") return valueAt(path);
    if (way === undefined) return { tag: valueAt(path) };
    return { tag: way, values: form.cases.get(way)?.map((item, at) => build(item, `${path}.${way}${at || ""}`)) };
  };
  return fields(entry.inputs, "");
}

export function describeForm(form: Form): string {
  if (form.kind === "integer") return `${form.min < 0n ? "i" : "u"}${(form.max - form.min).toString(2).length}`;
  if (form.kind === "bytes") return form.length === undefined ? "bytes" : `${form.length} bytes`;
  return form.kind === "enum" ? `one of ${form.cases.join(", ")}` : form.kind;
}
