// One run against one contract with a planted bug, or against its corrected version.
import { type Report, run, type RunOptions } from "squall-fuzz";
import { everyFinding } from "../../engine/wording/every-finding.js";
import { ROOT } from "../figures.js";
import { wasmFilesOf } from "./protocol-bugs.js";

export interface Mode {
  /** What to run for the contract of this name, or for its corrected version. */
  target(name: string, isFixed: boolean): { readonly path: string | string[]; readonly options: RunOptions };
  /** If a run is given so long from its very start, in place of a number of steps. */
  readonly seconds?: number;
  /** In how many runs out of ten a bug may be missed and still count as found. */
  readonly missesInTen: number;
  /** The share of the bugs that must be found. */
  readonly share: number;
}

const withSuite = (options: RunOptions, share: number): Mode => ({
  target: (name, isFixed) => ({
    path: `${ROOT}bench/bugs/suites/${name}.squall.ts`,
    options: { ...options, suite: isFixed ? `${name}_fixed` : name },
  }),
  missesInTen: 0,
  share,
});

export const MODES = {
  "no-suite": {
    target: (name, isFixed) => ({ path: wasmFilesOf(name, isFixed).map((file) => ROOT + file), options: {} }),
    seconds: 30,
    missesInTen: 1,
    share: 0.85,
  },
  guided: withSuite({}, 1),
  unguided: withSuite({ guide: false }, 0),
} satisfies Record<string, Mode>;

export interface Hunt {
  /** Steps and traced calls until the first sighting. It is infinite if there was none within the cap. */
  readonly steps: number;
  readonly seconds: number;
  /** What was violated. */
  readonly source: string | undefined;
}

const sourcesOf = ({ findings }: Report): string[] =>
  findings.map(({ violation: { source, subject } }) =>
    subject ? `${source} (${subject.replace(/.*\./, "")})` : source,
  );

/** Stops at the first sighting, or at the cap. Shrinking is not timed, nor is start-up unless the cap is in seconds. */
export async function hunt(mode: Mode, name: string, seed: number, cap: number, workers: number): Promise<Hunt> {
  const { path, options } = mode.target(name, false);
  const stop = new AbortController();
  const started = performance.now();
  let seconds = 0;
  const isPast = (steps: number): boolean => (mode.seconds ? seconds > mode.seconds : steps > cap);
  const [report] = await run(path, {
    ...options,
    seed,
    workers,
    cases: Number.MAX_SAFE_INTEGER,
    signal: stop.signal,
    onEvent(event) {
      if (event.type !== "progress" || stop.signal.aborted) return;
      seconds = mode.seconds ? (performance.now() - started) / 1000 : event.seconds;
      if (event.violations > 0 || isPast(event.steps)) stop.abort();
    },
  });
  const steps = Math.min(...everyFinding(report?.findings ?? []).map(({ found_in }) => found_in?.effort ?? Infinity));
  return { steps: isPast(steps) ? Infinity : steps, seconds, source: report && sourcesOf(report)[0] };
}

/** What a corrected version was wrongly accused of. */
export async function accusations(
  mode: Mode,
  name: string,
  seed: number,
  cases: number,
  workers: number,
): Promise<string[]> {
  const { path, options } = mode.target(name, true);
  return (await run(path, { ...options, seed, cases, workers })).flatMap(sourcesOf);
}
