// What a guided search reached.
import * as z from "zod";
import { count, location } from "./scalars.js";

const blocks = { reached: count, blocks: count };

const guards = z.object({ reached: count, branches: count }).meta({
  description: "Its branches into a refusal, and how many were seen taken. Absent if they could not be found.",
});

export const coverage = z
  .object({
    file: z.string(),
    hash: z.string(),
    unguided: z.string().optional().meta({ description: "Why it could not be instrumented. It then has no figures." }),
    ...blocks,
    reached_with_earlier: count.optional().meta({
      description:
        "In a suite that begins from a test: the blocks that it or an earlier suite of the same contracts reached.",
    }),
    functions: z.array(z.object({ name: z.string(), ...blocks, guards: guards.optional() })).meta({
      description: "For each exported function, the blocks that it can lead to and those that it was seen to.",
    }),
    unhandled: z.array(z.string()).optional().meta({
      description:
        "The functions that can change the state, and that no handler was seen to call, even through another contract.",
    }),
    idle_guards: z
      .array(
        z.object({
          id: count,
          offset: count,
          functions: z.array(z.string()),
          error: z.string().optional(),
          location: location.optional(),
        }),
      )
      .optional()
      .meta({
        description:
          "The guards of called functions that were never seen to refuse, each with its error's name and its line. A check for overflow has neither.",
      }),
    sources: z.array(z.object({ file: z.string(), lines: z.array(z.tuple([count, count])) })).meta({
      description: "Empty without debug information. Each line that has code, from 1, with 1 if it was hit or else 0.",
    }),
    debug_fault: z.string().optional().meta({ description: "Why its debug information could not be read." }),
  })
  .meta({ id: "coverage" });

export const guidance = z.object({
  sequences: count.meta({ description: "How many the corpus held at the end." }),
  steps_replayed: count.meta({ description: "Those of `steps_run` that came from the corpus." }),
  steps_known: count.optional().meta({
    description:
      "Steps that an earlier case had judged, and that only led a case to its state. They are not in `steps_run`.",
  }),
  calls_traced: count,
  last_growth: z.object({ case: count, of: count }).optional().meta({
    description:
      "The last case that reached a new block, and how many there were. In a merge, of the shard where that came latest.",
  }),
  growth: z
    .array(z.tuple([count, count]))
    .optional()
    .meta({
      description: "Some cases, each with how many blocks had been reached by its end. A merge has none.",
    }),
  corpus: z
    .object({ file: z.string(), hash: z.string(), sequences: count })
    .optional()
    .meta({ description: "The stored corpus that the run began from." }),
});

export const callEdge = z.object({ caller: z.string(), callee: z.string(), functions: z.array(z.string()) });

export type CallEdge = z.infer<typeof callEdge>;
export type WasmCoverage = z.infer<typeof coverage>;
