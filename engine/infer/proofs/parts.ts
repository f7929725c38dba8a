// The parts of a call's arguments, each with its form. A value that is spelled in an unusual way is left as it is.
import type { CallRequest, Form, FunctionForm, NamedForm, WorldPort } from "../../contract/index.js";
import { type Fields, isRecord } from "../../core/values/plain-data.js";

export interface Part {
  readonly form: Form;
  readonly value: unknown;
  /** That of the nearest parameter or field. */
  readonly name: string;
  /** Such as `votes.1.key`. */
  readonly path: string;
  readonly parameter: string;
  /** The path of the nearest list or map around it, and which of its items the part is in. */
  readonly item: { readonly list: string; readonly index: number } | undefined;
}

/** Gives what is to stand in a part's place. The parts of that are met next. */
type Change = (part: Part) => unknown;

/** The items of a list, or the pairs of a map. */
export const itemsIn = (value: unknown): unknown[] | undefined =>
  Array.isArray(value) || value instanceof Map ? [...(value as Iterable<unknown>)] : undefined;

/** A map stays a `Map`, or a list of pairs, as it was. */
export const withItems = (collection: unknown, items: unknown[]): unknown =>
  collection instanceof Map ? new Map(items as [unknown, unknown][]) : items;

function mapPart(part: Part, change: Change): unknown {
  const { form, path } = part;
  const value = change(part);
  const inner = (step: string | number, changes: Partial<Part>): unknown =>
    mapPart({ ...part, path: `${path}.${step}`, ...changes }, change);
  const inOrder = (forms: readonly Form[] | undefined, values: unknown): unknown =>
    Array.isArray(values) && values.length === forms?.length
      ? forms.map((item, at) => inner(at, { form: item, value: values[at] }))
      : values;

  switch (form.kind) {
    case "optional":
      return value === undefined || value === null ? value : inner("?", { form: form.item, value });
    case "list":
    case "map": {
      const each: Form = form.kind === "map" ? { kind: "tuple", items: [form.key, form.item] } : form.item;
      const items = itemsIn(value)?.map((it, index) =>
        inner(index, { form: each, value: it, item: { list: path, index } }),
      );
      return items ? withItems(value, items) : value;
    }
    case "tuple":
      return inOrder(form.items, value);
    case "record": {
      if (!isRecord(value)) return value;
      const fields = form.fields.map((it) => [it.name, inner(it.name, { ...it, value: value[it.name] })] as const);
      return { ...value, ...Object.fromEntries(fields) };
    }
    case "union":
      if (!isRecord(value) || value.values === undefined) return value;
      return { ...value, values: inOrder(form.cases.get(value.tag as string), value.values) };
    default:
      return value;
  }
}

/** A copy of the arguments. Parameters that are not among the inputs are kept, and not looked into. */
export function mapParts(inputs: readonly NamedForm[], args: Fields, change: Change): Fields {
  const changed = inputs.flatMap(({ name, form }) => {
    const part = { form, value: args[name], name, path: name, parameter: name, item: undefined };
    const value = mapPart(part, change);
    return value === undefined ? [] : [[name, value] as const];
  });
  return { ...args, ...Object.fromEntries(changed) };
}

/** In the order of their declaration, each before those inside it. */
export function partsOf(inputs: readonly NamedForm[], args: Fields): Part[] {
  const parts: Part[] = [];
  mapParts(inputs, args, (part) => {
    parts.push(part);
    return part.value;
  });
  return parts;
}

/** @param values By path. */
export const withParts = (inputs: readonly NamedForm[], args: Fields, values: ReadonlyMap<string, unknown>): Fields =>
  mapParts(inputs, args, ({ path, value }) => (values.has(path) ? values.get(path) : value));

export const functionOf = (port: WorldPort, request: Omit<CallRequest, "args">): FunctionForm | undefined =>
  port.interfaceOf(request.contract).functions.find(({ name }) => name === request.function);
