// A run as the editor keeps it from one window to the next.
import * as z from "zod";
import { reportSchema } from "./report.js";

const byPath = z.record(z.string(), z.string());

const storedRun = z.object({
  title: z.string(),
  /** The folder at which the report's paths start. */
  root: z.string(),
  /** The files that its places are in, as they were for the run. */
  texts: byPath,
  /** Of its code. */
  digests: byPath.readonly(),
  isReplay: z.boolean(),
  endedAt: z.number().min(0).max(8.64e15),
  report: reportSchema,
});

export type StoredRun = z.infer<typeof storedRun>;

/** Undefined for one that is damaged. It was only a copy, and the next run takes its place. */
export function readStoredRun(text: string): StoredRun | undefined {
  try {
    return storedRun.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
