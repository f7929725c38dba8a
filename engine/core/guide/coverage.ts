import type { WasmCoverage } from "../../protocol/report.js";
import type { Chart } from "../tracer.js";
import { blockFeature, type Feature, guardFeature } from "./features.js";

export function coverageOf(chart: Chart, wasReached: (feature: Feature) => boolean): WasmCoverage {
  const { file, hash, untraceable, damage, entries, sources } = chart;
  if (untraceable) return { file, hash, unguided: untraceable, reached: 0, blocks: 0, functions: [], sources: [] };
  const [all, hit] = [new Set(entries.flatMap(({ blocks }) => blocks)), new Set<number>()];
  const functions = entries.map(({ name, id, blocks, guards }) => {
    const reached = blocks.filter((block) => wasReached(blockFeature(id, block)));
    for (const block of reached) hit.add(block);
    const counts = { name, reached: reached.length, blocks: blocks.length };
    if (!guards) return counts;
    const taken = guards.filter((guard) => wasReached(guardFeature(id, guard)));
    return { ...counts, guards: { reached: taken.length, branches: guards.length } };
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
