// The statistics and coverage of several shards. Their lists are known to be of the same things, in the same order.
import { mergeProfiles } from "../../core/search/profile.js";
import { total } from "../../core/values/arithmetic.js";
import { addValue, emptyDistribution, summarise } from "../../core/values/distribution.js";
import { joinTraps } from "../../core/verdict/trap-counts.js";
import { byFrequency } from "../../core/verdict/verdict.js";
import {
  type HandlerReport,
  type Optimum,
  OUTCOME_KINDS,
  type Report,
  type ShardReport,
  type WasmCoverage,
} from "../../protocol/report.js";

const totals = <K extends string>(all: readonly Readonly<Record<K, number>>[], keys: readonly K[]): Record<K, number> =>
  Object.fromEntries(keys.map((key) => [key, total(all.map((it) => it[key]))])) as Record<K, number>;

export function groupsOf<T>(all: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of all) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

export function mergeHandlers(shards: readonly ShardReport[]): HandlerReport[] {
  const measured = shards.flatMap(({ shard }) => shard.measures);
  return groupsOf(
    shards.flatMap(({ handlers }) => handlers),
    ({ name }) => name,
  ).map((copies) => ({
    ...copies[0],
    ...totals(copies, ["calls", "state_changes"]),
    indirect_calls: copies[0].only_caller === undefined ? undefined : total(copies.map((it) => it.indirect_calls ?? 0)),
    outcomes: totals(
      copies.map(({ outcomes }) => outcomes),
      OUTCOME_KINDS,
    ),
    refusals: groupsOf(
      copies.flatMap(({ refusals }) => refusals),
      ({ kind, reason }) => [kind, reason],
    )
      .map((alike) => ({
        ...alike[0],
        ...totals(alike, ["count"]),
        traps: joinTraps(alike.flatMap(({ traps = [] }) => traps)),
      }))
      .sort(byFrequency),
    met_by:
      copies[0].met_by &&
      groupsOf(
        copies.flatMap(({ met_by = [] }) => met_by),
        ({ call, reason }) => [call, reason],
      )
        .map((alike) => ({ ...alike[0], ...totals(alike, ["count"]) }))
        .sort(byFrequency),
    skipped: totals(
      copies.map(({ skipped }) => skipped),
      ["when", "empty_range"],
    ),
    measures: groupsOf(
      copies.flatMap(({ measures }) => measures),
      ({ name }) => name,
    ).map((alike) => {
      const { name } = alike[0];
      const values = emptyDistribution();
      for (const { counts } of measured.filter((it) => it.handler === copies[0].name && it.name === name))
        for (const [value, times] of counts) addValue(values, value, times);
      return { name, ...summarise({ ...values, worst: Math.max(...alike.map(({ worst }) => worst)) }) };
    }),
  }));
}

export function mergeCoverage(shards: readonly ShardReport[]): WasmCoverage[] | undefined {
  return shards[0]?.coverage?.map((first, wasm) => {
    const reachedBy = (at: number, part: "blocks" | "guards"): Set<number> =>
      new Set(shards.flatMap(({ shard }) => shard.reached?.[wasm]?.[at]?.[part] ?? []));
    const isHit = (source: number, line: number): boolean =>
      shards.some(({ coverage }) => coverage?.[wasm]?.sources[source]?.lines[line]?.[1] === 1);
    return {
      ...first,
      reached: new Set(first.functions.flatMap((_, at) => [...reachedBy(at, "blocks")])).size,
      functions: first.functions.map((it, at) => ({
        ...it,
        reached: reachedBy(at, "blocks").size,
        guards: it.guards && { ...it.guards, reached: reachedBy(at, "guards").size },
      })),
      unhandled: first.unhandled?.filter((name) =>
        shards.every(({ coverage }) => coverage?.[wasm]?.unhandled?.includes(name)),
      ),
      idle_guards:
        first.idle_guards &&
        groupsOf(
          shards.flatMap(({ coverage }) => coverage?.[wasm]?.idle_guards ?? []),
          ({ id }) => id,
        )
          .map((alike) => ({ ...alike[0], functions: [...new Set(alike.flatMap(({ functions }) => functions))] }))
          .filter(({ id }) => !first.functions.some((_, at) => reachedBy(at, "guards").has(id))),
      sources: first.sources.map(({ file, lines }, source) => ({
        file,
        lines: lines.map(([line], at): [number, number] => [line, Number(isHit(source, at))]),
      })),
    };
  });
}

export function mergeGuidance(shards: readonly Report[], sequences: number): Report["guidance"] {
  const all = shards.flatMap(({ guidance }) => guidance ?? []);
  const [latest] = all
    .flatMap((it) => it.last_growth ?? [])
    .sort((left, right) => right.case / right.of - left.case / left.of);
  const steps_known = total(all.map((it) => it.steps_known ?? 0));
  return (
    all[0] && {
      ...all[0],
      sequences,
      last_growth: latest,
      // Shards reach many of the same blocks, so their counts cannot be joined.
      growth: all.length === 1 ? all[0].growth : undefined,
      steps_known,
      ...totals(all, ["steps_replayed", "calls_traced"]),
    }
  );
}

/** An integer past 2^53 is a string. */
const magnitudeOf = ({ value }: Optimum): number | bigint =>
  typeof value === "string" && /^-?\d+$/.test(value) ? BigInt(value) : Number(value);

export const mergeOptima = (shards: readonly Report[]): Optimum[] =>
  groupsOf(
    shards.flatMap(({ optima }) => optima),
    ({ name }) => name,
  ).map((alike) => alike.reduce((best, it) => (magnitudeOf(it) > magnitudeOf(best) ? it : best)));

/** As if they had all run at once. */
export function mergeTiming(shards: readonly Report[]): Report["timing"] {
  const all = shards.map(({ timing }) => timing);
  const most = (key: "seconds" | "search_seconds" | "peak_worker_memory_bytes"): number =>
    Math.max(...all.map((it) => it[key]));
  return {
    seconds: most("seconds"),
    search_seconds: most("search_seconds"),
    ...totals(all, ["steps_per_second", "workers"]),
    peak_worker_memory_bytes: most("peak_worker_memory_bytes"),
    read_cache: totals(
      all.map(({ read_cache }) => read_cache),
      ["hits", "misses"],
    ),
    steps_saved: total(all.map((it) => it.steps_saved ?? 0)),
    profile: mergeProfiles(all.map(({ profile }) => profile)),
  };
}
