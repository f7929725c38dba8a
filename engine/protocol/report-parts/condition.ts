// An invariant as an expression over the results of calls, so that a test in another language can evaluate it.
import * as z from "zod";
import { count } from "./scalars.js";
import { call } from "./step.js";

const OPERATORS = ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||", "!", "if"] as const;

const readTerm = z.object({
  kind: z.literal("read"),
  read: count.meta({ description: "Its place in the condition's `reads`." }),
  path: z.array(z.union([z.string(), count])).meta({ description: "Fields and indexes that lead into the result." }),
  as: z.enum(["integer", "boolean", "text", "length", "present", "unchanged"]).meta({
    description: "What is taken from there. `unchanged` is whether it is what it was in the finding.",
  }),
});

export type Operator = (typeof OPERATORS)[number];
export type ReadTerm = z.infer<typeof readTerm>;
export type Term =
  | { kind: "integer"; value: string }
  | { kind: "boolean"; value: boolean }
  | { kind: "text"; value: string }
  | ReadTerm
  | { kind: "operation"; operator: Operator; operands: Term[] };

const operationTerm = z
  .object({
    kind: z.literal("operation"),
    operator: z.enum(OPERATORS),
    get operands(): z.ZodArray<z.ZodType<Term>> {
      return z.array(term);
    },
  })
  .meta({ id: "operation_term" });

const term: z.ZodType<Term> = z
  .discriminatedUnion("kind", [
    z.object({ kind: z.literal("integer"), value: z.string().regex(/^-?\d+$/) }),
    z.object({ kind: z.literal("boolean"), value: z.boolean() }),
    z.object({ kind: z.literal("text"), value: z.string() }),
    readTerm,
    operationTerm,
  ])
  .meta({ id: "term", description: "`&&`, `||` and `if` evaluate only what they need. Division rounds toward zero." });

export const condition = z
  .object({
    reads: z
      .array(z.object({ call, before: z.boolean() }))
      .meta({ description: "The calls of all its branches, which may be more than the finding's `reads`." }),
    holds: term.meta({ description: "Whether the invariant holds. It is false on the results in `reads`." }),
    provided: z.array(term).meta({ description: "Unless each of these is true, `holds` says nothing." }),
    uses_step_results: z.boolean().meta({
      description: "Whether its constants come from a ghost or a step's outcome. The steps must then end as they did.",
    }),
  })
  .meta({ id: "condition" });

export type Condition = z.infer<typeof condition>;
