// The files of one crate that its build for Wasm reads, found by following its modules.
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { textOf, tomlOf } from "../../../../io/optional-reads.js";
import type { Features } from "./attributes.js";
import { type FileModule, outlineOf, type RustOutline } from "./outline.js";

/** Undefined for a path that a module may have, where there is no file. */
export type CrateOutline = ReadonlyMap<string, RustOutline | undefined>;

interface ModuleFile {
  readonly path: string;
  /** Where the files of its own modules are. */
  readonly folder: string;
}

/** A link that leads to its own folder would give paths without end. */
const MOST_FILES = 5000;

const featureTable = z.object({ features: z.record(z.string(), z.array(z.string())) });

/** Those that are on when a package is built alone. */
export function defaultFeaturesOf(manifest: string): Features {
  const table = new Map(Object.entries(featureTable.safeParse(tomlOf(manifest)).data?.features ?? {}));
  const features = new Set(["default"]);
  for (const feature of features) for (const implied of table.get(feature) ?? []) features.add(implied);
  return features;
}

const owningItsFolder = (path: string): ModuleFile => ({ path, folder: dirname(path) });

function placesOf({ name, within, path }: FileModule, parent: ModuleFile): ModuleFile[] {
  const base = join(parent.folder, ...within);
  if (path !== undefined) return [owningItsFolder(resolve(within.length > 0 ? base : dirname(parent.path), path))];
  const folder = join(base, name);
  return [{ path: `${folder}.rs`, folder }, owningItsFolder(join(folder, "mod.rs"))];
}

/** @param root The file of its root module. */
export function outlineCrate(
  root: string,
  features: Features,
  read: (path: string) => string | undefined = textOf,
): CrateOutline {
  const outlines = new Map<string, RustOutline | undefined>();
  const pending = [owningItsFolder(root)];
  for (const file of pending) {
    if (outlines.has(file.path) || outlines.size >= MOST_FILES) continue;
    const text = read(file.path);
    const outline = text === undefined ? undefined : outlineOf(text, features);
    outlines.set(file.path, outline);
    for (const module of outline?.modules ?? []) pending.push(...placesOf(module, file));
  }
  return outlines;
}
