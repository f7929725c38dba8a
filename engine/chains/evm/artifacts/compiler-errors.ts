import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import type { SourceLocation } from "../../../protocol/report.js";
import type { CompilerMessage, CompilerOutput } from "./compile.js";
import { lineAt, type Source, UNIT_NAME } from "./sources.js";

const MOST_SHOWN = 5;
/** The compiler's own advice is about flags, which Squall does not have. */
const COMPILER_ADVICE = / ?Try compiling with `--via-ir`.*/s;
const STACK_ADVICE = "Set optimizer = true and via_ir = true in foundry.toml, or deploy your own build's artifact.";

function locationOf({ sourceLocation }: CompilerMessage, sources: readonly Source[]): SourceLocation | undefined {
  const source = sources.find(({ unit }) => unit === sourceLocation?.file);
  if (!source || !sourceLocation) return undefined;
  const before = Buffer.from(source.text).toString("utf8", 0, Math.max(0, sourceLocation.start));
  return { file: displayPath(source.path), line: lineAt(before, before.length) };
}

function describe({ type, message }: CompilerMessage, sources: readonly Source[]): string {
  const said = message
    .replace(/^Compiler error \(\S+\): ?/, "")
    .replace(/ \(referenced as "[^"]*"\)/, "")
    .replace(UNIT_NAME, (name) => displayPath(sources.find(({ unit }) => unit === name)?.path ?? name))
    .replace(COMPILER_ADVICE, ` ${STACK_ADVICE}`);
  return `${type}: ${said.trim()}`;
}

export const isStackTooDeep = ({ errors = [] }: CompilerOutput): boolean =>
  errors.some(({ severity, message }) => severity === "error" && message.includes("Stack too deep"));

/** Warnings are passed over: they are for the project's own build to show. */
export function throwCompilerErrors({ errors = [] }: CompilerOutput, sources: readonly Source[]): void {
  const [first, ...rest] = errors.filter(({ severity }) => severity === "error");
  if (!first) return;
  const others = rest.slice(0, MOST_SHOWN - 1).map((error) => {
    const location = locationOf(error, sources);
    return `${location ? `${location.file}:${location.line}: ` : ""}${describe(error, sources)}`;
  });
  if (rest.length > others.length) others.push(`and ${rest.length - others.length} more`);
  const location = locationOf(first, sources);
  const subject = location ? "" : `${displayPath((sources[0] as Source).path)} does not compile: `;
  throw new SuiteError([subject + describe(first, sources), ...others].join("\n"), location);
}
