import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import type { FetchedEntry, ForkHead, ForkSource } from "../../../protocol/fork.js";
import type { Origin } from "../../../protocol/report.js";
import { sha256 } from "../network.js";
import { lastModified } from "../sandbox/ledger-key.js";
import { counted, grouped } from "../../../wording/text.js";
import { prepareToWrite, writeWhole } from "../../../io/files.js";
import { type ForkCache, printCache, readCache } from "./cache-file.js";
import { describeKey, keyOf } from "./key-text.js";
import { MOST_KEYS, RpcClient } from "./rpc-client.js";

const SAVE_EVERY_MILLISECONDS = 2000;
/** A ledger may close between two requests. */
const MOST_TRIES_AT_ONE_LEDGER = 3;

/** One fork's entries, which all the workers of a run share. It answers one question at a time. */
export class Fork {
  private cache: ForkCache | undefined;
  /** Fetched on a guess. One enters the cache only once it is read, so the cache is the same for any number of workers. */
  private readonly ahead = new Map<string, FetchedEntry>();
  private client: RpcClient | undefined;
  /** Those of the cache that `refresh` replaces. */
  private readonly keysToRefresh: readonly string[];
  /** The latest ledger at which no entry had changed since it was fetched. */
  private unchangedAt = 0;
  private hasChanged = false;
  private savedAt = 0;
  private isSaved = true;

  constructor(
    private readonly source: ForkSource,
    private readonly signal: AbortSignal,
  ) {
    const cache = readCache(source.cache);
    this.keysToRefresh = source.refresh ? [...(cache?.entries.keys() ?? [])] : [];
    if (!source.refresh) this.cache = cache;
  }

  async head(): Promise<ForkHead> {
    if (!this.cache) await this.connect(this.source.refresh ? "is to be refreshed" : "does not exist");
    else if (this.source.hasNoSuite && this.source.rpc !== undefined && !this.client) await this.requireCurrent();
    return (this.cache as ForkCache).head;
  }

  async entry(keys: readonly string[]): Promise<FetchedEntry> {
    const [key = ""] = keys;
    const { head, entries } = this.cache as ForkCache;
    const known = entries.get(key);
    if (known) return known;
    if (!this.ahead.has(key)) {
      const wanted = [...new Set(keys)].filter((it) => !entries.has(it) && !this.ahead.has(it)).slice(0, MOST_KEYS);
      const client = this.client ?? (await this.connect(`lacks ${describeKey(key)}`));
      for (const fetched of await client.entries(wanted, head.ledger)) this.ahead.set(fetched.key, fetched);
    }
    const fetched = this.ahead.get(key) as FetchedEntry;
    const isLateAbsence = fetched.entry === null && fetched.fetched_at > head.ledger;
    const mayBeRemoved = isLateAbsence && (await this.hasChangedBy(fetched.fetched_at));
    const entry = mayBeRemoved ? { ...fetched, may_be_removed: true } : fetched;
    entries.set(key, entry);
    this.isSaved = false;
    if (Date.now() - this.savedAt > SAVE_EVERY_MILLISECONDS) this.save();
    return entry;
  }

  save(): void {
    if (this.cache && !this.isSaved) writeWhole(this.source.cache, printCache(this.cache));
    this.savedAt = Date.now();
    this.isSaved = true;
  }

  /** As the cache now stands. */
  describe(origin: Origin): Origin {
    this.save();
    const cache = this.cache as ForkCache;
    const { ledger } = cache.head;
    const entries = [...cache.entries.values()];
    const late = entries.filter(({ fetched_at }) => fetched_at > ledger);
    const last = late.reduce((most, { fetched_at }) => Math.max(most, fetched_at), ledger);
    const changed = late.filter(({ entry }) => entry !== null && lastModified(entry) > ledger).length;
    const drift = [
      `The network moved on: ${counted(late.length, "entry", "entries")} came from later ledgers, up to ${grouped(last)}.`,
      changed > 0
        ? `${grouped(changed)} of them had changed. A verdict that rests on one is inconclusive.`
        : "None that exists had changed.",
    ].join(" ");
    const hash = sha256(printCache(cache)).toString("hex");
    const notes = [...origin.notes, ...(late.length > 0 ? [drift] : [])];
    return { ...origin, hash, entries: entries.length, last_fetched_at: last, notes };
  }

