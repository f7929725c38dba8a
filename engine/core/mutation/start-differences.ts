import { isDeepStrictEqual } from "node:util";
import type { Difference } from "../../protocol/mutation.js";
import type { Holdings } from "../chain/chain.js";
import { changedParts, spellEntry } from "./changed-parts.js";

const MOST_DIFFERENCES = 3;

/** A chain may decode each part only when it is read. */
const plain = (all: Holdings): Holdings => all.map(({ id, key, value, liveUntil }) => ({ id, key, value, liveUntil }));

const nameOf = ({ key }: Holdings[number]): string => (key === undefined ? "instance" : spellEntry(key));

const lacking = (some: Holdings, others: Holdings): Holdings =>
  some.filter((it) => !others.some((other) => isDeepStrictEqual(it, other)));

/** How the state that a mutant's set-up left differs from the original's, in words. */
export function startDifferences(original: Holdings, mutant: Holdings): Difference[] {
  const before = plain(original);
  const after = plain(mutant);
  const lost = lacking(before, after);
  const gained = lacking(after, before);
  const differences = [...new Set([...lost, ...gained].map(nameOf))].flatMap((key): Difference[] => {
    const [was, is] = [lost, gained].map((entries) => entries.find((it) => nameOf(it) === key));
    const parts = changedParts(was?.value, is?.value);
    if (parts.length > 0)
      return parts.map(({ path, change }) => ({ kind: "storage", text: `set-up leaves ${key}${path} as ${change}` }));
    return [{ kind: "ttl", text: `set-up leaves ${key} live until ledger ${is?.liveUntil}, not ${was?.liveUntil}` }];
  });
  const unnamed: Difference = { kind: "storage", text: "set-up leaves the ledger in another state" };
  return differences.length > 0 ? differences.slice(0, MOST_DIFFERENCES) : [unnamed];
}
