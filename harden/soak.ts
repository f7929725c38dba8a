// Repeats the stateful tests in one process, so that whatever one leaves in memory meets the next.
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { ROOT } from "../bench/figures.js";
import { inWeightedOrder, randomFrom } from "../engine/core/values/random.js";
import { sha256 } from "../engine/chains/soroban/network.js";
import { type Profile, SEED } from "./profiles.js";

/** For each round, a shuffled order and its reverse. */
export const soakOrders = ({ soaked, soakRounds }: Profile): string[][] =>
  Array.from({ length: soakRounds }, (_, round) => [
    ...inWeightedOrder(
      soaked,
      soaked.map(() => 1),
      randomFrom(SEED, round),
    ),
  ]).flatMap((order) => [order, order.toReversed()]);

export const soakArguments = (order: readonly string[]): string[] => [
  ...["--import", "tsx", "--test-reporter=spec", join(ROOT, "harden/soak-process.ts")],
  ...order.map((name) => join(ROOT, "test", `${name}.test.ts`)),
];

/** A socket with no file, which the system frees however its holder ends. It gives the function that frees it sooner. */
export async function takeSoakLock(scope = ROOT): Promise<() => void> {
  const lock = createServer()
    .listen(`\0squall-soak-${sha256(scope).toString("hex")}`)
    .unref();
  await once(lock, "listening").catch(() => {
    throw new Error("another soak is running in this checkout");
  });
  return () => lock.close();
}
