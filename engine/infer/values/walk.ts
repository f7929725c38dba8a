// The one walk over a form's structure. A builder says what to make of each kind of part: a value, an arbitrary, or a
// list of fields. The walk names the parts, and ends a type that contains itself.
import type { Form, NamedForm } from "../../contract/interface.js";

const COMPOUND_KINDS = ["optional", "list", "map", "tuple", "record", "union"] as const;

export type LeafForm = Exclude<Form, { kind: (typeof COMPOUND_KINDS)[number] }>;

export const isLeaf = (form: Form): form is LeafForm => !COMPOUND_KINDS.some((kind) => kind === form.kind);

/** Which item of a list or a map is being made. */
export interface ItemPosition {
  readonly index: number;
  readonly count: number;
}

/** Where a part lies within a call's arguments. */
export interface FormPlace {
  /** Such as `order.legs.0.amount`. All of a list's items are `0`, and an optional value has its parent's path. */
  readonly path: string;
  /** That of the nearest parameter or field. */
  readonly name: string;
  /** That of the parameter or field around that one, if any. */
  readonly parentName: string;
  /** The name of the nearest record's type. */
  readonly record: string | undefined;
  /** The cases of the unions between the name and this part. */
  readonly tags: readonly string[];
  readonly depth: number;
  /** In the nearest list or map, if the builder makes their items one by one. */
  readonly position: ItemPosition | undefined;
}

export interface CaseBuilder<T> {
  readonly tag: string;
  /** How many values it holds. */
  readonly size: number;
  readonly build: () => T[] | undefined;
}

/** Undefined always means that a part cannot be made. A record or a tuple with such a part cannot be made either. */
export interface Builder<T> {
  /** From this depth on collections are empty and optional values absent. Nothing is made below twice this depth. */
  readonly deepest: number;
  /** Sees each part first, and may make it in a way of its own. */
  around?(form: Form, place: FormPlace, build: () => T | undefined): T | undefined;
  leaf(form: LeafForm, place: FormPlace): T | undefined;
  optional(item: () => T | undefined, place: FormPlace): T;
  list(item: (position?: ItemPosition) => T | undefined, place: FormPlace): T;
  map(entry: (position?: ItemPosition) => T[] | undefined, place: FormPlace): T;
  tuple(items: readonly T[]): T;
  record(fields: readonly (readonly [name: string, value: T])[]): T;
  union(cases: readonly CaseBuilder<T>[], place: FormPlace): T | undefined;
}

export function placeOfParameter(name: string): FormPlace {
  return { path: name, name, parentName: "", record: undefined, tags: [], depth: 0, position: undefined };
}

/** It stops at the first that cannot be made, so a record of many recursive fields costs no more than one of them. */
function buildAll<Part, T>(parts: readonly Part[], build: (part: Part, at: number) => T | undefined): T[] | undefined {
  const all: T[] = [];
  for (const [at, part] of parts.entries()) {
    const built = build(part, at);
    if (built === undefined) return undefined;
    all.push(built);
  }
  return all;
}

function buildParts<T>(form: Form, place: FormPlace, builder: Builder<T>): T | undefined {
  const hasRoom = place.depth < builder.deepest;
  const inner = (part: Form, step: string, changes: Partial<FormPlace> = {}): T | undefined =>
    walk(part, { ...place, path: place.path + step, depth: place.depth + 1, ...changes }, builder);

  switch (form.kind) {
    case "optional":
      return builder.optional(() => (hasRoom ? inner(form.item, "") : undefined), place);
    case "list":
      return builder.list((position) => (hasRoom ? inner(form.item, ".0", { position }) : undefined), place);
    case "map": {
      const entry = (position?: ItemPosition): T[] | undefined =>
        hasRoom ? buildAll([form.key, form.item], (part, at) => inner(part, `.${at}`, { position })) : undefined;
      return builder.map(entry, place);
    }
    case "tuple": {
      const items = buildAll(form.items, (item, at) => inner(item, `.${at}`));
      return items && builder.tuple(items);
    }
    case "record": {
      const field = ({ name, form: part }: NamedForm): readonly [string, T] | undefined => {
        const built = inner(part, `.${name}`, { name, parentName: place.name, record: form.name, tags: [] });
        return built === undefined ? undefined : [name, built];
      };
      const fields = buildAll(form.fields, field);
      return fields && builder.record(fields);
    }
    case "union": {
      const cases = [...form.cases].map(([tag, items]) => ({
        tag,
        size: items.length,
        build: () => buildAll(items, (item, at) => inner(item, `.${tag}${at || ""}`, { tags: [...place.tags, tag] })),
      }));
      return builder.union(cases, place);
    }
    default:
      return builder.leaf(form, place);
  }
}

export function walk<T>(form: Form, place: FormPlace, builder: Builder<T>): T | undefined {
  if (place.depth > 2 * builder.deepest) return undefined;
  if (!builder.around) return buildParts(form, place, builder);
  return builder.around(form, place, () => buildParts(form, place, builder));
}
