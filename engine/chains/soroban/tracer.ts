import type { Chart, Fingerprint, Trace, Tracer } from "../../core/chain/tracer.js";
import { comparisonsIn } from "./comparisons.js";
import type { SorobanChain } from "./chain.js";
import { isOwnSource, shownSource } from "./explain/source-paths.js";
import { guardLinesOf } from "./mutants/guard-lines.js";
import type { ListedGuard } from "./mutants/listing.js";
import type { SetUp } from "./set-up.js";

type RawChart = Omit<Chart, "file" | "hash" | "guards"> & { readonly guards: readonly ListedGuard[] };

const NONE: readonly number[] = [];

/** Traces calls on copies of their Wasm that have probes, as sandbox/src/coverage makes them. */
export class SorobanTracer implements Tracer {
  private readonly room = new Uint32Array(4096);

  constructor(
    private readonly chain: SorobanChain,
    private readonly setUp: Pick<SetUp, "wasm" | "loadedWasm">,
  ) {}

  open(): void {
    this.chain.sandbox.openJournal();
  }

  close(): Fingerprint[] {
    const written = this.chain.sandbox.closeJournal(this.room);
    const [summary, length] = typeof written === "number" ? [this.room, written] : [written, written.length];
    const calls: Fingerprint[] = [];
    for (let at = 0; at < length;) {
      const path = summary[at++] as number;
      const canWrite = summary[at++] === 1;
      const count = summary[at++] as number;
      calls.push({ path, canWrite, shapes: count > 0 ? [...summary.subarray(at, (at += count))] : NONE });
    }
    return calls;
  }

  trace(call: number): Trace {
    const raw = this.chain.sandbox.trace(call);
    return { blocks: raw.blocks, guards: raw.guards ?? NONE, comparisons: () => comparisonsIn(raw) };
  }

  charts(): Chart[] {
    const { sandbox, directory } = this.chain;
    const { wasm, loadedWasm } = this.setUp;
    return [...loadedWasm.filter(({ hash }) => !wasm.some((it) => it.hash === hash)), ...wasm].map(({ file, hash }) => {
      const bytes = Buffer.from(hash, "hex");
      const chart = JSON.parse(sandbox.chart(bytes)) as RawChart;
      const spec = directory.codeOf(bytes)?.spec;
      const entries = chart.entries.filter(({ name }) => spec?.functions.has(name));
      const code = chart.sources.length > 0 ? sandbox.code(bytes) : null;
      const lines = code
        ? guardLinesOf(
            code,
            chart.guards.map(({ site }) => site),
          )
        : [];
      const nameOfError = (error: number, guard: number): string =>
        spec?.errorName(error, entries.find((it) => it.guards?.includes(guard))?.name ?? "") ?? `#${error}`;
      return {
        ...chart,
        file,
        hash,
        damage: chart.damage ?? undefined,
        entries: entries.map((it) => ({ ...it, writes: !it.name.startsWith("__") && !spec?.views.includes(it.name) })),
        guards: chart.guards.map(({ site, error }, at) => ({
          offset: site,
          error: error === null ? undefined : nameOfError(error, at),
          location: lines[at],
        })),
        sources: chart.sources
          .filter((source) => isOwnSource(source.file))
          .map((source) => ({ ...source, file: shownSource(source.file) })),
      };
    });
  }
}
