// The `.d` file that Cargo writes beside a Wasm: a Makefile rule whose prerequisites are all its local sources.

export interface DepInfo {
  /** Where the Wasm was when it was built. */
  readonly target: string;
  readonly sources: readonly string[];
}

/** Cargo escapes spaces and nothing else, so any other backslash is part of a path. Gives nothing for other text. */
export function parseDepInfo(text: string): DepInfo | undefined {
  const [rule = ""] = text.split(/\r?\n/, 1);
  const words = rule.split(/(?<!\\) /).filter(Boolean);
  const [target, ...sources] = words.map((word) => word.replaceAll("\\ ", " "));
  return target?.endsWith(":") && sources.length > 0 ? { target: target.slice(0, -1), sources } : undefined;
}
