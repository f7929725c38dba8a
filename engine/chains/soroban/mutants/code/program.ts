// A Wasm's functions, with who calls whom.
import type { Body, Listing, Signature } from "../listing.js";
import { successorsOf } from "./control-flow.js";
import { type HostRole, roleOfImport } from "./host-functions.js";
import { type Value, type ValueGraph, valueGraphOf } from "./value-graph.js";

export interface WasmFunction extends ValueGraph {
  readonly index: number;
  readonly signature: Signature;
  readonly body: Body;
  readonly successors: readonly (readonly number[])[];
  readonly calls: readonly Value[];
}

/** One instruction of one function. */
export interface Site {
  readonly within: WasmFunction;
  readonly value: Value;
}

export const offsetOf = ({ within, value }: Site): number => within.body.code[value.at]?.start as number;

export class Program {
  readonly functions: readonly WasmFunction[];
  private readonly callSites = new Map<number, Site[]>();
  private readonly reached = new Map<number, Set<number>>();

  constructor(readonly listing: Listing) {
    const { imports, bodies, signatures } = listing;
    this.functions = bodies.map((body, at) => {
      const index = imports.length + at;
      const signature = signatures[index] as Signature;
      const graph = valueGraphOf(body, signature, signatures);
      const calls = graph.values.filter(({ callee }) => callee !== undefined);
      return { ...graph, index, signature, body, calls, successors: successorsOf(body.code) };
    });
    for (const within of this.functions) {
      for (const value of within.calls) {
        const callee = value.callee as number;
        this.callSites.set(callee, [...this.callersOf(callee), { within, value }]);
      }
    }
  }

  /** Nothing for an import. */
  functionAt(index: number | undefined): WasmFunction | undefined {
    return index === undefined ? undefined : this.functions[index - this.listing.imports.length];
  }

  callersOf(index: number): readonly Site[] {
    return this.callSites.get(index) ?? [];
  }

  isExported(index: number): boolean {
    return this.listing.exports.some((it) => it.function === index);
  }

  /** A function, and all that it can call. */
  reachableFrom(index: number): ReadonlySet<number> {
    let reached = this.reached.get(index);
    if (!reached) {
      this.reached.set(index, (reached = new Set([index])));
      for (const it of reached)
        for (const { callee } of this.functionAt(it)?.calls ?? []) reached.add(callee as number);
    }
    return reached;
  }

  /** Whether a function is, or can call, one of the host's that has any of these roles. */
  reaches(index: number | undefined, ...roles: readonly HostRole[]): boolean {
    if (index === undefined) return false;
    const reached = this.reachableFrom(index);
    return this.listing.imports.some((name, at) => reached.has(at) && roles.includes(roleOfImport(name) as HostRole));
  }

  /** The import that a function is, or that it does nothing but pass its arguments to. */
  importBehind(index: number | undefined): string | undefined {
    const own = this.functionAt(index);
    if (!own) return index === undefined ? undefined : this.listing.imports[index];
    const [call] = own.values;
    const isForwarding =
      own.values.length === 1 &&
      call?.callee !== index &&
      own.results[0] === call &&
      call?.operands.length === own.signature.parameters.length &&
      call.operands.every(({ name, at }, place) => name === "Parameter" && at === place);
    return isForwarding ? this.importBehind(call.callee) : undefined;
  }

  /** For a call of the host. */
  roleOf({ callee }: Value): HostRole | undefined {
    return roleOfImport(this.importBehind(callee) ?? "");
  }
}
