import { inspect } from "node:util";
import { Arbitrary } from "fast-check";
import { closest, distance } from "fastest-levenshtein";
import type { z } from "zod";
import { SuiteError } from "./errors.js";

export function brief(value: unknown): string {
  if (value instanceof Arbitrary) return "an arbitrary";
  return inspect(value, { depth: 1, breakLength: Infinity, maxArrayLength: 6, maxStringLength: 70 });
}

/** The sentence that follows a wrong name. */
export function suggest(wrong: string, known: readonly string[]): string {
  if (known.length === 0) return "There are none.";
  const letters = (name: string): string => name.split("").sort().join("");
  // Swapping two letters counts as two edits, and is likelier than any other two.
  const nearest =
    known.find((name) => distance(wrong, name) <= 2 && letters(name) === letters(wrong)) ?? closest(wrong, known);
  if (distance(wrong, nearest) <= Math.max(2, wrong.length / 3)) return `Did you mean "${nearest}"?`;
  return `The choices are: ${known.join(", ")}.`;
}

/** Checks what a user passed to `what`. Suites are not type-checked, so every option is checked here. */
export function validate<T extends z.ZodType>(schema: T, input: unknown, what: string): z.output<T> {
  const result = schema.safeParse(input, { reportInput: true });
  const issues = result.error?.issues ?? [];
  // A misspelt option is also why the right one is missing.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (!issue) return result.data as z.output<T>;
  const place = issue.path.length > 0 ? `${what}: ${issue.path.join(".")}` : what;
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const advice =
      issue.path.length === 0 && "shape" in schema ? suggest(key, Object.keys(schema.shape as object)) : "";
    throw new SuiteError(`${place} has no option "${key}". ${advice}`.trim());
  }
  throw new SuiteError(
    `${place}: ${issue.message.replace(/^Invalid input: |, received \w+$/g, "")} (got ${brief(issue.input)})`,
  );
}
