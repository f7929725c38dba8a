import { isAbsolute, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { SourceLocation } from "../protocol/report.js";

/** engine/ as source, and dist/ once built. */
const ENGINE_FOLDER = fileURLToPath(new URL("..", import.meta.url));
const STACK_FRAME = /^\s+at (?:async )?(?:[^/\\]*? \()?(.+):(\d+):\d+\)?$/;

/** The one spelling of a path in reports and messages: relative to the working folder, with forward slashes. */
export function displayPath(path: string): string {
  return relative(process.cwd(), path).split(sep).join("/");
}

/** The innermost place in the user's own code on an error's stack. */
export function locationOf(error: unknown): SourceLocation | undefined {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  for (const frame of stack.split("\n")) {
    const [, place = "", line] = STACK_FRAME.exec(frame) ?? [];
    const file = place.startsWith("file:") ? fileURLToPath(place) : place;
    if (isAbsolute(file) && !file.startsWith(ENGINE_FOLDER) && !file.includes(`${sep}node_modules${sep}`)) {
      return { file: displayPath(file), line: Number(line) };
    }
  }
  return undefined;
}

export function callerLocation(): SourceLocation | undefined {
  return locationOf(new Error());
}
