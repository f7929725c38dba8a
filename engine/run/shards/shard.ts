// One of several runs that share a search, and know nothing of each other.
import { createHash } from "node:crypto";
import * as z from "zod";
import { randomFrom } from "../../core/values/random.js";
import type { Budget } from "../../core/suite/settings.js";
import type { Tally } from "../../core/search/tally.js";
import type { ShardPart } from "../../protocol/report.js";
import { MOST_SHARDS } from "../../protocol/report.js";
import type { LoadedSources } from "../loader.js";

/** `index` counts from 1. */
export type Shard = Pick<ShardPart, "index" | "of">;

export function shardFrom(text: string): Shard {
  const [index = NaN, of = NaN] = /^\d+\/\d+$/.test(text) ? text.split("/").map(Number) : [];
  return { index, of };
}

export const shardOption = z.string().refine((text) => {
  const { index, of } = shardFrom(text);
  return index >= 1 && index <= of && of <= MOST_SHARDS;
}, `expected K/N, such as 2/4, with K from 1 to N and N at most ${MOST_SHARDS}`);

/** A shard is then a plain run, which its seed and cases repeat. Each plays the suite's own sequences, which come first. */
export function budgetOf(whole: Budget, { index, of }: Shard): Budget {
  const sequences = whole.leastCases > 1 ? whole.leastCases : 0;
  const share = Math.ceil((whole.cases - sequences - index + 1) / of);
  const { seed } = whole;
  return {
    ...whole,
    cases: Math.max(1, sequences + share),
    seed: seed === undefined || index === 1 ? seed : randomFrom(seed, index).nextInt(0, 2 ** 32 - 1),
  };
}

/** Machines may check the same files out with other line ends. */
export const sourceDigestOf = (sources: LoadedSources): string =>
  createHash("sha256")
    .update(JSON.stringify([...sources.values()].map((text) => text.replaceAll("\r\n", "\n"))))
    .digest("hex");

/** A median cannot be worked out from medians. */
export const measuresOf = ({ handlers }: Tally): ShardPart["measures"] =>
  [...handlers].flatMap(([handler, { measures }]) =>
    [...measures].map(([name, { counts }]) => ({ handler, name, counts: [...counts] })),
  );
