import { CONSTRUCTOR, type ContractSpec, type Shape } from "../spec/contract-spec.js";
import { type Field, INTEGERS, isInteger, type Type } from "../spec/entries.js";
import { asDocComment, asKey, claimIdentifier, quote } from "./source-text.js";

export interface DeclarationFile {
  readonly source: string;
  /** The source without its header and its import. */
  readonly body: string;
  /** The names of the two types that `world.deploy` takes. */
  readonly methods: string;
  readonly constructorArgs: string;
}

/** A call takes more than it gives back: an actor for an address, any Uint8Array for a Buffer. */
type Direction = "in" | "out";

export const DECLARATIONS_HEADER =
  "// Written by `squall init` from the contract's spec. Run it again when the contract changes.";

const SIMPLE: Partial<Record<Shape["kind"], Record<Direction, string>>> = {
  val: { in: "ValInput", out: "unknown" },
  bool: { in: "boolean", out: "boolean" },
  void: { in: "undefined", out: "undefined" },
  error: { in: "HostError", out: "HostError" },
  bytes: { in: "Uint8Array", out: "Buffer" },
  bytes_n: { in: "Uint8Array", out: "Buffer" },
  string: { in: "string", out: "string" },
  symbol: { in: "string", out: "string" },
  address: { in: "Address", out: "string" },
  muxed_address: { in: "Address", out: "string" },
};
export const IMPORTS = ["Address", "HostError", "ValInput"];
/** The names that declarations use, and that a contract's own types therefore cannot have. */
const RESERVED = [...IMPORTS, "Buffer", "Map", "ReadonlyMap", "Record", "Uint8Array"];

class TypeWriter {
  readonly imports = new Set<string>();
  readonly definitions: string[] = [];
  private readonly names = new Map<string, string>();

  constructor(
    private readonly spec: ContractSpec,
    private readonly taken: Set<string>,
    /** A spelling to use for a type in place of the usual one. */
    private readonly override?: (type: Type) => string | undefined,
  ) {}

  type(type: Type, direction: Direction): string {
    const overridden = this.override?.(type);
    if (overridden !== undefined) return overridden;
    const shape = this.spec.shapeOf(type);
    if (typeof type === "string" || !("udt" in type) || shape.kind === "val") return this.shape(shape, direction);
    const wanted = `${type.udt.name}${direction === "in" && shape.kind !== "error_enum" ? " Input" : ""}`;
    let name = this.names.get(wanted);
    if (name === undefined) {
      this.names.set(wanted, (name = claimIdentifier(wanted, this.taken, true)));
      const body = this.shape(shape, direction);
      const definition =
        shape.kind === "struct" ? `export interface ${name} ${body}` : `export type ${name} = ${body};`;
      const legend = shape.kind === "enum" ? shape.cases.map((it) => `${it.value} is ${it.name}.`).join(" ") : "";
      this.definitions.push([...asDocComment(legend, ""), definition].join("\n"));
    }
    return name;
  }

  record(fields: readonly Field[], direction: Direction): string {
    const optional = (type: Type): string =>
      direction === "in" && this.spec.shapeOf(type).kind === "option" ? "?" : "";
    return `{ ${fields.map(({ name, type }) => `${asKey(name)}${optional(type)}: ${this.type(type, direction)}`).join("; ")} }`;
  }

