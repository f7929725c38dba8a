// The notices of other people's code that is compiled into Squall.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { outputOf, root } from "./tools.mjs";

const noticesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying|thirdpartynotice)/i.test(entry.name))
    .map(({ name }) => readFileSync(join(folder, name), "utf8").trim());

/** Each text once, under all that have it. One that ships no text is listed by its licence's name. */
function noticesOf(parts) {
  const owners = new Map();
  for (const { name, folder, license } of parts) {
    const texts = noticesIn(folder);
    for (const text of texts.length > 0 ? texts : [`Licensed under ${license}.`])
      owners.set(text, [...(owners.get(text) ?? []), name]);
  }
  return [...owners].map(([text, names]) => `${names.join("\n")}\n\n${text}\n`).join(`\n${"-".repeat(80)}\n\n`);
}

/** Of the packages that went into some bundles. */
export function licensesOf(...metafiles) {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  return noticesOf(
    [...packages].sort().map((path) => {
      const { name, version, license } = JSON.parse(readFileSync(join(root, path, "package.json"), "utf8"));
      return { name: `${name} ${version}`, folder: join(root, path), license };
    }),
  );
}

function cratesOf(manifest) {
  const metadata = outputOf("cargo", ["metadata", "--locked", "--format-version", "1", "--manifest-path", manifest]);
  return JSON.parse(metadata)
    .packages.filter(({ source }) => source)
    .map((it) => ({ name: `${it.name} ${it.version}`, folder: dirname(it.manifest_path), license: it.license }));
}

/** Of the crates that some manifests need on any platform, each once. */
export function licensesOfCrates(...manifests) {
  return noticesOf(new Map(manifests.flatMap(cratesOf).map((crate) => [crate.name, crate])).values());
}
