// A function's arguments as a flat list of fields, each with what it probably is, and the way back to arguments.
import type { CallRequest, Form, FunctionForm, RecordForm } from "../../../contract/index.js";
import {
  type Builder,
  type FormPlace,
  type LeafForm,
  type Made,
  placeOfParameter,
  valueBuilder,
  walk,
} from "../../../infer/values/index.js";
import { isAmong } from "../taxonomy.js";
import { type FieldMeaning, meaningOfField, type NamingHints, roleAmongSiblings } from "./field-roles.js";

/** Its path goes on inside a payload. */
export interface ArgumentField extends FormPlace, FieldMeaning {
  readonly form: LeafForm;
  /** Whether it is inside a payload. */
  readonly isEncoded: boolean;
}

/** How a record is put in bytes: in the chain's own way, as one ABI struct, as a function's arguments are in the ABI, or packed. */
export interface PayloadType {
  readonly record: RecordForm;
  readonly encoding: "own" | "abi" | "flat abi" | "packed";
  /** By field's name: the values of those that never vary. */
  readonly constants?: ReadonlyMap<string, unknown>;
}

/** Bytes that hold an encoded record. */
export interface Payload extends PayloadType {
  readonly path: string;
}

export interface ArgumentLayout {
  readonly entry: FunctionForm;
  readonly fields: readonly ArgumentField[];
  /** The optional values, lists and unions, each with the branches that it can take, the likeliest first. */
  readonly choicePoints: ReadonlyMap<string, readonly string[]>;
  readonly payloads: readonly Payload[];
}

/** A type may contain itself, and no order is this large. */
const LONGEST_PATH = 7;
const MOST_FIELDS = 200;
/** An optional value adds to the walk's depth and not to its path, so this is never reached before the longest path. */
const DEEPEST = 2 * LONGEST_PATH;

/** The branches of an optional value or a list, which is given one item at most. */
const ONE = "one";
const NONE = "none";

const choicePointAt = ({ path }: FormPlace, kind: Form["kind"]): string => `${path}:${kind}`;

const payloadAt = (form: Form, { path }: FormPlace, payloads: readonly Payload[]): Payload | undefined =>
  form.kind === "bytes" ? payloads.find((it) => it.path === path) : undefined;

/** The coin that a call carries is a field like any other, though it is no argument. */
export const PAYMENT: ArgumentField = {
  ...placeOfParameter("msg.value"),
  form: { kind: "integer", min: 0n, max: 2n ** 72n - 1n, isNarrow: false },
  role: "payment",
  why: "",
  isWeak: false,
  isEncoded: false,
};

/** A union whose cases hold nothing is one field, like an enum. */
function asEnum(form: Form): LeafForm | undefined {
  if (form.kind !== "union") return undefined;
  const { cases } = form;
  if ([...cases.values()].some((items) => items.length > 0)) return undefined;
  return { kind: "enum", cases: [...cases.keys()], values: [...cases.keys()] };
}

export function layOut(entry: FunctionForm, hints: NamingHints, payloads: readonly Payload[] = []): ArgumentLayout {
  const fields: ArgumentField[] = [];
  const choicePoints = new Map<string, readonly string[]>();

  // It makes nothing but its lists, so every part gives `true`.
  const lister: Builder<true> = {
    deepest: DEEPEST,
    around(form, place, build) {
      if (place.path.split(".").length > LONGEST_PATH || fields.length >= MOST_FIELDS) return true;
      const payload = payloadAt(form, place, payloads);
      if (payload) return walk(payload.record, place, lister);
      const bareUnion = asEnum(form);
      return bareUnion ? lister.leaf(bareUnion, place) : build();
    },
    leaf(form, place) {
      const isEncoded = payloads.some(({ path }) => place.path.startsWith(`${path}.`));
      fields.push({ ...place, ...meaningOfField(entry.name, place, form, hints), form, isEncoded });
      return true;
    },
    optional(item, place) {
      const first = fields.length;
      item();
      const isOfUse = fields.slice(first).some(({ role }) => !isAmong(["other", "solver", "fee"], role));
      choicePoints.set(choicePointAt(place, "optional"), isOfUse ? [ONE, NONE] : [NONE, ONE]);
      return true;
    },
    list(item, place) {
      item();
      choicePoints.set(choicePointAt(place, "list"), [ONE, NONE]);
      return true;
    },
    union(cases, place) {
      for (const { build } of cases) build();
      const tags = cases.map(({ tag }) => tag);
      choicePoints.set(choicePointAt(place, "union"), tags);
      return true;
    },
    map: () => true,
    tuple: () => true,
    record: () => true,
  };

  for (const { name, form } of entry.inputs) walk(form, placeOfParameter(name), lister);
  const classed = fields.map((field) => ({ ...field, role: roleAmongSiblings(field, fields) }));
  return { entry, fields: entry.isPayable ? [...classed, PAYMENT] : classed, choicePoints, payloads };
}

export interface FieldValues {
  readonly valueAt: (path: string) => unknown;
  readonly branchAt: (choicePoint: string) => string | undefined;
  readonly encode: (payload: Payload, value: unknown) => unknown;
}

/** Thrown where a value cannot be made up. */
export class Unfillable extends Error {}

export function assemble(
  { entry, payloads }: ArgumentLayout,
  { valueAt, branchAt, encode }: FieldValues,
): CallRequest["args"] {
  const builder: Builder<Made> = valueBuilder({
    deepest: DEEPEST,
    around(form, place, build) {
      if (form.kind === "map") return { value: new Map() };
      if (asEnum(form)) return { value: { tag: valueAt(place.path) } };
      const payload = payloadAt(form, place, payloads);
      if (!payload) return build();
      const record = walk(payload.record, place, builder);
      return record && { value: encode(payload, record.value) };
    },
    leaf: (_, { path }) => ({ value: valueAt(path) }),
    isPresent: (place) => branchAt(choicePointAt(place, "optional")) === ONE,
    lengthOf: (place) => (branchAt(choicePointAt(place, "list")) === ONE ? 1 : 0),
    caseOf: (_, place) => branchAt(choicePointAt(place, "union")),
  });
  const args = entry.inputs.map(({ name, form }) => {
    const made = walk(form, placeOfParameter(name), builder);
    if (!made) throw new Unfillable(`${name} is nested too deep`);
    return [name, made.value] as const;
  });
  return Object.fromEntries(args);
}

export function describeForm(form: Form): string {
  if (form.kind === "integer") return `${form.min < 0n ? "i" : "u"}${(form.max - form.min).toString(2).length}`;
  if (form.kind === "bytes") return form.length === undefined ? "bytes" : `${form.length} bytes`;
  return form.kind === "enum" ? `one of ${form.cases.join(", ")}` : form.kind;
}
