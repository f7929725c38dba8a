import type { Pool } from "../pool.js";
import { Dismissed, type WorkerProcess } from "../worker-process.js";

/** Gives each item to whichever worker is free, until all are done or the run is interrupted. */
export async function shareOut<T>(
  items: readonly T[],
  pool: Pool,
  signal: AbortSignal,
  work: (item: T, worker: WorkerProcess) => Promise<void>,
): Promise<void> {
  const waiting = items.values();
  // By its place, since a worker may be replaced.
  const keepBusy = async (place: number): Promise<void> => {
    for (const item of waiting) {
      if (signal.aborted) return;
      await work(item, pool.workers[place] as WorkerProcess);
    }
  };
  try {
    await Promise.all([...pool.workers.keys()].map(keepBusy));
  } catch (error) {
    if (!(error instanceof Dismissed)) throw error;
  }
}
