// The names by which the pack knows a contract's functions. They are in saved repros.
import type { ContractInterface, Form, FunctionFacts, FunctionForm, SourceFacts } from "../../../contract/index.js";

export interface NamedFunctions {
  readonly shape: ContractInterface;
  readonly methods: ReadonlyMap<string, string>;
  readonly source: ReadonlyMap<string, FunctionFacts>;
}

/** Without what tells overloads apart. */
export const bareName = (name: string): string => name.replace(/[(/].*/, "");

const structIn = (form: Form): string[] =>
  form.kind === "list" ? structIn(form.item) : form.kind === "record" ? [form.name] : [];

/** An overload's signature can fill a line, so it is `fill/3` or `fill/Order` if either tells it apart. */
function shortNamesOf({ name, inputs }: FunctionForm): string[] {
  const [struct = ""] = inputs.flatMap(({ form }) => structIn(form));
  return name === bareName(name) ? [] : [inputs.length, struct].map((mark) => `${bareName(name)}/${mark}`);
}

export function nameFunctions(shape: ContractInterface, facts?: SourceFacts): NamedFunctions {
  const all = shape.functions.flatMap(shortNamesOf);
  const named = shape.functions.map((entry) => ({
    entry,
    name: shortNamesOf(entry).find((it) => !it.endsWith("/") && all.indexOf(it) === all.lastIndexOf(it)) ?? entry.name,
  }));
  const source = named.flatMap(({ entry, name }) => {
    const own = facts?.functions.get(entry.name);
    return own ? [[name, own] as const] : [];
  });
  return {
    shape: { ...shape, functions: named.map(({ entry, name }) => ({ ...entry, name })) },
    methods: new Map(named.map(({ entry, name }) => [name, entry.name])),
    source: new Map(source),
  };
}
