// Waiting for a ledger to show what a facilitator says that it has sent.
import { setTimeout as sleep } from "node:timers/promises";

export const PATIENCE_MILLISECONDS = 3000;
const POLL_MILLISECONDS = 50;

/** After one wait in vain it waits no more, as a facilitator that invents its receipts would cost that time at each. */
export class Patience {
  private hasWaitedInVain = false;

  /** Gives what `look` first finds, or undefined if it finds nothing in time. */
  async awaiting<T>(look: () => T | undefined | Promise<T | undefined>): Promise<T | undefined> {
    const deadline = performance.now() + (this.hasWaitedInVain ? 0 : PATIENCE_MILLISECONDS);
    for (;;) {
      const found = await look();
      if (found !== undefined) return found;
      if (performance.now() >= deadline) break;
      await sleep(POLL_MILLISECONDS);
    }
    this.hasWaitedInVain = true;
    return undefined;
  }
}
