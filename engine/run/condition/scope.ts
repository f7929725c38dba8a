// The variables of the code that is being interpreted.
import type * as t from "@babel/types";
import { and } from "../../core/values/terms.js";
import type { Term } from "../../protocol/report.js";
import { either, NotUnderstood } from "./values.js";

interface LocalVariable {
  value: unknown;
  /** Those under which it was declared. */
  readonly guards: readonly Term[];
}

export class LocalScope {
  private readonly variables = new Map<string, LocalVariable>();

  /** @param outer The scope around it, or the variables that a real function has captured, the innermost first. */
  constructor(private readonly outer: LocalScope | readonly object[]) {}

  declare(name: string, value: unknown, guards: readonly Term[]): void {
    this.variables.set(name, { value, guards });
  }

  valueOf(name: string): unknown {
    const { outer, variables } = this;
    if (variables.has(name)) return variables.get(name)?.value;
    if (outer instanceof LocalScope) return outer.valueOf(name);
    const holder = name === "arguments" ? undefined : outer.find((scope) => name in scope);
    if (!holder) throw new NotUnderstood(name);
    return Reflect.get(holder, name);
  }

  /** Where the guards are false, the variable keeps its value. The suite's own variables are never changed. */
  assign(name: string, value: unknown, guards: readonly Term[]): void {
    const variable = this.variables.get(name);
    if (variable) {
      const since = guards.filter((guard) => !variable.guards.includes(guard));
      variable.value = either(and(...since), value, variable.value);
    } else if (this.outer instanceof LocalScope) this.outer.assign(name, value, guards);
    else throw new NotUnderstood(`an assignment to ${name}`);
  }

  /** For the next turn of a `for` loop, which has variables of its own. */
  copy(guards: readonly Term[]): LocalScope {
    const copy = new LocalScope(this.outer);
    for (const [name, { value }] of this.variables) copy.declare(name, value, guards);
    return copy;
  }
}

export class Closure {
  constructor(
    readonly node: t.Function,
    readonly scope: LocalScope,
  ) {
    // Or `before` would copy it, with its syntax tree.
    Object.freeze(this);
  }
}
