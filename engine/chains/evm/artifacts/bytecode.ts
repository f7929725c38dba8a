// Code as solc gives it, with placeholders where its libraries' addresses belong.
import { createHash } from "node:crypto";
import type { Artifact, Hex, LibraryLink } from "./artifact.js";

/** By a library's source, and then by its name. */
export type LinkReferences = Readonly<Record<string, Readonly<Record<string, readonly { readonly start: number }[]>>>>;

export const ADDRESS_BYTES = 20;
const PLACEHOLDER = /__.{36}__/g;

/** With zeros for the placeholders, which hold a hash of a path. */
export function withoutPlaceholders(code: string): Hex {
  return `0x${code.replace(/^0x/, "").replace(PLACEHOLDER, "00".repeat(ADDRESS_BYTES)).toLowerCase()}`;
}

export const countPlaceholders = (code: string): number => code.match(PLACEHOLDER)?.length ?? 0;

/** In the order of the code, which does not depend on what the libraries' files are called. */
export function linksOf(
  references: LinkReferences,
  libraryOf: (source: string, name: string) => Artifact,
): LibraryLink[] {
  const links = Object.entries(references).flatMap(([source, libraries]) =>
    Object.entries(libraries).map(([name, places]) => ({
      library: libraryOf(source, name),
      offsets: places.map(({ start }) => start),
    })),
  );
  return links.sort((left, right) => (left.offsets[0] ?? 0) - (right.offsets[0] ?? 0));
}

export function hashOfCode(creationCode: Hex, links: readonly LibraryLink[]): string {
  const hash = createHash("sha256").update(Buffer.from(creationCode.slice(2), "hex"));
  for (const { library } of links) hash.update(library.hash);
  return hash.digest("hex");
}
