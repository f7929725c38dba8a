// The leaves of a function's parameters, whatever their values.
import type { NamedForm } from "../../contract/interface.js";
import { type Builder, type FormPlace, type LeafForm, placeOfParameter, walk } from "./walk.js";

export interface Leaf {
  readonly form: LeafForm;
  readonly place: FormPlace;
}

const COLLECTOR: Builder<Leaf[]> = {
  deepest: 4,
  leaf: (form, place) => [{ form, place }],
  optional: (item) => item() ?? [],
  list: (item) => item() ?? [],
  map: (entry) => entry()?.flat() ?? [],
  tuple: (items) => items.flat(),
  record: (fields) => fields.flatMap(([, leaves]) => leaves),
  union: (cases) => cases.flatMap(({ build }) => build()?.flat() ?? []),
};

/** Those of every case of a union, and of one item of each list. */
export const leavesOf = (inputs: readonly NamedForm[]): Leaf[] =>
  inputs.flatMap(({ name, form }) => walk(form, placeOfParameter(name), COLLECTOR) ?? []);
