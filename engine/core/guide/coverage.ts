import type { ShardPart, WasmCoverage } from "../../protocol/report.js";
import type { Chart } from "../chain/tracer.js";
import { blockFeature, type Feature, guardFeature } from "./features.js";
import { functionKey } from "./feedback.js";

const MOST_POINTS = 100;

type Reached = NonNullable<ShardPart["reached"]>[number];

/** For each exported function. */
export const reachedIn = ({ entries }: Chart, wasReached: (feature: Feature) => boolean): Reached =>
  entries.map(({ id, blocks, guards }) => ({
    blocks: blocks.filter((block) => wasReached(blockFeature(id, block))),
    guards: guards?.filter((guard) => wasReached(guardFeature(id, guard))),
  }));

export function coverageOf(chart: Chart, wasReached: (feature: Feature) => boolean): WasmCoverage {
  const { file, hash, untraceable, damage, entries, sources } = chart;
  if (untraceable) return { file, hash, unguided: untraceable, reached: 0, blocks: 0, functions: [], sources: [] };
  const reached = reachedIn(chart, wasReached);
  const all = new Set(entries.flatMap(({ blocks }) => blocks));
  const hit = new Set(reached.flatMap(({ blocks }) => blocks));
  const functions = entries.map(({ name, blocks, guards }, at) => {
    const own = reached[at] as Reached[number];
    const counts = { name, reached: own.blocks.length, blocks: blocks.length };
    return guards && own.guards
      ? { ...counts, guards: { reached: own.guards.length, branches: guards.length } }
      : counts;
  });
  return {
    file,
    hash,
    reached: hit.size,
    blocks: all.size,
    functions,
    sources: sources.map(({ file, lines }) => ({
      file,
      lines: lines.map(([line, blocks]): [number, number] => [line, Number(blocks.some((block) => hit.has(block)))]),
    })),
    debug_fault: damage,
  };
}

/** Pairs of a case and the blocks that had been reached by its end. The first and the last growth are among them. */
export function growthOf(charts: readonly Chart[], firstCases: ReadonlyMap<Feature, number>): [number, number][] {
  const cases = charts.flatMap(({ entries }) => {
    // A block that several functions share counts once.
    const earliest = new Map<number, number>();
    for (const { id, blocks } of entries) {
      for (const block of blocks) {
        const first = firstCases.get(blockFeature(id, block));
        if (first !== undefined) earliest.set(block, Math.min(first, earliest.get(block) ?? first));
      }
    }
    return [...earliest.values()];
  });
  const points = [...new Map(cases.sort((left, right) => left - right).map((first, at) => [first, at + 1]))];
  const stride = Math.ceil(points.length / MOST_POINTS);
  return points.filter((_, at) => at % stride === 0 || at === points.length - 1);
}

/** What a suite leaves untried in one file of code. */
export function gapsOf(
  { hash, entries, guards = [], untraceable }: Chart,
  wasReached: (feature: Feature) => boolean,
  called: ReadonlySet<string | number>,
): Pick<WasmCoverage, "unhandled" | "idle_guards"> {
  if (untraceable) return {};
  const isCalled = ({ id, name }: Chart["entries"][number]): boolean =>
    called.has(id) || called.has(functionKey(hash, name));
  const idle = guards.flatMap((guard, id) => {
    const behind = entries.filter((entry) => entry.guards?.includes(id));
    const functions = behind.filter(isCalled).map(({ name }) => name);
    const hasRefused = behind.some((entry) => wasReached(guardFeature(entry.id, id)));
    return functions.length > 0 && !hasRefused ? { id, ...guard, functions } : [];
  });
  return { unhandled: entries.filter((it) => it.writes && !isCalled(it)).map(({ name }) => name), idle_guards: idle };
}
