// What a parent makes of all that a worker sends. A suite's code runs there, and it may die in the middle of a line.
import * as z from "zod";
import type { ForkQuestion } from "./fork.js";
import type { Distress, FromWorker } from "./messages.js";

const location = z.object({ file: z.string(), line: z.number() }).optional();
const notice = z.union([
  z.object({ fault: z.object({ message: z.string(), location }) }),
  z.object({ learning: z.object({ stage: z.string(), open: z.number(), total: z.number() }) }),
]);

const distress = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("stuck"), activity: z.int(), milliseconds: z.number() }),
  z.object({ kind: z.literal("exited"), activity: z.int() }),
]);

const forkQuestion = z.object({
  source: z.object({
    cache: z.string(),
    rpc: z.string().optional(),
    headers: z.record(z.string(), z.string()),
    timeoutMilliseconds: z.number(),
    retries: z.number(),
    chain: z.literal("evm").optional(),
    refresh: z.boolean(),
  }),
  keys: z
    .array(z.base64().or(z.string().regex(/^0x[\da-f]{40}( [\da-f]{64})?$/)))
    .min(1)
    .optional(),
});

function lineOf<T>(schema: z.ZodType<T>, line: string): T | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** Each gives nothing for what is no such message. */
export const readFromWorker = (message: unknown): FromWorker | undefined =>
  (typeof message === "object" && message !== null && "output" in message
    ? message
    : notice.safeParse(message).data) as FromWorker | undefined;

export const readDistress = (line: string): Distress | undefined => lineOf(distress, line);

export const readForkQuestion = (line: string): ForkQuestion | undefined =>
  lineOf(forkQuestion, line) as ForkQuestion | undefined;
