// The part of Cargo.lock that a Wasm is built from.
import * as z from "zod";
import { tomlOf } from "../../../io/optional-reads.js";

const lockedPackage = z.object({
  name: z.string(),
  version: z.string(),
  source: z.string().optional(),
  checksum: z.string().optional(),
  dependencies: z.array(z.string()).default([]),
});
const lockSchema = z.object({ package: z.array(lockedPackage) });

const table = z.record(z.string(), z.object({ package: z.string().optional() }).catch({})).default({});
const builtTables = z.object({ dependencies: table, "build-dependencies": table });
const manifestSchema = builtTables.extend({
  package: z.object({ name: z.string() }).optional(),
  target: z.record(z.string(), builtTables).default({}),
  workspace: z.object({ dependencies: table }).optional(),
});

type LockedPackage = z.infer<typeof lockedPackage>;

/** By each package's name, those that its library needs. The lock file lists with them what only its tests do. */
function builtDependencies(files: readonly string[]): Map<string, string[]> {
  const manifests = files.flatMap((file) => manifestSchema.safeParse(tomlOf(file)).data ?? []);
  const namesOf = ([key, given]: [string, z.infer<typeof table>[string]]): string[] => [
    given.package ?? key,
    ...manifests.flatMap(({ workspace }) => workspace?.dependencies[key]?.package ?? []),
  ];
  const dependencies = new Map<string, string[]>();
  for (const manifest of manifests) {
    const tables = [manifest, ...Object.values(manifest.target)].flatMap((it) => [
      it.dependencies,
      it["build-dependencies"],
    ]);
    const name = manifest.package?.name;
    if (name === undefined) continue;
    dependencies.set(name, [
      ...(dependencies.get(name) ?? []),
      ...tables.flatMap((it) => Object.entries(it)).flatMap(namesOf),
    ]);
  }
  return dependencies;
}

const idOf = ({ name, version, source }: LockedPackage): string => [name, version, source].join(" ");

/**
 * The packages that one of them leads to, each with its dependencies in full. The file gives a dependency's version
 * only while some package, however unrelated, uses another.
 * @param manifests Those of the packages on this machine.
 */
export function lockedFor(own: string | undefined, lock: unknown, manifests: readonly string[]): unknown {
  const all = lockSchema.safeParse(lock).data?.package ?? [];
  const built = builtDependencies(manifests);
  const dependenciesOf = (user: LockedPackage): LockedPackage[] =>
    user.dependencies.flatMap((text) => {
      const [name = "", version] = text.split(" ");
      const isForTests = user.source === undefined && built.get(user.name)?.includes(name) === false;
      return isForTests ? [] : all.filter((it) => it.name === name && it.version === (version ?? it.version));
    });
  const reached = new Set(all.filter(({ name }) => name === own));
  for (const user of reached) for (const it of dependenciesOf(user)) reached.add(it);
  return [...reached].map((it) => [idOf(it), it.checksum, dependenciesOf(it).map(idOf)]);
}
