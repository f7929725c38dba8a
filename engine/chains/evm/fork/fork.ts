// One fork's accounts and slots, which all the workers of a run share. They are all of one block.
import { createHash } from "node:crypto";
import type { RemoteState } from "../../../contract/chain-tools.js";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { prepareToWrite, writeWhole } from "../../../io/files.js";
import type { EvmForkHead, FetchedEntry, ForkSource } from "../../../protocol/fork.js";
import type { Origin } from "../../../protocol/report.js";
import { grouped } from "../../../wording/text.js";
import { WORD_DIGITS } from "../hex.js";
import { type EvmForkCache, printCache, readCache } from "./cache-file.js";
import { RpcClient } from "./rpc-client.js";

const SAVE_EVERY_MILLISECONDS = 2000;

/** Balances and nonces change all the time, and set-up gives its actors their own. */
const codeOrValue = (key: string, entry: string): string => (key.includes(" ") ? entry : entry.slice(2 * WORD_DIGITS));

export class EvmFork implements RemoteState {
  private cache: EvmForkCache | undefined;
  private client: RpcClient | undefined;
  private opening: Promise<EvmForkHead> | undefined;
  private savedAt = 0;
  private isSaved = true;

  constructor(
    private readonly source: ForkSource,
    private readonly signal: AbortSignal,
  ) {
    this.cache = source.refresh ? undefined : readCache(source.cache);
  }

  head(): Promise<EvmForkHead> {
    return (this.opening ??= this.open());
  }

  async entry([key = ""]: readonly string[]): Promise<FetchedEntry> {
    const { entries, block } = this.cache as EvmForkCache;
    if (entries[key] === undefined) {
      const client = this.client ?? (await this.connect(`lacks ${key.replace(" ", "'s slot 0x")}`));
      entries[key] = await client.entry(key, block);
      this.isSaved = false;
      if (Date.now() - this.savedAt > SAVE_EVERY_MILLISECONDS) this.save();
    }
    return { key, entry: entries[key], fetched_at: block };
  }

  save(): void {
    if (this.cache && !this.isSaved) writeWhole(this.source.cache, printCache(this.cache));
    this.savedAt = Date.now();
    this.isSaved = true;
  }

  describe(origin: Origin): Origin {
    this.save();
    const cache = this.cache as EvmForkCache;
    const hash = createHash("sha256").update(printCache(cache)).digest("hex");
    return { ...origin, hash, entries: Object.keys(cache.entries).length };
  }

  private get file(): string {
    return displayPath(this.source.cache);
  }

  private async open(): Promise<EvmForkHead> {
    const { hasNoSuite, rpc, refresh } = this.source;
    const isToCheck = this.cache !== undefined && hasNoSuite === true && rpc !== undefined;
    if (!this.cache) await this.connect(refresh ? "is to be refreshed" : "does not exist");
    const doubt = isToCheck ? await this.requireCurrent(rpc) : undefined;
    const { chain_id, block, timestamp } = this.cache as EvmForkCache;
    return { chain_id, ledger: block, timestamp, doubt };
  }

  /**
   * To go on would judge code or state that is gone, and to fork afresh would lose what saved repros were found on.
   * With the server down the cache can still show a violation, so that gives a doubt.
   */
  private async requireCurrent(rpc: string): Promise<string | undefined> {
    const { entries, block, block_hash } = this.cache as EvmForkCache;
    const client = new RpcClient({ ...this.source, rpc, retries: 1 }, this.signal);
    const latest = await client.latest().catch(() => undefined);
    const asItIs = `To run on it as it is, give --fork ${this.file}.`;
    if (!latest)
      return `${client.name} did not answer, so the network may have changed since block ${grouped(block)}. ${asItIs}`;
    const checked = await this.connect("cannot be checked");
    for (const [key, entry] of latest.block_hash === block_hash ? [] : Object.entries(entries)) {
      if (codeOrValue(key, await checked.entry(key, latest.block)) === codeOrValue(key, entry)) continue;
      const advice = `To replace it with the latest state, add --refresh. ${asItIs}`;
      throw new SuiteError(`entries in ${this.file}, of block ${grouped(block)}, have since changed. ${advice}`, null);
    }
    return undefined;
  }

  /** @param need What the cache does not do, as the end of a sentence about it. */
  private async connect(need: string): Promise<RpcClient> {
    const { rpc, cache: path, hasNoSuite } = this.source;
    const lack = hasNoSuite ? "--fork has no URL" : "world.fork has no `rpc`";
    if (rpc === undefined) throw new SuiteError(`${lack}, and ${this.file} ${need}`, null);
    prepareToWrite(path);
    const client = new RpcClient({ ...this.source, rpc }, this.signal);
    const chain_id = await client.chainId();
    const { cache } = this;
    if (cache && (cache.chain_id !== chain_id || cache.block_hash !== (await client.hashOf(cache.block)))) {
      const own = `block ${grouped(cache.block)} of chain ${cache.chain_id}`;
      throw new SuiteError(
        `${this.file} is of ${own}, which ${client.name} does not have. Delete the file to fork afresh.`,
        null,
      );
    }
    this.cache ??= { chain_id, ...(await client.latest()), entries: {} };
    return (this.client = client);
  }
}
