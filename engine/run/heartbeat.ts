// What a worker's main thread and its watchdog's thread have in common.
import { writeSync } from "node:fs";
import { type Distress, DISTRESS_FD } from "../protocol/messages.js";

/** Indexes into the memory that they share. */
export const BEATS = 0;
export const CURRENT = 1;
export const LIMIT = 2;
export const CHECK_EVERY_MILLISECONDS = 100;

export interface WatchdogData {
  readonly shared: Int32Array;
  /** The parent's own word for its id. By the time that the thread starts, the worker may already be an orphan. */
  readonly parent: number;
}

export function signal(distress: Distress): void {
  writeSync(DISTRESS_FD, `${JSON.stringify(distress)}\n`);
}
