// A contract that gives fixed answers, in place of a dependency whose Wasm is not at hand.
import * as z from "zod";
import { ANSWER_NOW as NOW } from "../../../contract/set-up-plan.js";
import { isRecord, mapFields } from "../../../core/values/plain-data.js";
import { validate } from "../../../core/validate.js";
import { CONSTRUCTOR, ContractSpec } from "../spec/contract-spec.js";
import type { Val } from "../spec/encode.js";
import { toVal } from "../spec/untyped.js";
import { type Answering, blankModule, standInModule } from "./module.js";

/**
 * A bigint is an i128, a number a u32, a record a struct and a list a Vec. Another type is named, as in `{ u64: 5n }`
 * or `{ symbol: "USD" }`. "now", alone or as a struct's own field, is the ledger's time when it is asked.
 */
export type Answers = Readonly<Record<string, { readonly arity: number; readonly returns?: unknown }>>;

export const MOST_ARGUMENTS = 32;

/** The host reserves those that start with two underscores. */
export const functionName = z.string().regex(/^(?!__)\w{1,32}$/, "expected a function's name");

const answersSchema = z.record(
  functionName,
  z.strictObject({ arity: z.int().min(0).max(MOST_ARGUMENTS), returns: z.unknown().optional() }),
);

export interface StandInCode {
  readonly code: Buffer;
  readonly spec: ContractSpec;
  /** Whether a function answers with nothing or a flag, where the real one would check or record something. */
  readonly isIdle: boolean;
  readonly args: { readonly answers: readonly Val[] };
}

export function standInCode(given: Answers): StandInCode {
  const answers: Val[] = [];
  const place = (value: unknown): number => answers.push(toVal(value, "a stand-in's answer")) - 1;
  const functions = Object.entries(validate(answersSchema, given, "world.standIn")).map(
    ([name, { arity, returns }]): Answering => {
      const clocks = Object.entries(isRecord(returns) ? returns : {}).filter(([, field]) => field === NOW);
      // The Wasm puts the time in place of each zero.
      const fixed = isRecord(returns) ? mapFields(returns, (field) => (field === NOW ? { u64: 0n } : field)) : returns;
      return {
        name,
        arity,
        answer: returns === NOW ? NOW : place(fixed),
        clocks: clocks.map(([symbol]) => place({ symbol })),
      };
    },
  );
  const inputs = [{ name: "answers", type: { vec: { element_type: "val" } } }] as const;
  const spec = new ContractSpec([{ function_v0: { name: CONSTRUCTOR, doc: "", inputs, outputs: [] } }]);
  const isIdle = Object.values(given).some(({ returns }) => returns === undefined || typeof returns === "boolean");
  return { code: standInModule(functions), spec, isIdle, args: { answers } };
}

/** How many arguments each function takes, `__constructor` among them. */
export type Arities = Readonly<Record<string, number>>;

const aritiesSchema = z.record(
  z.string().regex(/^\w{1,32}$/, "expected a function's name"),
  z.int().min(0).max(MOST_ARGUMENTS),
);

export const blankCode = (arities: Arities): Omit<StandInCode, "args"> => ({
  code: blankModule(validate(aritiesSchema, arities, "world.uploadBlank")),
  spec: new ContractSpec([]),
  isIdle: true,
});
