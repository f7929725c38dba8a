// Only a worker can wait for an entry in the middle of a call, so even `squall init` learns a fork's plan in one.
import type { PlannedTarget, SnapshotTarget } from "../../contract/target.js";
import type { ForkServer } from "../../protocol/fork.js";
import { Pool } from "../pool.js";
import { planned } from "../targets.js";
import { Forks } from "./forks.js";

/** Afterwards the cache has all that was read. */
export async function withForkPlan(target: SnapshotTarget, server: ForkServer): Promise<PlannedTarget> {
  const pool = new Pool(1, () => undefined, new Forks(server));
  try {
    return (await planned(pool.first, target)) as PlannedTarget;
  } finally {
    await pool.close();
  }
}
