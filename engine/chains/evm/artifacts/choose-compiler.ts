// Which solc compiles some sources: the one that Squall carries if it will do, or else one that the project installed.
import { basename, join } from "node:path";
import semver from "semver";
import * as z from "zod";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { foldersAbove, jsonOf, pathsIn } from "../../../io/optional-reads.js";
import { packagePath } from "../../../package/info.js";
import type { Project } from "./project.js";
import type { Source } from "./sources.js";

export interface Compiler {
  readonly version: string;
  /** Its soljson.js. */
  readonly path: string;
}

interface Requirement {
  readonly file: string;
  /** Of its pragma. */
  readonly line?: number;
  readonly range: string;
}

/** The last release of each earlier series. Before 0.4.11 there is no standard JSON to compile by. */
const LAST_RELEASES = ["0.4.26", "0.5.17", "0.6.12", "0.7.6"];
const OLDEST_USABLE = ">=0.4.11";
/** No real range comes near it, and semver is slow on a long one. */
const LONGEST_RANGE = 200;

const manifestSchema = z.object({ name: z.literal("solc"), version: z.string() });

function compilerIn(folder: string): Compiler | undefined {
  // Some releases have a suffix, such as 0.8.23-fixed.
  const version = semver.coerce(manifestSchema.safeParse(jsonOf(join(folder, "package.json"))).data?.version)?.version;
  return version === undefined ? undefined : { version, path: join(folder, "soljson.js") };
}

export function carriedCompiler(): Compiler {
  const compiler = compilerIn(packagePath("dist/solc"));
  if (!compiler) throw new SuiteError("this copy of Squall has lost its Solidity compiler. Install it again.", null);
  return compiler;
}

/** `solc`, and aliases of it with "solc" in their names. The newest comes first. */
function installedCompilers({ root }: Project): Compiler[] {
  return foldersAbove(root)
    .flatMap((folder) => pathsIn(join(folder, "node_modules")))
    .filter((folder) => basename(folder).includes("solc"))
    .flatMap((folder) => compilerIn(folder) ?? [])
    .sort((left, right) => semver.rcompare(left.version, right.version));
}

/** Solidity, unlike npm, needs no space in ">=0.6.0<0.8.0". The compiler is left to refuse what is no range at all. */
function npmRange(pragma: string): string {
  if (pragma.length > LONGEST_RANGE) return "*";
  return semver.validRange(pragma.replace(/["']/g, "").replace(/([\dx*])(?=[<>=^~])/gi, "$1 ")) ?? "*";
}

function requirementsOf({ root, foundry }: Project, sources: readonly Source[]): Requirement[] {
  const pragmas = sources.flatMap((source) => source.pragmas.map((pragma) => ({ file: source.path, ...pragma })));
  // It may also be the path of a program, which Squall does not run.
  const pinned = semver.valid(foundry?.solc ?? foundry?.solc_version);
  return pinned === null ? pragmas : [{ file: join(root, "foundry.toml"), range: pinned }, ...pragmas];
}

const meets = (version: string, { range }: Requirement): boolean => semver.satisfies(version, npmRange(range));

/** The releases up to the carried one, newest first, and then any later ones that the requirements name. */
function releasesToAdvise(carried: Compiler, requirements: readonly Requirement[]): string[] {
  const known = [...LAST_RELEASES, carried.version].flatMap((last) =>
    Array.from(
      { length: semver.patch(last) + 1 },
      (_, patch) => `${semver.major(last)}.${semver.minor(last)}.${patch}`,
    ),
  );
  const named = requirements.flatMap(({ range }) => semver.minVersion(npmRange(range))?.version ?? []);
  return [...known.reverse(), ...named].filter((version) => semver.satisfies(version, OLDEST_USABLE));
}

const asks = ({ file, line, range }: Requirement): string =>
  `${displayPath(file)}${line === undefined ? "" : `:${line}`} asks for solc ${range.replace(/\s+/g, " ")}`;

function noCompiler(carried: Compiler, hasSolc: boolean, requirements: readonly Requirement[]): SuiteError {
  let releases = releasesToAdvise(carried, requirements);
  const narrowing: Requirement[] = [];
  for (const requirement of requirements) {
    const left = releases.filter((version) => meets(version, requirement));
    if (left.length < releases.length) narrowing.push(requirement);
    releases = left;
  }
  const [version] = releases;
  if (version === undefined)
    return new SuiteError(`no compiler that Squall can run will do: ${narrowing.map(asks).join(", and ")}`);
  const unmet = requirements.find((requirement) => !meets(carried.version, requirement)) as Requirement;
  const name = hasSolc ? `solc-${version}@npm:solc` : "solc";
  const command = `npm install --save-dev --save-exact ${name}@${version}`;
  return new SuiteError(`${asks(unmet)}, and Squall carries ${carried.version}. In the project, run: ${command}`);
}

export function chooseCompiler(project: Project, sources: readonly Source[]): Compiler {
  const requirements = requirementsOf(project, sources);
  const fits = ({ version }: Compiler): boolean => requirements.every((requirement) => meets(version, requirement));
  const carried = carriedCompiler();
  if (fits(carried)) return carried;
  const installed = installedCompilers(project);
  const chosen = installed.find(fits);
  if (!chosen) throw noCompiler(carried, installed.length > 0, requirements);
  return chosen;
}
