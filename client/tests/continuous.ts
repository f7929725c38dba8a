// Notices when what a suite is made from has changed. It polls, as a Wasm is often in a folder that nobody watches.
import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type * as vscode from "vscode";

const POLL_MILLISECONDS = 400;

const stampOf = (path: string): Promise<string> =>
  stat(path).then(
    ({ mtimeMs, size }) => `${mtimeMs} ${size}`,
    () => "absent",
  );

const hashOf = (path: string): Promise<string> =>
  readFile(path).then(
    (bytes) => createHash("sha256").update(bytes).digest("hex"),
    () => "absent",
  );

export class InputWatch {
  private readonly seen = new Map<string, { stamp: string; hash: string }>();

  /** Those whose contents differ from the last look. A build that writes the same bytes again must start no run. */
  async look(paths: readonly string[]): Promise<string[]> {
    const changed: string[] = [];
    for (const path of new Set(paths)) {
      const known = this.seen.get(path);
      const stamp = await stampOf(path);
      if (known?.stamp === stamp) continue;
      const hash = await hashOf(path);
      this.seen.set(path, { stamp, hash });
      if (known && known.hash !== hash) changed.push(path);
    }
    return changed;
  }

  /** Waits for a change, and then for the writing to end. It gives none once it is cancelled. */
  async nextChange(paths: () => readonly string[], token: vscode.CancellationToken): Promise<string[]> {
    const changed: string[] = [];
    while (!token.isCancellationRequested) {
      const fresh = await this.look(paths());
      if (fresh.length === 0 && changed.length > 0) return changed;
      changed.push(...fresh);
      await sleep(POLL_MILLISECONDS);
    }
    return [];
  }
}
