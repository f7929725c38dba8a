// The outlines of crates, each kept until one of its files changes.
import { createHash } from "node:crypto";
import { join, sep } from "node:path";
import type { LibraryCrate } from "../../engine/chains/soroban/cargo/contract-crates.js";
import { crateAt, withPathDependencies } from "../../engine/chains/soroban/cargo/crates.js";
import { digestOf } from "../../engine/chains/soroban/cargo/manifests.js";
import type { Features } from "../../engine/chains/soroban/cargo/source/attributes.js";
import { defaultFeaturesOf, outlineCrate } from "../../engine/chains/soroban/cargo/source/crate-outline.js";
import type { RustOutline } from "../../engine/chains/soroban/cargo/source/outline.js";
import { normalPath } from "../paths.js";
import { type CrateExports, crateExportsOf } from "./crate-exports.js";

export interface CrateText {
  /** The file of its root module. */
  readonly entry: string;
  readonly manifests: readonly string[];
  readonly outlines: readonly { readonly file: string; readonly outline: RustOutline }[];
  /** Its files, and the paths at which one of its modules may yet appear. */
  readonly watched: readonly string[];
  readonly digest: string;
}

/** A folder that is moved or deleted is reported without its files. */
const bearsOn = (path: string, { watched }: CrateText): boolean =>
  watched.some((file) => file === path || file.startsWith(path + sep));

export class CrateTexts {
  private readonly dependencies = new Map<string, CrateText>();
  private readonly contracts = new Map<string, { own: CrateText; used: CrateText[]; source: CrateExports }>();

  constructor(private readonly read: (path: string) => string | undefined) {}

  sourceOf({ manifest, entry, root }: LibraryCrate): CrateExports {
    const known = this.contracts.get(manifest);
    if (known) return known.source;
    const own = this.outline(entry, [manifest, join(root, "Cargo.toml")], defaultFeaturesOf(manifest));
    const crate = crateAt(manifest);
    const used = (crate ? withPathDependencies(crate).slice(1) : []).map((it) => {
      const text = this.dependencies.get(it.manifest) ?? this.outline(it.entry, [it.manifest], undefined);
      this.dependencies.set(it.manifest, text);
      return text;
    });
    const source = crateExportsOf([own, ...used]);
    this.contracts.set(manifest, { own, used, source });
    return source;
  }

  /** Gives the manifests of the contracts that must be read again. */
  forget(path: string): string[] {
    for (const [manifest, text] of this.dependencies) if (bearsOn(path, text)) this.dependencies.delete(manifest);
    const touched = [...this.contracts].filter(([, { own, used }]) => [own, ...used].some((it) => bearsOn(path, it)));
    for (const [manifest] of touched) this.contracts.delete(manifest);
    return touched.map(([manifest]) => manifest);
  }

  private outline(root: string, manifestFiles: readonly string[], features: Features): CrateText {
    const entry = normalPath(root);
    const manifests = manifestFiles.map((file) => normalPath(file));
    const found = outlineCrate(entry, features, this.read);
    const outlines = [...found].flatMap(([file, outline]) => (outline ? { file, outline } : []));
    const digests = [
      ...manifests.map((file) => digestOf(file, { files: [], own: undefined })),
      ...outlines.flatMap(({ outline }) => outline.digest ?? []),
    ];
    const digest = createHash("sha256").update(digests.join()).digest("hex");
    return { entry, manifests, outlines, watched: [...manifests, ...found.keys()], digest };
  }
}
