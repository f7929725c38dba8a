// Where a search's time goes, for `--profile`.
import type { ProfileRow } from "../../protocol/report.js";
import type { Declared } from "../suite/suite.js";
import { total } from "../values/arithmetic.js";

export class Profile {
  /** Of the whole search, with Squall's own part. */
  private milliseconds = 0;
  private readonly spent = new Map<Declared, { runs: number; milliseconds: number }>();
  private isSearching = false;

  /** Shrinking and replays are left out. */
  async measure<T>(search: () => Promise<T>): Promise<T> {
    const started = performance.now();
    this.isSearching = true;
    try {
      return await search();
    } finally {
      this.isSearching = false;
      this.milliseconds += performance.now() - started;
    }
  }

  add(declared: Declared, milliseconds: number): void {
    if (!this.isSearching) return;
    const spent = this.spent.get(declared) ?? { runs: 0, milliseconds: 0 };
    this.spent.set(declared, { runs: spent.runs + 1, milliseconds: spent.milliseconds + milliseconds });
  }

  get rows(): ProfileRow[] {
    const own = [...this.spent].map(([{ label, pack }, { runs, milliseconds }]) => ({
      part: label,
      pack,
      runs,
      seconds: milliseconds / 1000,
    }));
    const rest = this.milliseconds / 1000 - total(own.map(({ seconds }) => seconds));
    return [...own, { part: "Squall's own work, mostly guidance", seconds: rest }];
  }
}

/** Adds up the rows of several workers or shards. The longest is first. */
export function mergeProfiles(profiles: readonly (readonly ProfileRow[] | undefined)[]): ProfileRow[] | undefined {
  const merged = new Map<string, ProfileRow>();
  for (const row of profiles.flatMap((rows) => rows ?? [])) {
    const earlier = merged.get(row.part);
    const runs = row.runs === undefined ? undefined : row.runs + (earlier?.runs ?? 0);
    merged.set(row.part, { ...row, runs, seconds: row.seconds + (earlier?.seconds ?? 0) });
  }
  return merged.size > 0 ? [...merged.values()].sort((left, right) => right.seconds - left.seconds) : undefined;
}
