// A worker's end of its forks. If a fetch fails the parent ends the worker, so no suite can catch that and go on.
import { readSync, writeSync } from "node:fs";
import { type FetchedEntry, FORK_FD, type AnyForkHead, type ForkLink, type ForkQuestion } from "../../protocol/fork.js";
import type { Watchdog } from "../watchdog.js";

function ask(question: ForkQuestion): unknown {
  const line = Buffer.from(`${JSON.stringify(question)}\n`);
  for (let sent = 0; sent < line.length;) sent += writeSync(FORK_FD, line, sent);
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== line.at(-1)) {
    const chunk = Buffer.allocUnsafe(64 << 10);
    const length = readSync(FORK_FD, chunk);
    if (length === 0) process.kill(process.pid, "SIGKILL");
    chunks.push(chunk.subarray(0, length));
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}

export function linkToParent(watchdog: Watchdog): ForkLink {
  return {
    open: (source) => watchdog.excusing(() => ask({ source }) as AnyForkHead),
    fetch: (source, keys) => watchdog.excusing(() => ask({ source, keys }) as FetchedEntry),
  };
}