  private shape(shape: Shape, direction: Direction): string {
    const of = (type: Type): string => this.type(type, direction);
    const readonly = direction === "in" ? "readonly " : "";
    const tuple = (types: readonly Type[]): string => `${readonly}[${types.map(of).join(", ")}]`;
    if (isInteger(shape.kind)) return INTEGERS[shape.kind].bits === 32 ? "number" : "bigint";
    switch (shape.kind) {
      case "option":
        return `${of(shape.item)} | undefined`;
      case "result":
        return of(shape.ok);
      case "vec":
        return `${readonly}${/^\w+$/.test(of(shape.item)) ? of(shape.item) : `(${of(shape.item)})`}[]`;
      case "map": {
        const pair = `${of(shape.key)}, ${of(shape.item)}`;
        return direction === "in" ? `ReadonlyMap<${pair}> | readonly (readonly [${pair}])[]` : `Map<${pair}>`;
      }
      case "tuple":
        return tuple(shape.items);
      case "struct":
        return this.record(shape.fields, direction);
      case "union":
        return (
          [...shape.cases]
            .map(([tag, types]) => `{ tag: ${quote(tag)}${types.length > 0 ? `; values: ${tuple(types)}` : ""} }`)
            .join(" | ") || "never"
        );
      case "enum":
        // A call takes a case's name or its number, and gives back the number.
        return (
          shape.cases.flatMap(({ name, value }) => (direction === "in" ? [quote(name), value] : value)).join(" | ") ||
          "never"
        );
      case "error_enum":
        return shape.cases.map(({ name }) => quote(name)).join(" | ") || "never";
      default: {
        const name = SIMPLE[shape.kind]?.[direction] ?? "never";
        if (IMPORTS.includes(name)) this.imports.add(name);
        return name;
      }
    }
  }
}

/** A module of types, with which an editor checks and completes a contract's calls. */
export function writeDeclarations(contractName: string, spec: ContractSpec): DeclarationFile {
  const taken = new Set(RESERVED);
  const methods = claimIdentifier(contractName, taken, true);
  const constructorArgs = claimIdentifier(`${contractName} Constructor`, taken, true);
  const writer = new TypeWriter(spec, taken);
  const members = spec.callable
    .toSorted((left, right) => (left.name < right.name ? -1 : 1))
    .flatMap(({ name, doc, inputs, outputs: [output = "void"] }) => {
      const result = writer.type(output, "out").replace(/^undefined$/, "void");
      const parameters = inputs.length > 0 ? `args: ${writer.record(inputs, "in")}` : "";
      return [...asDocComment(doc, "  "), `  ${asKey(name)}(${parameters}): ${result};`];
    });
  const inputs = spec.functions.get(CONSTRUCTOR)?.inputs ?? [];
  const constructor =
    inputs.length > 0
      ? `export interface ${constructorArgs} ${writer.record(inputs, "in")}`
      : `export type ${constructorArgs} = Record<string, never>;`;
  const imports =
    writer.imports.size > 0 ? `\nimport type { ${[...writer.imports].sort().join(", ")} } from "squall-fuzz";` : "";
  const parts = [[`export interface ${methods} {`, ...members, "}"].join("\n"), constructor, ...writer.definitions];
  const body = `${parts.join("\n\n")}\n`;
  return { source: `${DECLARATIONS_HEADER}${imports}\n\n${body}`, body, methods, constructorArgs };
}

/** A module for the type check of a run: what each function returns, as `$Methods`, and each event's `$EventFields`. */
export function writeResultTypes(spec: ContractSpec): string {
  const repeated = spec.typeNames.filter((name, at, all) => all.indexOf(name) !== at);
  const writer = new TypeWriter(spec, new Set(RESERVED), (type) => {
    if (type === "address" || type === "muxed_address") return '$Text<"address">';
    // Two libraries in one contract may each define the name, and the spec does not say which is meant.
    return typeof type === "object" && "udt" in type && repeated.includes(type.udt.name) ? "unknown" : undefined;
  });
  const methods = spec.callable.map(
    ({ name, outputs: [output = "void"] }) => `${asKey(name)}(args?: any): ${writer.type(output, "out")};`,
  );
  const events = spec.events.map(({ params }) => writer.record(params, "out")).filter((it) => /\w/.test(it));
  return [
    'import type { HostError } from "squall-fuzz";',
    `export interface $Methods { ${methods.join(" ")} }`,
    `export type $EventFields = ${events.join(" | ") || "undefined"};`,
    ...writer.definitions,
  ].join("\n");
}
