import { inspect } from "node:util";
import { Arbitrary } from "fast-check";
import { closest, distance } from "fastest-levenshtein";
import type { z } from "zod";
import { SuiteError } from "./errors.js";
import { isRecord } from "./values/plain-data.js";
import { isLikeUrl } from "./checks/request-secrets.js";

/** A damaged file can have a key of any length. */
const LONGEST_QUOTE = 1000;

const quoted = (text: string): string => (text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);

/** Options whose values may hold a key, however malformed they are. */
const SECRET_OPTION = /^(url|rpc|algod|facilitator|allow|allowOrigins|headers?|key|command|env|model|charge)$/;
/** Only what is shallower is printed. */
const DEEPEST_SHOWN = 2;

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

function mayHoldSecret(value: unknown, depth = 0): boolean {
  if (typeof value === "string") return isLikeUrl(value);
  if (value instanceof URL || value instanceof Headers) return true;
  if (depth >= DEEPEST_SHOWN || !(isRecord(value) || Array.isArray(value))) return false;
  return Object.entries(value).some(([name, item]) => SECRET_OPTION.test(name) || mayHoldSecret(item, depth + 1));
}

/** A wrong value, or only its kind if it may hold a key. */
function describeInput(input: unknown, isSecret: boolean): string {
  const isScalar = input === null || !["string", "object"].includes(typeof input);
  if (isScalar || input === "" || !(isSecret || mayHoldSecret(input))) return brief(input);
  const kind = typeof input === "string" ? "text" : Array.isArray(input) ? "a list" : "an object";
  return `${kind}, which is not shown as it may hold a key`;
}

/** Checks what a user passed to `what`. A type error does not stop a suite, so every option is checked here. */
export function validate<T extends z.ZodType>(schema: T, input: unknown, what: string): z.output<T> {
  const result = schema.safeParse(input, { reportInput: true });
  const issues = result.error?.issues ?? [];
  // A misspelt option is also why the right one is missing.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (!issue) return result.data as z.output<T>;
  // A header's whole line may have been written as its name.
  const isHeaderName = issue.code === "invalid_key" && issue.path.at(-2) === "headers";
  const path = isHeaderName ? issue.path.slice(0, -1) : issue.path;
  const place = path.length > 0 ? `${what}: ${path.join(".")}` : what;
  if (isHeaderName) throw new SuiteError(`${place}: expected names such as "Authorization", with no colon or space`);
  const options = "shape" in schema ? Object.keys(schema.shape as object) : [];
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const advice = path.length === 0 && "shape" in schema ? suggest(key, options) : "";
    throw new SuiteError(`${quoted(place)} has no option "${quoted(key)}". ${advice}`.trim());
  }
  // What is given in place of all the options is likeliest the value of one of them.
  const isSecret = (path.length > 0 ? path : options).some((name) => SECRET_OPTION.test(String(name)));
  const expected = issue.message.replace(/^Invalid input: |, received \w+$/g, "");
  throw new SuiteError(`${quoted(place)}: ${expected} (got ${quoted(describeInput(issue.input, isSecret))})`);
}
