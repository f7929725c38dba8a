// A thread inside each worker. It can speak when the suite's code has the main thread and will not give it back.
import { workerData } from "node:worker_threads";
import { ACTIVITY } from "../protocol/messages.js";
import { BEATS, CHECK_EVERY_MILLISECONDS, CURRENT, LIMIT, signal, type WatchdogData } from "./heartbeat.js";

/** The suite's timeout may be short, and an idle worker on a busy machine slow to get its turn. */
const LEAST_IDLE_LIMIT = 10_000;

const { shared, parent } = workerData as WatchdogData;
// Counting checks, and not the clock, forgives a machine that was asleep.
let lastBeats = -1;
let silence = 0;

setInterval(() => {
  if (process.ppid !== parent) process.kill(process.pid, "SIGKILL");
  // The limit first: one that has just been lowered then comes with the beat before it.
  const limit = Atomics.load(shared, LIMIT);
  const beats = Atomics.load(shared, BEATS);
  const activity = Atomics.load(shared, CURRENT);
  const milliseconds = Math.max(limit, activity === ACTIVITY.idle ? LEAST_IDLE_LIMIT : 0);
  silence = beats === lastBeats ? silence + CHECK_EVERY_MILLISECONDS : 0;
  lastBeats = beats;
  if (silence >= milliseconds) signal({ kind: "stuck", activity, milliseconds });
}, CHECK_EVERY_MILLISECONDS);
