// From what a suite wrote for a mock to the spec that its client and its reports have.
import * as z from "zod";
import { messageOf, SuiteError } from "../../../../core/errors.js";
import { rejectAsync } from "../../../../core/synchronous.js";
import { suggest, validate } from "../../../../core/validate.js";
import { ContractSpec } from "../../spec/contract-spec.js";
import type { FunctionEntry, NumberedCase, SpecEntry, Type } from "../../spec/entries.js";
import { parseTypeName } from "../../spec/type-names.js";
import { functionName, MOST_ARGUMENTS } from "../../stand-in/stand-in.js";
import type { MockBody, MockFunction, MockFunctions } from "./types.js";

export interface DeclaredFunction {
  readonly entry: FunctionEntry;
  readonly body: MockBody;
}

const body = z.custom<MockBody>((it) => typeof it === "function", "expected a function");
// JavaScript would move a name that is a number to the front.
const argumentName = z.string().regex(/^(?!\d+$)\w{1,30}$/, "expected an argument's name");
const argumentTypes = z
  .record(argumentName, z.string('expected the name of a type, such as "i128"'))
  .refine((it) => Object.keys(it).length <= MOST_ARGUMENTS, `expected at most ${MOST_ARGUMENTS} arguments`);
const functionsSchema = z.record(
  functionName,
  z.preprocess(
    (it) => (typeof it === "function" ? { run: it } : it),
    z.strictObject(
      { args: argumentTypes.optional(), returns: z.string().optional(), run: body },
      "expected a function, or { args, returns, run }",
    ),
  ),
);

function entryOf(
  name: string,
  { args, returns, run }: MockFunction,
  place: string,
  like?: ContractSpec,
): FunctionEntry {
  const model = like?.functions.get(name);
  const typeOf = (text: string): Type => {
    try {
      return parseTypeName(text, like ?? new ContractSpec([]));
    } catch (error) {
      throw new SuiteError(`${place}: ${messageOf(error)}`);
    }
  };
  // The host calls a function only with the number of arguments that it has. Any other call would merely be refused.
  if (!args && !model && run.length > 0) {
    const lack = like ? `\`like\` has no such function. ${suggest(name, [...like.functions.keys()])} ` : "";
    const advice = 'Write it as { args: { to: "Address" }, run }, with `args: {}` if it takes none.';
    throw new SuiteError(`${place} does not say what arguments it takes. ${lack}${advice}`);
  }
  const inputs = args && Object.entries(args).map(([input, type]) => ({ name: input, type: typeOf(type) }));
  const outputs = returns === undefined ? (model?.outputs ?? ["val"]) : [typeOf(returns)];
  return { name, doc: "", inputs: inputs ?? model?.inputs ?? [], outputs };
}

export function declareFunctions(mock: string, given: MockFunctions, like?: ContractSpec): DeclaredFunction[] {
  return Object.entries(validate(functionsSchema, given, "world.mock")).map(([name, declared]) => {
    const place = `mock ${mock}.${name}`;
    rejectAsync(declared.run, place);
    return { entry: entryOf(name, declared, place, like), body: declared.run };
  });
}

export function errorsOfMock(errors: Readonly<Record<string, number>>, like?: ContractSpec): NumberedCase[] {
  const own = Object.entries(errors).map(([name, value]) => ({ name, value }));
  const inherited = [...(like?.types.values() ?? [])].flatMap((it) => (it.kind === "error_enum" ? it.cases : []));
  return [...own, ...inherited];
}

const CONSTRUCTOR_ENTRY: FunctionEntry = {
  name: "__constructor",
  doc: "",
  inputs: [
    { name: "mark", type: "bytes" },
    { name: "storage", type: { map: { key_type: "val", value_type: "val" } } },
  ],
  outputs: [],
};

export function specOfMock(
  functions: readonly FunctionEntry[],
  errors: readonly NumberedCase[],
  like?: ContractSpec,
): ContractSpec {
  const entries: SpecEntry[] = [
    ...[CONSTRUCTOR_ENTRY, ...functions].map((entry) => ({ function_v0: entry })),
    ...(like?.events ?? []).map((event) => ({ event_v0: event })),
    ...(errors.length > 0 ? [{ udt_error_enum_v0: { name: "MockError", cases: errors } }] : []),
  ];
  const spec = new ContractSpec(entries);
  for (const [name, shape] of like?.types ?? []) spec.types.set(name, shape);
  return spec;
}
