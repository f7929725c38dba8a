import { resolve } from "node:path";
import type { FetchedEntry, AnyForkHead, ForkQuestion, ForkServer } from "../../protocol/fork.js";
import type { Report } from "../../protocol/report.js";
import { openFork } from "../../chains/registry.js";
import type { RemoteState } from "../../contract/chain-tools.js";

/** The parent's end of every fork in a run. */
export class Forks {
  private readonly forks = new Map<string, RemoteState>();
  private readonly closing = new AbortController();
  /** After a failure it stays rejected, so that no other worker goes through the same tries. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly server?: ForkServer) {}

  answer({ source, keys }: ForkQuestion): Promise<AnyForkHead | FetchedEntry> {
    const answer = this.queue.then(async (): Promise<AnyForkHead | FetchedEntry> => {
      const whole = this.server?.cache === source.cache ? { ...source, ...this.server, hasNoSuite: true } : source;
      const fork = this.forks.get(source.cache) ?? (await openFork(whole, this.closing.signal));
      this.forks.set(source.cache, fork);
      return keys ? fork.entry(keys) : fork.head();
    });
    this.queue = answer;
    return answer;
  }

  /** Lets the next suite fetch, after one has failed to. */
  forgetFailure(): void {
    this.queue = this.queue.catch(() => undefined);
  }

  /** Adds what is known only after a run. */
  complete(setup: Report["setup"]): Report["setup"] {
    const origins = setup.origins?.map((origin) => this.forks.get(resolve(origin.file))?.describe(origin) ?? origin);
    return { ...setup, origins };
  }

  /** What was fetched before a failure is kept. */
  close(): void {
    this.closing.abort();
    for (const fork of this.forks.values()) fork.save();
  }
}