  /** To go on would judge code or state that is gone, and to fork afresh would lose what saved repros were found on. */
  private async requireCurrent(): Promise<void> {
    const client = await this.connect("cannot be checked");
    if (!(await this.hasChangedBy((await client.latest()).ledger))) return;
    const file = displayPath(this.source.cache);
    const { ledger } = (this.cache as ForkCache).head;
    const advice = `To replace it with the latest state, add --refresh. To run on it as it is, give --fork ${file}.`;
    throw new SuiteError(`entries in ${file}, of ledger ${grouped(ledger)}, have since changed. ${advice}`, null);
  }

  /** While nothing that was fetched has changed, a later ledger has it all, beside whatever that ledger lacks. */
  private async hasChangedBy(ledger: number): Promise<boolean> {
    if (ledger <= this.unchangedAt) return false;
    if (this.hasChanged) return true;
    const known = new Map([...this.ahead, ...(this.cache as ForkCache).entries]);
    // Code is large, and never changes.
    const keys = [...known.keys()].filter((key) => (keyOf(key)?.kind ?? "code") !== "code");
    const present = await (this.client as RpcClient).allEntries(keys, ledger);
    this.hasChanged = present.some(({ key, entry }) => entry !== known.get(key)?.entry);
    if (!this.hasChanged) this.unchangedAt = ledger;
    return this.hasChanged;
  }

  /** Takes the latest ledger, with all that is to be refreshed. */
  private async begin(client: RpcClient, network_passphrase: string): Promise<ForkCache> {
    for (let tries = 1; ; tries++) {
      const latest = await client.latest();
      const fetched = await client.allEntries(this.keysToRefresh, latest.ledger);
      const isOfOneLedger = fetched.every(({ fetched_at }) => fetched_at === latest.ledger);
      if (!isOfOneLedger && tries < MOST_TRIES_AT_ONE_LEDGER) continue;
      for (const entry of fetched) this.ahead.set(entry.key, entry);
      return { head: { network_passphrase, ...latest }, entries: new Map() };
    }
  }

  /** @param need What the cache does not do, as the end of a sentence about it. */
  private async connect(need: string): Promise<RpcClient> {
    const { rpc, cache: path, hasNoSuite } = this.source;
    const file = displayPath(this.source.cache);
    const lack = hasNoSuite ? "--fork has no URL" : "world.fork has no `rpc`";
    if (rpc === undefined) throw new SuiteError(`${lack}, and ${file} ${need}`, null);
    prepareToWrite(path);
    const client = new RpcClient({ ...this.source, rpc }, this.signal);
    const passphrase = await client.passphrase();
    this.cache ??= await this.begin(client, passphrase);
    const own = this.cache.head.network_passphrase;
    if (passphrase !== own)
      throw new SuiteError(
        `${file} is of "${own}", and ${client.name} serves "${passphrase}". Delete it, or ${hasNoSuite ? "run in another folder" : "name another `cache`"}.`,
        null,
      );
    // No contract is ever removed, so one that is gone shows a network that has been reset.
    const known = [...this.cache.entries.values()].find(({ key, entry }) => entry && keyOf(key)?.kind === "instance");
    const [now] = known ? await client.entries([known.key], this.cache.head.ledger) : [];
    if (now?.entry === null)
      throw new SuiteError(
        `${file} has ${describeKey(now.key)} and ${client.name} does not, so it serves another ledger. Delete the file to fork afresh.`,
        null,
      );
    return (this.client = client);
  }
}
