import { availableParallelism } from "node:os";
import { positiveCount } from "../core/suite/settings.js";
import { validate } from "../core/validate.js";

const MOST_WORKERS = 256;

export const workerCount = positiveCount.max(MOST_WORKERS, `expected at most ${MOST_WORKERS}`);

export function defaultWorkerCount(): number {
  const given = process.env.SQUALL_WORKERS;
  if (!given) return Math.min(availableParallelism(), MOST_WORKERS);
  return validate(workerCount, Number(given), `SQUALL_WORKERS is ${JSON.stringify(given)}`);
}
