import { isUtf8 } from "node:buffer";
import { existsSync, realpathSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { parseRepro } from "../../repro/parse.js";
import { settingsOf } from "../../repro/settings.js";
import type { Problem, Repro } from "../../repro/syntax.js";
import type { Overrides } from "../../contract/overrides.js";
import { readUpTo } from "../../io/files.js";

const LARGEST_FILE = 16 << 20;

const withSlashes = (path: string): string => path.replaceAll("\\", "/");

export interface ReproFile {
  /** Absolute. */
  readonly path: string;
  readonly source: string;
  readonly repro: Repro;
  readonly settings: Overrides;
  /** All that is wrong with it, whatever its suite is like. */
  readonly problems: readonly Problem[];
  /** The absolute path of its suite's file. */
  readonly suiteFile: string | undefined;
}

/** The folder from which a repro's paths start. One that is reached through a link may name them from its real place. */
function folderOf(path: string, from: string | undefined): string {
  const reaches = (folder: string): boolean => from !== undefined && existsSync(resolve(folder, withSlashes(from)));
  if (reaches(dirname(path)) || !existsSync(path)) return dirname(path);
  const real = dirname(realpathSync(path));
  return reaches(real) ? real : dirname(path);
}

export function reproFrom(path: string, source: string): ReproFile {
  const repro = parseRepro(source);
  const { settings: written, problems } = settingsOf(repro);
  const folder = folderOf(path, repro.suite?.from.text);
  const beside = (file: string): string => resolve(folder, withSlashes(file));
  const suiteFile = repro.suite && beside(repro.suite.from.text);
  const { others, contracts, upgrade, pack, ...chain } = written;
  const settings = {
    chain,
    ...(pack && { pack }),
    ...(others && { others: others.map(beside) }),
    ...(contracts && { deployed: { contracts, ...(upgrade !== undefined && { upgrade: beside(upgrade) }) } }),
  };
  return { path: resolve(path), source, repro, settings, problems: [...repro.problems, ...problems], suiteFile };
}

export function readRepro(path: string): ReproFile {
  const bytes = readUpTo(LARGEST_FILE, path, displayPath(path));
  if (!isUtf8(bytes))
    throw new SuiteError(`${displayPath(path)} cannot be read: it is not UTF-8. Save it as that.`, null);
  return reproFrom(path, new TextDecoder().decode(bytes));
}

/** One file as another names it. */
export function pathFrom(from: string, to: string): string {
  return relative(dirname(resolve(from)), resolve(to))
    .split(sep)
    .join("/")
    .replace(/^(?!\.\.\/)/, "./");
}
