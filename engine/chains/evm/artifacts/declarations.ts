// An ABI as TypeScript: for the type check of a run, and for an editor.
import type { AbiField, AbiType } from "../abi/abi-type.js";
import type { AbiFunction, ContractAbi } from "../abi/contract-abi.js";

/** How the types that differ by use are written. A call takes more than it gives back. */
interface TypeSpelling {
  readonly address: string;
  readonly integer: string;
  readonly bytes: string;
  readonly list: string;
}

const ARGUMENTS: TypeSpelling = {
  address: "squall.Address",
  integer: "bigint | number",
  bytes: "Uint8Array | string",
  list: "ReadonlyArray",
};
const RESULTS: TypeSpelling = { address: "string", integer: "bigint", bytes: "Buffer", list: "Array" };
const CHECKED_RESULTS: TypeSpelling = { ...RESULTS, address: '$Text<"address">' };

function typeText(type: AbiType, spelling: TypeSpelling): string {
  switch (type.kind) {
    case "address":
    case "integer":
      return spelling[type.kind];
    case "bytes":
    case "fixed bytes":
      return spelling.bytes;
    case "bool":
      return "boolean";
    case "string":
      return "string";
    case "array":
      return `${spelling.list}<${typeText(type.item, spelling)}>`;
    case "struct":
      return recordText(type.fields, spelling);
    case "unsupported":
      return "unknown";
  }
}

function recordText(fields: readonly AbiField[], spelling: TypeSpelling): string {
  return `{ ${fields.map(({ name, type }) => `${JSON.stringify(name)}: ${typeText(type, spelling)}`).join("; ")} }`;
}

function resultText({ outputs: { fields }, namesOutputs }: AbiFunction, spelling: TypeSpelling): string {
  const types = fields.map(({ type }) => typeText(type, spelling));
  if (types.length <= 1) return types[0] ?? "undefined";
  return namesOutputs ? recordText(fields, spelling) : `[${types.join(", ")}]`;
}

/** By each name that a client has for them. An overload is also there under its signature. */
function functionsByMethod({ functions }: ContractAbi): Map<string, AbiFunction[]> {
  const methods = new Map<string, AbiFunction[]>();
  for (const own of functions) {
    const overloads = functions.filter(({ name }) => name === own.name);
    methods.set(own.name, overloads);
    if (overloads.length > 1) methods.set(own.signature, [own]);
  }
  return methods;
}

/** A module for the type check of a run: what each function returns, as `$Methods`, and each event's `$EventFields`. */
export function resultTypesOf(abi: ContractAbi): string {
  const methods = [...functionsByMethod(abi)].map(([name, overloads]) => {
    const results = new Set(overloads.map((it) => resultText(it, CHECKED_RESULTS)));
    return `${JSON.stringify(name)}(args?: any, options?: any): ${[...results].join(" | ")};`;
  });
  const events = abi.events
    .filter(({ loggedFields }) => loggedFields.length > 0)
    .map(({ loggedFields }) => recordText(loggedFields, CHECKED_RESULTS));
  return [
    `export interface $Methods { ${methods.join(" ")} }`,
    `export type $EventFields = ${events.join(" | ") || "undefined"};`,
  ].join("\n");
}

export interface ClientTypes {
  /** Both are type literals, in which `squall` stands for `squall-fuzz/evm`. */
  readonly methods: string;
  readonly constructorArgs: string;
}

function signatureText(name: string, called: AbiFunction): string {
  const { fields } = called.inputs;
  const args = fields.length > 0 ? `args: ${recordText(fields, ARGUMENTS)}` : "args?: Record<string, never>";
  const result = resultText(called, RESULTS).replace(/^undefined$/, "void");
  return `  ${JSON.stringify(name)}(${args}, options?: squall.CallOptions): ${result};\n`;
}

/** With these an editor checks and completes a contract's calls. */
export function clientTypesOf(abi: ContractAbi): ClientTypes {
  const methods = [...functionsByMethod(abi)].flatMap(([name, overloads]) =>
    overloads.map((it) => signatureText(name, it)),
  );
  return {
    methods: `{\n${methods.join("")}}`,
    constructorArgs: recordText(abi.constructorFunction.inputs.fields, ARGUMENTS),
  };
}
