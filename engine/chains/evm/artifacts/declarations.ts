// An ABI as TypeScript: for the type check of a run, and for an editor.
import type { Abi, AbiItem, AbiParameter } from "./artifact.js";

/** How the types that differ by use are written. A call takes more than it gives back. */
interface Spelling {
  readonly address: string;
  readonly integer: string;
  readonly bytes: string;
  readonly list: string;
}

const ARGUMENTS: Spelling = {
  address: "squall.Address",
  integer: "bigint | number",
  bytes: "Uint8Array | `0x${string}`",
  list: "ReadonlyArray",
};
const RESULTS: Spelling = { address: "string", integer: "bigint", bytes: "Buffer", list: "Array" };
const CHECKED_RESULTS: Spelling = { ...RESULTS, address: '$Text<"address">' };

function typeOf({ type, components = [] }: AbiParameter, spelling: Spelling): string {
  const bracket = type.indexOf("[");
  const base = bracket < 0 ? type : type.slice(0, bracket);
  const dimensions = type.split("[").length - 1;
  const item = base === "tuple" ? recordOf(components, spelling) : scalarOf(base, spelling);
  return `${`${spelling.list}<`.repeat(dimensions)}${item}${">".repeat(dimensions)}`;
}

function scalarOf(type: string, spelling: Spelling): string {
  if (type === "address") return spelling.address;
  if (type === "bool") return "boolean";
  if (type === "string") return "string";
  if (/^u?int\d*$/.test(type)) return spelling.integer;
  return /^(bytes\d*|function)$/.test(type) ? spelling.bytes : "unknown";
}

/** One that has no name, or repeats another's, goes by its position. */
function namesOf(parameters: readonly AbiParameter[]): string[] {
  return parameters.map(({ name }, at) =>
    name && parameters.findIndex((it) => it.name === name) === at ? name : `arg${at}`,
  );
}

function recordOf(parameters: readonly AbiParameter[], spelling: Spelling): string {
  const names = namesOf(parameters);
  return `{ ${parameters.map((it, at) => `${JSON.stringify(names[at])}: ${typeOf(it, spelling)}`).join("; ")} }`;
}

function resultOf({ outputs = [] }: AbiItem, spelling: Spelling): string {
  const [first] = outputs;
  if (first === undefined) return "undefined";
  if (outputs.length === 1) return typeOf(first, spelling);
  if (outputs.every(({ name }) => name)) return recordOf(outputs, spelling);
  return `[${outputs.map((it) => typeOf(it, spelling)).join(", ")}]`;
}

function canonicalTypes(parameters: readonly AbiParameter[]): string {
  return `(${parameters.map(({ type, components = [] }) => type.replace(/^tuple/, () => canonicalTypes(components))).join(",")})`;
}

/** By each name that a client has for them. An overload is also there under its signature. */
function methodsOf(abi: Abi): Map<string, AbiItem[]> {
  const methods = new Map<string, AbiItem[]>();
  const functions = abi.filter(({ type }) => type === "function");
  for (const item of functions) {
    const { name = "", inputs = [] } = item;
    const overloads = functions.filter((other) => other.name === name);
    methods.set(name, overloads);
    if (overloads.length > 1) methods.set(name + canonicalTypes(inputs), [item]);
  }
  return methods;
}

/** A module for the type check of a run: what each function returns, as `$Methods`, and each event's `$EventFields`. */
export function declarationsOf(abi: Abi): string {
  const methods = [...methodsOf(abi)].map(([name, overloads]) => {
    const results = new Set(overloads.map((it) => resultOf(it, CHECKED_RESULTS)));
    return `${JSON.stringify(name)}(args?: any, options?: any): ${[...results].join(" | ")};`;
  });
  const events = abi.flatMap(({ type, inputs = [] }) =>
    type === "event" && inputs.length > 0 ? recordOf(inputs.map(asLogged), CHECKED_RESULTS) : [],
  );
  return [
    `export interface $Methods { ${methods.join(" ")} }`,
    `export type $EventFields = ${events.join(" | ") || "undefined"};`,
  ].join("\n");
}

/** A log has only the hash of an indexed value that does not fit a word. */
function asLogged(parameter: AbiParameter): AbiParameter {
  const isHashed = parameter.indexed === true && /^(string|tuple)|\]$/.test(parameter.type);
  return isHashed ? { name: parameter.name, type: "bytes32" } : parameter;
}

export interface ClientTypes {
  /** Both are type literals, in which `squall` stands for `squall-fuzz/evm`. */
  readonly methods: string;
  readonly constructorArgs: string;
}

/** With these an editor checks and completes a contract's calls. */
export function clientTypesOf(abi: Abi): ClientTypes {
  const signature = (name: string, it: AbiItem): string => {
    const { inputs = [] } = it;
    const args = inputs.length > 0 ? `args: ${recordOf(inputs, ARGUMENTS)}` : "args?: Record<string, never>";
    const result = resultOf(it, RESULTS).replace(/^undefined$/, "void");
    return `  ${JSON.stringify(name)}(${args}, options?: squall.CallOptions): ${result};\n`;
  };
  const methods = [...methodsOf(abi)].flatMap(([name, overloads]) => overloads.map((it) => signature(name, it)));
  const inputs = abi.find((item) => item.type === "constructor")?.inputs ?? [];
  return { methods: `{\n${methods.join("")}}`, constructorArgs: recordOf(inputs, ARGUMENTS) };
}
