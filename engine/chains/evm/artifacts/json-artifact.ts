// The artifact in a file that Foundry or Hardhat wrote.
import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { foldersAbove } from "../../../io/optional-reads.js";
import type { Artifact } from "./artifact.js";
import { type ArtifactFile, parseArtifactFile } from "./artifact-file.js";
import { buildRecordOf } from "./build-record.js";
import { hashOfCode, linksOf, withoutPlaceholders } from "./bytecode.js";
import type { ContractChoice } from "./contract-path.js";
import { isInPackage } from "./project.js";
import { isFile, readText } from "./read-text.js";
import { requireFresh } from "./stale-artifact.js";

/** One with its syntax tree has a few megabytes. */
const LARGEST_ARTIFACT = 64 << 20;

export const readArtifactFile = (path: string): ArtifactFile =>
  parseArtifactFile(readText(path, LARGEST_ARTIFACT), path);

/** Hardhat's folders repeat a source's whole path. Foundry's have as much of its end as tells it from other sources. */
function findLibrary(user: string, source: string, name: string): string {
  const parts = source.replace(/^project\//, "").split("/");
  const endings = parts.map((_, from) => join(...parts.slice(from), `${name}.json`));
  const isFromSource = (path: string): boolean => {
    const { metadata, origin } = readArtifactFile(path);
    const units = metadata ? Object.keys(metadata.settings.compilationTarget) : origin && [origin.unit, origin.source];
    return units?.includes(source) ?? true;
  };
  const found = [...endings, `${name}.json`]
    .flatMap((ending) => foldersAbove(dirname(user)).map((folder) => join(folder, ending)))
    .find((path) => isFile(path) && isFromSource(path));
  if (found !== undefined) return found;
  const advice = `Put ${name}.json beside it, or deploy the .sol file.`;
  throw new SuiteError(`${displayPath(user)} needs the library ${name} of ${basename(source)}. ${advice}`);
}

/** @param users The artifacts that are waiting for this one as their library. */
export function jsonArtifact(path: string, choice: ContractChoice, users: readonly string[] = []): Artifact {
  const { contractName, forCalls } = choice;
  const file = readArtifactFile(path);
  const { name, abi } = file;
  if (users.includes(path)) throw new SuiteError(`the library ${name} cannot be linked, as it needs its own address`);
  if (contractName !== undefined && contractName !== name)
    throw new SuiteError(`${displayPath(path)} is the artifact of ${name}, and not of ${contractName}`);
  const creationCode = withoutPlaceholders(file.creationCode);
  if (creationCode === "0x" && !forCalls)
    throw new SuiteError(
      `${displayPath(path)} has no code: ${name} is only an ABI, an interface or an abstract contract`,
    );

  // A package is not built where it is installed. One of the user's own workspace is only linked there.
  const home = isInPackage(path) ? realpathSync(path) : path;
  const record = isInPackage(home) ? undefined : buildRecordOf(home, file);
  const sources = record ? requireFresh(home, record) : [];
  const links = linksOf(file.linkReferences, (source, library) =>
    jsonArtifact(findLibrary(path, source, library), { contractName: undefined, forCalls: false }, [...users, path]),
  );
  return {
    name,
    abi,
    creationCode,
    deployedCode: withoutPlaceholders(file.deployedCode),
    storageLayout: file.storageLayout ?? record?.storageLayout,
    links,
    files: [...new Set([path, ...sources, ...links.flatMap(({ library }) => library.files)])],
    hash: hashOfCode(creationCode, links),
    related: [],
  };
}
