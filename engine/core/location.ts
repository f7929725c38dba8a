import { isAbsolute, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { SourceLocation } from "../protocol/report.js";

/** engine/ as source, and dist/ once built. */
const ENGINE_FOLDER = fileURLToPath(new URL("..", import.meta.url));
const STACK_FRAME = /^\s+at (?:async )?(?:([^/\\]*?) \()?(.+):(\d+):\d+\)?$/;

/** The one spelling of a path in reports and messages: relative to the working folder, with forward slashes. */
export function displayPath(path: string): string {
  return relative(process.cwd(), path).split(sep).join("/");
}

interface StackFrame {
  /** Empty for an anonymous function. */
  readonly name: string;
  readonly location: SourceLocation;
}

/** Those in the user's own code, innermost first. */
function framesOf(error: unknown): StackFrame[] {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  return stack.split("\n").flatMap((frame) => {
    const [, name = "", place = "", line] = STACK_FRAME.exec(frame) ?? [];
    const file = place.startsWith("file:") ? fileURLToPath(place) : place;
    const isOwn = isAbsolute(file) && !file.startsWith(ENGINE_FOLDER) && !file.includes(`${sep}node_modules${sep}`);
    return isOwn ? { name, location: { file: displayPath(file), line: Number(line) } } : [];
  });
}

/** The innermost place in the user's own code on an error's stack. */
export const locationOf = (error: unknown): SourceLocation | undefined => framesOf(error)[0]?.location;

export const callerLocation = (): SourceLocation | undefined => locationOf(new Error());

/** Whether any code of the user's is running. In a step of a pack's, or of a suite that Squall wrote, none is. */
export function isCalledByUser(): boolean {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = Infinity;
  const location = callerLocation();
  Error.stackTraceLimit = stackTraceLimit;
  return location !== undefined;
}

/** The line within a handler's `call`, where there is one: a helper's own line is the same for every handler. */
export function callingLine(): SourceLocation | undefined {
  const frames = framesOf(new Error());
  let at = frames.findIndex(({ name }) => name === "Object.call" || name === "call");
  while (frames[at - 1]?.name === "" && frames[at - 1]?.location.file === frames[at]?.location.file) at--;
  return (frames[at] ?? frames[0])?.location;
}
