import type { EventEntry, Field, FunctionEntry, NumberedCase, SimpleType, SpecEntry, Type } from "./entries.js";

/** A type with its name looked up, in the form that the code which walks values switches on. */
export type Shape =
  | { readonly kind: SimpleType }
  | { readonly kind: "option" | "vec"; readonly item: Type }
  | { readonly kind: "result"; readonly ok: Type; readonly error: Type }
  | { readonly kind: "map"; readonly key: Type; readonly item: Type }
  | { readonly kind: "tuple"; readonly items: readonly Type[] }
  | { readonly kind: "bytes_n"; readonly length: number }
  | { readonly kind: "struct"; readonly fields: readonly Field[] }
  | { readonly kind: "union"; readonly cases: ReadonlyMap<string, readonly Type[]> }
  | { readonly kind: "enum" | "error_enum"; readonly cases: readonly NumberedCase[] };

export const CONSTRUCTOR = "__constructor";

export class ContractSpec {
  readonly functions = new Map<string, FunctionEntry>();
  readonly types = new Map<string, Shape>();
  readonly events: EventEntry[] = [];
  /** The names of the events that were read, and that it does not declare. */
  readonly undeclaredEvents = new Set<string>();
  /** Kept apart from `types`, since two libraries in one contract may each call theirs `Error`. */
  private readonly errorEnums: { readonly name: string; readonly cases: readonly NumberedCase[] }[] = [];
  private readonly shapes = new WeakMap<object, Shape>();

  /** @param views The functions that can change nothing but a TTL. */
  constructor(
    entries: readonly SpecEntry[],
    readonly views: readonly string[] = [],
    readonly code?: Buffer,
  ) {
    for (const entry of entries) {
      if ("function_v0" in entry) this.functions.set(entry.function_v0.name, entry.function_v0);
      else if ("event_v0" in entry) this.events.push(entry.event_v0);
      else if ("udt_struct_v0" in entry) {
        const { name, fields } = entry.udt_struct_v0;
        const isTuple = fields.length > 0 && fields.every((field) => /^\d+$/.test(field.name));
        this.types.set(
          name,
          isTuple ? { kind: "tuple", items: fields.map((it) => it.type) } : { kind: "struct", fields },
        );
      } else if ("udt_union_v0" in entry) {
        const cases = entry.udt_union_v0.cases.map((it): [string, Type[]] =>
          "void_v0" in it ? [it.void_v0.name, []] : [it.tuple_v0.name, it.tuple_v0.type],
        );
        this.types.set(entry.udt_union_v0.name, { kind: "union", cases: new Map(cases) });
      } else if ("udt_enum_v0" in entry) {
        this.types.set(entry.udt_enum_v0.name, { kind: "enum", cases: entry.udt_enum_v0.cases });
      } else {
        this.errorEnums.push(entry.udt_error_enum_v0);
        this.types.set(entry.udt_error_enum_v0.name, { kind: "error_enum", cases: entry.udt_error_enum_v0.cases });
      }
    }
  }

  /** A name is here as often as it is defined. */
  get typeNames(): string[] {
    const plain = [...this.types].flatMap(([name, { kind }]) => (kind === "error_enum" ? [] : name));
    return [...plain, ...this.errorEnums.map(({ name }) => name)];
  }

  get errorNames(): string[] {
    return this.errorEnums.flatMap(({ cases }) => cases.map(({ name }) => name));
  }

  /** The functions that a transaction may call. The host reserves those that start with two underscores. */
  get callable(): FunctionEntry[] {
    return [...this.functions.values()].filter(({ name }) => !name.startsWith("__"));
  }

  shapeOf(type: Type): Shape {
    if (typeof type === "string") return { kind: type };
    // A name that the spec uses and does not define could be anything.
    if ("udt" in type) return this.types.get(type.udt.name) ?? { kind: "val" };
    let shape = this.shapes.get(type);
    if (shape) return shape;
    if ("option" in type) shape = { kind: "option", item: type.option.value_type };
    else if ("vec" in type) shape = { kind: "vec", item: type.vec.element_type };
    else if ("result" in type) shape = { kind: "result", ok: type.result.ok_type, error: type.result.error_type };
    else if ("map" in type) shape = { kind: "map", key: type.map.key_type, item: type.map.value_type };
    else if ("tuple" in type) shape = { kind: "tuple", items: type.tuple.value_types };
    else shape = { kind: "bytes_n", length: type.bytes_n.n };
    this.shapes.set(type, shape);
    return shape;
  }

  /** The type that the function says it fails with settles a code that several enums use. */
  errorName(code: number, functionName: string): string | undefined {
    const output = this.shapeOf(this.functions.get(functionName)?.outputs[0] ?? "void");
    const error = output.kind === "result" ? output.error : undefined;
    // A spec spells a type that is called `Error` as the built-in one.
    const declared = typeof error === "object" && "udt" in error ? error.udt.name : error && "Error";
    for (const enums of [this.errorEnums.filter(({ name }) => name === declared), this.errorEnums]) {
      const names = enums.flatMap(({ cases }) => cases.filter(({ value }) => value === code).map(({ name }) => name));
      if (names.length > 0) return [...new Set(names)].join("|");
    }
    return undefined;
  }
}
