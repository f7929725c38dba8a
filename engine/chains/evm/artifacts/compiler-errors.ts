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

function describe(error: CompilerMessage, sources: readonly Source[]): string {
  const location = locationOf(error, sources);
  const place = location ? `${location.file}:${location.line}: ` : "";
  const message = error.message
    .replace(UNIT_NAME, (name) => displayPath(sources.find(({ unit }) => unit === name)?.path ?? name))
    .replace(COMPILER_ADVICE, ` ${STACK_ADVICE}`);
  return `${place}${error.type}: ${message.trim()}`;
}

/** Warnings are passed over: they are for the project's own build to show. */
export function throwCompilerErrors({ errors = [] }: CompilerOutput, sources: readonly Source[]): void {
  const faults = errors.filter(({ severity }) => severity === "error");
  const [first] = faults;
  if (!first) return;
  const lines = faults.slice(0, MOST_SHOWN).map((fault) => describe(fault, sources));
  if (faults.length > MOST_SHOWN) lines.push(`and ${faults.length - MOST_SHOWN} more`);
  const title = `${displayPath((sources[0] as Source).path)} does not compile:`;
  throw new SuiteError([title, ...lines].join("\n  "), locationOf(first, sources));
}
