// From a stack of source frames to the lines that the contract's author wrote.
import { textOf } from "../../../io/optional-reads.js";
import type { SourceLocation, Trap } from "../../../protocol/report.js";
import type { SourceFrame, Stop } from "./explanation.js";
import { isOwnSource, shownSource } from "./source-paths.js";

const PANIC = /^panicked at (.+?):(\d+):\d+:\n?([^]*)$/;
/** The functions that `#[contractimpl]` puts around each of its own. */
const SDK_WRAPPER = /invoke_raw/;
/** Code that a macro wrote has the line of that macro. */
const MACRO_LINE = /^\s*#\[|\bcontractimport!/;
const MOST_CALLERS = 8;

export function isWrittenByHand({ file, line, function: name }: SourceFrame): boolean {
  if (!isOwnSource(file) || SDK_WRAPPER.test(name)) return false;
  return !MACRO_LINE.test(textOf(file)?.split("\n")[line - 1] ?? "");
}

const locationOf = ({ file, line }: SourceLocation): SourceLocation => ({ file: shownSource(file), line });

const withSlashes = (path: string): string => `/${path.replaceAll("\\", "/")}`;

/** The frames from the line that failed outwards. They are none if that line is in doubt. */
function framesFromFailure({ panic = "", stack, branch }: Stop): SourceLocation[] {
  const frames = stack.filter(isWrittenByHand);
  const [, file, line] = PANIC.exec(panic) ?? [];
  // Rust's own word is best, where it is about the author's code and not a library's.
  const at = file === undefined ? -1 : frames.findIndex((it) => withSlashes(it.file).endsWith(withSlashes(file)));
  const [innermost, ...callers] = frames.slice(Math.max(at, 0));
  if (!innermost) return [];
  if (at >= 0) return [{ file: innermost.file, line: Number(line) }, ...callers];
  if (innermost.line > 0) return frames;
  // An optimiser lets several checks share one trap, and then only the branch to it has a line.
  const deciding = branch.find(isWrittenByHand);
  return deciding && deciding.line > 0 ? [deciding] : [];
}

/** @param outerCallers The lines in the contracts that called this one. */
export function trapAt(stop: Stop, outerCallers: readonly SourceLocation[] = []): Trap | undefined {
  const [first, ...rest] = framesFromFailure(stop);
  if (!first) return undefined;
  const lines = [locationOf(first), ...rest.filter(({ line }) => line > 0).map(locationOf), ...outerCallers];
  const isNew = (it: SourceLocation, at: number): boolean =>
    lines.findIndex(({ file, line }) => file === it.file && line === it.line) === at;
  const callers = lines.filter(isNew).slice(1, 1 + MOST_CALLERS);
  const message = PANIC.exec(stop.panic ?? "")?.[3];
  return { location: locationOf(first), ...(message && { message }), ...(callers.length > 0 && { callers }) };
}
