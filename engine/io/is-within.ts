import { isAbsolute, relative, sep } from "node:path";

/** The names on the way from a folder down to a path. Undefined if the path is outside it. */
export function namesBetween(folder: string, path: string): string[] | undefined {
  const names = relative(folder, path).split(sep);
  return names[0] === ".." || isAbsolute(names.join(sep)) ? undefined : names;
}

export const isWithin = (folder: string, path: string): boolean => namesBetween(folder, path) !== undefined;
