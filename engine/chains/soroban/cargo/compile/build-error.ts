// What Cargo and the compiler said of a build that failed.
import { resolve } from "node:path";
import * as z from "zod";
import { SuiteError } from "../../../../core/errors.js";
import { displayPath } from "../../../../core/location.js";
import { jsonIn } from "../../../../io/optional-reads.js";
import type { ToolResult } from "./run-tool.js";

const compilerError = z.object({
  message: z.object({
    level: z.string().startsWith("error"),
    rendered: z.string(),
    spans: z.array(z.object({ file_name: z.string(), line_start: z.number(), is_primary: z.boolean() })),
  }),
});

const ACTIVITY = /^\s*(?:Compiling|Downloading|Downloaded|Updating|Locking|Adding|Blocking) /;

/** Whether a line of Cargo's only says how far it has come. */
export const isActivity = (line: string): boolean => ACTIVITY.test(line);

/** @param root The workspace's folder, from which the compiler's paths start. */
export function buildError(crate: string, root: string, { stdout, stderr }: ToolResult): SuiteError {
  const errors = stdout.flatMap((line) => compilerError.safeParse(jsonIn(line)).data?.message ?? []);
  const first = errors.flatMap(({ spans }) => spans).find((span) => span.is_primary);
  const said = [...errors.map(({ rendered }) => rendered), ...stderr.filter((line) => !isActivity(line))];
  return new SuiteError(
    [`${crate} does not build:`, ...said].join("\n").trimEnd(),
    first ? { file: displayPath(resolve(root, first.file_name)), line: first.line_start } : null,
  );
}
