// A thread inside each worker. It can speak when the suite's code has the main thread and will not give it back.
import { writeSync } from "node:fs";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import { ACTIVITY, type Distress, DISTRESS_FD } from "../protocol/messages.js";

const [BEATS, CURRENT, LIMIT] = [0, 1, 2];
const CHECK_EVERY_MILLISECONDS = 100;

const signal = (distress: Distress): void => void writeSync(DISTRESS_FD, `${JSON.stringify(distress)}\n`);

export class Watchdog {
  private readonly shared = new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));

  constructor() {
    this.limit = Infinity;
    this.enter(ACTIVITY.idle);
    new Worker(new URL(import.meta.url), { workerData: this.shared }).unref();
    // Idle, the main thread shows that it is still turning: the suite may have left a timer behind.
    setInterval(() => {
      if (this.shared[CURRENT] === ACTIVITY.idle) this.enter(ACTIVITY.idle);
    }, CHECK_EVERY_MILLISECONDS).unref();
    process.on("exit", () => {
      if (process.connected) signal({ kind: "exited", activity: this.shared[CURRENT] as number });
    });
  }

  set limit(milliseconds: number) {
    Atomics.store(this.shared, LIMIT, Math.min(milliseconds, 2 ** 31 - 1));
  }

  enter(activity: number): void {
    Atomics.store(this.shared, CURRENT, activity);
    Atomics.add(this.shared, BEATS, 1);
  }
}

function keepWatch(shared: Int32Array): void {
  const parent = process.ppid;
  // Counting checks, and not the clock, forgives a machine that was asleep.
  let [lastBeats, silence] = [-1, 0];
  setInterval(() => {
    if (process.ppid !== parent) process.kill(process.pid, "SIGKILL");
    const [beats, activity, limit] = [BEATS, CURRENT, LIMIT].map((at) => Atomics.load(shared, at)) as [
      number,
      number,
      number,
    ];
    silence = beats === lastBeats ? silence + CHECK_EVERY_MILLISECONDS : 0;
    lastBeats = beats;
    if (silence >= (activity === ACTIVITY.idle ? Math.max(limit, 10_000) : limit))
      signal({ kind: "stuck", activity, milliseconds: limit });
  }, CHECK_EVERY_MILLISECONDS);
}

if (!isMainThread) keepWatch(workerData as Int32Array);
