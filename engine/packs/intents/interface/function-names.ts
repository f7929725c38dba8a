// The names by which the pack knows a contract's functions. They are in saved repros.
import type { ContractInterface, FunctionFacts, SourceFacts } from "../../../contract/index.js";

export interface NamedFunctions {
  readonly shape: ContractInterface;
  readonly methods: ReadonlyMap<string, string>;
  readonly source: ReadonlyMap<string, FunctionFacts>;
}

/** Without what tells overloads apart. */
export const bareName = (name: string): string => name.replace(/[(/].*/, "");

/** An overload's signature can fill a line, so it is `fill/3` if its number of arguments tells it apart. */
export function nameFunctions(shape: ContractInterface, facts?: SourceFacts): NamedFunctions {
  const named = shape.functions.map((entry) => {
    const bare = bareName(entry.name);
    const alike = shape.functions.filter(
      (it) => bareName(it.name) === bare && it.inputs.length === entry.inputs.length,
    );
    return { entry, name: bare !== entry.name && alike.length === 1 ? `${bare}/${entry.inputs.length}` : entry.name };
  });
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
