// Where a workspace's tests leave their snapshots, and where they are told not to.
import { basename, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import * as z from "zod";
import type { CodeFile } from "../../../contract/usual-names.js";
import type { Workspace, WorkspaceMember } from "../../../contract/workspace.js";
import { displayPath } from "../../../core/location.js";
import { textOf, tomlOf } from "../../../io/optional-reads.js";
import type { RustTest } from "./fit-snapshot.js";
import { contractCrateAt, manifestIn } from "../cargo/contract-crates.js";

const FOLDER = "test_snapshots";
const CAPTURE_OFF = /^(?!\s*\/\/).*\bcapture_snapshot_at_drop\s*[:=]\s*false\b/;

export interface SnapshotFile {
  readonly path: string;
  readonly test: RustTest;
}

const dependencies = z.record(z.string(), z.object({ package: z.string().optional() }).catch({})).catch({});
const manifest = z.object({ dependencies, "dev-dependencies": dependencies });

/** `tests/swap/both_ways.1.json` is of the first `Env` of the test `tests::swap::both_ways`. */
export function testNameOf(path: string): string {
  const [, inFolder = basename(path)] = path.split(new RegExp(`[\\\\/]${FOLDER}[\\\\/]`));
  const name = inFolder.replace(/(\.1)?\.json$/i, "").replace(/\.(\d+)$/, " #$1");
  return name.split(/[\\/]/).join("::");
}

/** The members that a member's tests can have compiled in: itself, and what it depends on. */
function linkedTo(member: WorkspaceMember, { members }: Workspace): Set<WorkspaceMember> {
  const linked = new Set([member]);
  for (const { folder } of linked) {
    const tables = Object.values(manifest.safeParse(tomlOf(manifestIn(folder))).data ?? {});
    const names = tables.flatMap((table) => Object.entries(table).map(([name, it]) => it.package ?? name));
    for (const other of members) if (names.includes(other.name)) linked.add(other);
  }
  return linked;
}

/** In the order of their paths. */
export function snapshotsOf(workspace: Workspace, files: readonly CodeFile[]): SnapshotFile[] {
  const codeOf = ({ code }: WorkspaceMember): string | undefined => files.find(({ path }) => path === code)?.name;
  return workspace.members.flatMap((member) => {
    const linked = [...linkedTo(member, workspace)];
    const origin = {
      own: codeOf(member),
      linked: new Set(linked.flatMap((it) => codeOf(it) ?? [])),
      hasDoubles: linked.some(({ code, folder }) => code === undefined && contractCrateAt(manifestIn(folder))),
    };
    const paths = globSync("**/*.json", { cwd: join(member.folder, FOLDER), absolute: true }).map((it) => resolve(it));
    return paths.sort().map((path) => ({ path, test: { name: `${member.name}::${testNameOf(path)}`, ...origin } }));
  });
}

/** Each line of Rust that turns snapshots off, as `file:line`. */
export function linesThatStopCapture({ members }: Workspace): string[] {
  const sourcesOf = ({ folder }: WorkspaceMember): string[] =>
    globSync("**/*.rs", { cwd: folder, absolute: true, ignore: ["**/target/**", "**/node_modules/**"] });
  return [...new Set(members.flatMap(sourcesOf))].sort().flatMap((path) => {
    const text = textOf(path) ?? "";
    const lines = text.includes("capture_snapshot_at_drop") ? text.split("\n") : [];
    return lines.flatMap((line, at) => (CAPTURE_OFF.test(line) ? `${displayPath(resolve(path))}:${at + 1}` : []));
  });
}
