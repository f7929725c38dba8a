// A worker has one pipe to its parent. The scratch ledgers that it opens on a fork fetch through it, as its suites do.
import type { ForkLink } from "../protocol/fork.js";

let link: ForkLink | undefined;

export function setProcessLink(given: ForkLink): void {
  link = given;
}

/** Undefined outside a worker. */
export const processLink = (): ForkLink | undefined => link;
