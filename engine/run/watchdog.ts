import { Worker } from "node:worker_threads";
import { packagePath } from "../package/info.js";
import { ACTIVITY } from "../protocol/messages.js";
import { BEATS, CHECK_EVERY_MILLISECONDS, CURRENT, LIMIT, signal, type WatchdogData } from "./heartbeat.js";

/** Tells the watchdog's thread what the worker's main thread is running. */
export class Watchdog {
  private readonly shared = new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));
  private isLifted = false;

  constructor(parent: number) {
    this.limit = Infinity;
    this.enter(ACTIVITY.idle);
    const workerData: WatchdogData = { shared: this.shared, parent };
    new Worker(packagePath("dist/lib/watchdog-thread.js"), { workerData }).unref();
    // Idle, the main thread shows that it is still turning: the suite may have left a timer behind.
    setInterval(() => {
      if (this.shared[CURRENT] === ACTIVITY.idle) this.enter(ACTIVITY.idle);
    }, CHECK_EVERY_MILLISECONDS).unref();
    process.on("exit", () => {
      if (process.connected) signal({ kind: "exited", activity: this.shared[CURRENT] as number });
    });
  }

  set limit(milliseconds: number) {
    if (!this.isLifted) Atomics.store(this.shared, LIMIT, Math.min(milliseconds, 2 ** 31 - 1));
  }

  /** For good: a debugger may hold the main thread for as long as it likes. */
  lift(): void {
    this.limit = Infinity;
    this.isLifted = true;
  }

  /** Time that is spent waiting for the parent or a compiler is not the suite's. */
  excusing<T>(wait: () => T): T {
    const limit = Atomics.exchange(this.shared, LIMIT, 2 ** 31 - 1);
    try {
      return wait();
    } finally {
      Atomics.add(this.shared, BEATS, 1);
      Atomics.store(this.shared, LIMIT, limit);
    }
  }

  /** Work that waits is stuck only if it keeps the main thread from turning. */
  async whileTurning<T>(activity: number, work: () => Promise<T>): Promise<T> {
    const beat = setInterval(() => this.enter(activity), CHECK_EVERY_MILLISECONDS);
    this.enter(activity);
    try {
      return await work();
    } finally {
      clearInterval(beat);
    }
  }

  enter(activity: number): void {
    Atomics.store(this.shared, CURRENT, activity);
    Atomics.add(this.shared, BEATS, 1);
  }
}
