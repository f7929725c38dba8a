import { isUtf8 } from "node:buffer";
import { existsSync, realpathSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { chainFlagFields } from "../../chains/registry.js";
import type { ChainOptions } from "../../contract/overrides.js";
import { EMPTY_PLAN, type SetupPlan } from "../../contract/set-up-plan.js";
import type { Target } from "../../contract/target.js";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { isEvmCode } from "../../protocol/file-names.js";
import { problemAt } from "../../repro/cursor.js";
import { parseRepro } from "../../repro/parse.js";
import { planOf } from "../../repro/read-plan.js";
import { type ReproSettings, settingsOf } from "../../repro/settings.js";
import type { Problem, Repro } from "../../repro/syntax.js";
import { readUpTo } from "../../io/read-up-to.js";
import { isScript } from "../inputs.js";

const LARGEST_FILE = 16 << 20;

const withSlashes = (path: string): string => path.replaceAll("\\", "/");

export interface ReproFile {
  /** Absolute. */
  readonly path: string;
  readonly source: string;
  readonly repro: Repro;
  /** What its `with` line overrides. */
  readonly chain: ChainOptions;
  /** All that is wrong with it, whatever its suite is like. */
  readonly problems: readonly Problem[];
  /** What it is to be played on. A file with no `suite` line has none. */
  readonly target: Target | undefined;
}

/** The folder from which a repro's paths start. One that is reached through a link may name them from its real place. */
function folderOf(path: string, from: string | undefined): string {
  const reaches = (folder: string): boolean => from !== undefined && existsSync(resolve(folder, withSlashes(from)));
  if (reaches(dirname(path)) || !existsSync(path)) return dirname(path);
  const real = dirname(realpathSync(path));
  return reaches(real) ? real : dirname(path);
}

/** @param beside Makes absolute a path that the file gives. */
function targetOf(
  from: string,
  { others: named = [], pack, contract, contracts, fork, upgrade }: ReproSettings["target"],
  given: SetupPlan | undefined,
  beside: (path: string) => string,
): Target {
  const file = beside(from);
  if (isScript(file)) return { kind: "suite", file };
  const others = named.map(beside);
  // A Solidity bridge's suite works out its own set-up.
  const plan = pack && isEvmCode(file) ? EMPTY_PLAN : given;
  const chosen = contract === undefined ? {} : { contract };
  if (!contracts) return { kind: "contracts", file, others, pack, ...chosen, plan };
  return {
    kind: "snapshot",
    file,
    ...(fork && { isFork: true }),
    ...(pack && { pack }),
    ...chosen,
    contracts,
    others,
    upgrade: upgrade && beside(upgrade),
    plan,
  };
}

export function reproFrom(path: string, source: string): ReproFile {
  const repro = parseRepro(source);
  const settings = settingsOf(repro, chainFlagFields);
  const { plan, problems: ofPlan } = planOf(repro);
  const folder = folderOf(path, repro.suite?.from.text);
  const beside = (file: string): string => resolve(folder, withSlashes(file));
  const target = repro.suite && targetOf(repro.suite.from.text, settings.target, plan, beside);
  const problems = [...repro.problems, ...settings.problems, ...ofPlan];
  const [firstSetUp] = repro.setUp;
  if (firstSetUp && target?.kind === "suite")
    problems.push(problemAt(firstSetUp, "a suite has a set-up of its own, so delete the `setup` lines"));
  return { path: resolve(path), source, repro, chain: settings.chain, problems, target };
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
    .replace(/^(?!\.\.\/|\w:)/, "./");
}
