// A lock between processes that only saves work: now and then two may hold it, and nothing may depend on it.
// Lock libraries keep a lock alive from a timer, which cannot fire while its holder is blocked.
import { rmSync, writeFileSync } from "node:fs";
import { modifiedAt, textOf } from "./optional-reads.js";

const POLL_MILLISECONDS = 50;
/** A lock is empty only between its making and the writing of its holder's id. */
const LONGEST_EMPTY_MILLISECONDS = 2000;
/** After this the id in a lock may well be another process's. */
const LONGEST_HELD_MILLISECONDS = 5 * 60_000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function isHeld(lock: string): boolean {
  const age = Math.abs(Date.now() - modifiedAt(lock));
  const holder = Number(textOf(lock));
  if (!(holder > 0)) return age < LONGEST_EMPTY_MILLISECONDS;
  return age < LONGEST_HELD_MILLISECONDS && holder !== process.pid && isRunning(holder);
}

function acquire(lock: string): void {
  try {
    while (isHeld(lock)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MILLISECONDS);
    // What is left is the lock of a process that died.
    if (textOf(lock) !== undefined && !isHeld(lock)) rmSync(lock, { force: true });
    writeFileSync(lock, String(process.pid), { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST" && isHeld(lock)) acquire(lock);
  }
}

/** Blocks until no other process holds the lock, and holds it during `work`. */
export function takeTurn<T>(lock: string, work: () => T): T {
  acquire(lock);
  try {
    return work();
  } finally {
    if (textOf(lock) === String(process.pid)) rmSync(lock, { force: true });
  }
}
