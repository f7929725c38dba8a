// Finds where a function's arguments describe a call of another contract, and puts a chosen call there.
import type { Form, NamedForm } from "../../../contract/index.js";
import { says } from "../../../infer/words/says.js";
import type { CallArguments } from "../../arguments.js";

export interface OutsideCall {
  readonly contract: string;
  readonly function: string;
  /** Addresses and amounts. */
  readonly args: readonly (string | bigint)[];
}

type UntypedForm = Extract<Form, { kind: "other" }>;

export const isUntyped = (form: Form): form is UntypedForm => form.kind === "other" && form.isUntyped;

const isAmountForm = (form: Form): boolean => form.kind === "integer" && form.max === 2n ** 127n - 1n;

/** As plain data, under the name that the chain has for its type. */
function untypedValue({ types = [] }: UntypedForm, value: string | bigint): unknown {
  const type = types.find(({ form }) => (typeof value === "string" ? form.kind === "address" : isAmountForm(form)));
  return type && { [type.name]: value };
}

/** The values of the fields that hold a call, if these have an address, a name and a list of untyped values. */
function fieldsOfCall(fields: readonly NamedForm[], call: OutsideCall): CallArguments | undefined {
  const list = fields.find(({ form }) => form.kind === "list" && isUntyped(form.item));
  const addresses = fields.filter(({ form }) => form.kind === "address");
  const target =
    addresses.find(({ name }) => says(name, "contract", "callee")) ??
    addresses.findLast(({ name }) => !says(name, "likely caller", "proposer"));
  const texts = fields.filter(({ form }) => form.kind === "text");
  // A function's name is a symbol, and a description is free text.
  const name = texts.find(({ form }) => form.kind === "text" && form.pattern) ?? texts[0];
  if (list?.form.kind !== "list" || !target || !name) return undefined;
  const item = list.form.item as UntypedForm;
  const values = call.args.map((value) => untypedValue(item, value));
  return { [target.name]: call.contract, [name.name]: call.function, [list.name]: values };
}

/** Undefined if no part of the value holds a call. A list of calls is left with one. */
function valueWithCall(form: Form, value: unknown, call: OutsideCall): unknown {
  if (value === undefined) return undefined;
  if (form.kind === "optional") return valueWithCall(form.item, value, call);
  if (form.kind === "record") return withOutsideCall(form.fields, value as CallArguments, call);
  if (form.kind === "tuple") {
    const fields = form.items.map((item, at) => ({ name: String(at), form: item }));
    const changed = withOutsideCall(fields, Object.fromEntries((value as unknown[]).entries()), call);
    return changed && Object.values(changed);
  }
  if (form.kind === "union") {
    const { tag, values } = value as { readonly tag: string; readonly values?: unknown[] };
    const changed = valueWithCall({ kind: "tuple", items: form.cases.get(tag) ?? [] }, values, call);
    return changed && { tag, values: changed };
  }
  const first = form.kind === "list" ? valueWithCall(form.item, (value as unknown[])[0], call) : undefined;
  return first && [first];
}

/** The arguments with this call in place of the one that they describe, at any depth. Undefined if they describe none. */
export function withOutsideCall(
  inputs: readonly NamedForm[],
  args: CallArguments,
  call: OutsideCall,
): CallArguments | undefined {
  const own = fieldsOfCall(inputs, call);
  if (own) return { ...args, ...own };
  for (const { name, form } of inputs) {
    const changed = valueWithCall(form, args[name], call);
    if (changed !== undefined) return { ...args, [name]: changed };
  }
  return undefined;
}
