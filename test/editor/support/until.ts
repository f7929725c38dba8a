import { setTimeout as sleep } from "node:timers/promises";

/** Only a bound on a test that would otherwise hang. */
export const PATIENCE = 90_000;

/** Tries until it neither throws nor gives false or undefined. */
export async function until<T>(
  attempt: () => T | PromiseLike<T>,
  patience = PATIENCE,
): Promise<Exclude<T, false | undefined>> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      const result = await attempt();
      if (result !== false && result !== undefined) return result as Exclude<T, false | undefined>;
      throw new Error(`it never happened: ${String(attempt)}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(25);
  }
}

/** An assertion that comes to pass. */
export const eventually = (check: () => unknown, patience?: number) =>
  until(async () => (await check(), true), patience);
