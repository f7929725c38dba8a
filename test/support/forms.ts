// Forms for tests of inference, which need no contract.
import fc from "fast-check";
import type { Form, IntegerForm } from "../../engine/contract/index.js";
import { isParticipant } from "../../engine/core/index.js";
import { isRecord } from "../../engine/core/values/plain-data.js";

export function integer(bits: number, isSigned = false): IntegerForm {
  const size = 2n ** BigInt(isSigned ? bits - 1 : bits);
  return { kind: "integer", min: isSigned ? -size : 0n, max: size - 1n, isNarrow: bits <= 32 };
}

export const U32 = integer(32);
export const U64 = integer(64);
export const I128 = integer(128, true);
export const ADDRESS: Form = { kind: "address" };
export const FLAG: Form = { kind: "flag" };
export const TEXT: Form = { kind: "text" };
export const WORD: Form = { kind: "text", pattern: /^\w{0,32}$/ };
export const SIDE: Form = { kind: "enum", cases: ["Buy", "Sell"], values: [1, 5] };
export const UNTYPED: Form = { kind: "other", sample: "sample", isUntyped: true };

export const bytes = (length?: number): Form => ({ kind: "bytes", length });
export const list = (item: Form): Form => ({ kind: "list", item });
export const optional = (item: Form): Form => ({ kind: "optional", item });
export const union = (cases: Record<string, Form[]>): Form => ({
  kind: "union",
  cases: new Map(Object.entries(cases)),
});
export const named = (forms: Record<string, Form>) => Object.entries(forms).map(([name, form]) => ({ name, form }));
export const record = (fields: Record<string, Form>): Form => ({
  kind: "record",
  name: "Terms",
  fields: named(fields),
});

/** A type that contains itself. */
export function recursive(make: (self: Form) => Form): Form {
  const self = {} as Form;
  return Object.assign(self, make(self));
}

const LEAVES = [integer(8), integer(8, true), U32, U64, I128, integer(256), ADDRESS, FLAG, TEXT, WORD, SIDE];

/** A name for each meaning that a leaf can have. */
export const anyName = fc.constantFrom(
  ..."x amount minOut max_fee deadline ledger cooldown decimals id weight fee_bps price token wasmHash symbol".split(
    " ",
  ),
);

export const anyForm = fc.letrec<{ form: Form }>((tie) => ({
  form: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...LEAVES, bytes(), bytes(4), bytes(32)),
    tie("form").map(list),
    tie("form").map(optional),
    fc.tuple(tie("form"), tie("form")).map(([key, item]): Form => ({ kind: "map", key, item })),
    fc.array(tie("form"), { maxLength: 3 }).map((items): Form => ({ kind: "tuple", items })),
    fc.dictionary(anyName, tie("form"), { maxKeys: 3 }).map(record),
    fc.array(tie("form"), { maxLength: 2 }).map((items) => union({ Some: items, None: [] })),
  ),
})).form;

const allConform = (values: unknown, forms: readonly Form[]): boolean =>
  Array.isArray(values) && values.length === forms.length && forms.every((form, at) => conforms(values[at], form));

/** Whether the value is of the form, as a chain would give it back. It shares no code with the engine. */
export function conforms(value: any, form: Form): boolean {
  switch (form.kind) {
    case "integer":
      return typeof value === (form.isNarrow ? "number" : "bigint") && value >= form.min && value <= form.max;
    case "address":
      return isParticipant(value) || /^0x[\da-f]{40}$/.test(value);
    case "flag":
      return typeof value === "boolean";
    case "text":
      return typeof value === "string" && (!form.pattern || form.pattern.test(value));
    case "bytes":
      return value instanceof Uint8Array && (form.length === undefined || value.length === form.length);
    case "enum":
      return form.values.includes(value);
    case "other":
      return value === form.sample;
    case "optional":
      return value === undefined || conforms(value, form.item);
    case "list":
      return Array.isArray(value) && value.every((item) => conforms(item, form.item));
    case "map":
      return [...value].every((pair) => allConform(pair, [form.key, form.item]));
    case "tuple":
      return allConform(value, form.items);
    case "record":
      return (
        isRecord(value) &&
        Object.keys(value).length === form.fields.length &&
        form.fields.every((field) => conforms(value[field.name], field.form))
      );
    case "union":
      return form.cases.has(value.tag) && allConform(value.values ?? [], form.cases.get(value.tag) ?? []);
  }
}
