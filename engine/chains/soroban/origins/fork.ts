import { resolve } from "node:path";
import * as z from "zod";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { type Duration, searchOptionFields, timeoutOf } from "../../../core/suite/settings.js";
import { validate } from "../../../core/validate.js";
import type { ForkHead, ForkLink, ForkSource } from "../../../protocol/fork.js";
import { rpcHeaders, rpcUrl } from "../../../io/server-options.js";
import { networkNamed } from "../network.js";
import { addon, type RawEntry } from "../sandbox/addon.js";
import { nonceOwner, SETTINGS_USED, settingKey } from "../sandbox/ledger-key.js";
import { scval } from "../sandbox/scval.js";
import type { SetUp } from "../set-up.js";
import { beginFrom } from "./begin.js";
import { watchAssumptions } from "./call-assumptions.js";
import { ForkDrift } from "./fork-drift.js";

export interface ForkOptions {
  /** The URL of a Stellar RPC server. Without one, every entry that is read must be in the cache. */
  readonly rpc: string | URL | undefined;
  /** The file that keeps what was fetched, relative to the suite's. The default is `<suite>.fork.json`. */
  readonly cache?: string;
  /** Sent with each request, as for an API key. Neither they nor the URL are stored. */
  readonly headers?: Readonly<Record<string, string>>;
  /** How long one request may take. The default is 10 s. */
  readonly timeout?: Duration;
  /** How often a request that failed is sent again. The default is 4. */
  readonly retries?: number;
  /** Forks afresh, and fetches at once all that the cache holds, so that it comes from one ledger. */
  readonly refresh?: boolean;
  /** The ids of entries to read at once, since a fork lists only what set-up has read. An id is a LedgerKey in base64. */
  readonly entries?: readonly string[];
}

/** What a fork needs of the suite's surroundings. */
export interface ForkSite {
  readonly folder: string;
  readonly defaultCache: string;
  readonly link: ForkLink | undefined;
}

/** For a world that belongs to no suite. */
export const NOWHERE: ForkSite = { folder: ".", defaultCache: "", link: undefined };

function isLedgerKey(id: string): boolean {
  try {
    addon().checkEntry({ key: Buffer.from(id, "base64") });
    return true;
  } catch {
    return false;
  }
}

const NO_ID = "expected an entry's id, which is its LedgerKey in base64";

const forkOptions = z.strictObject({
  rpc: z.preprocess((url) => (url instanceof URL ? url.href : url), rpcUrl.optional()),
  cache: z.string().min(1, "expected a path").optional(),
  headers: rpcHeaders.default({}),
  timeout: searchOptionFields.timeout,
  retries: z.int().min(0).max(20).default(4),
  refresh: z.boolean().default(false),
  entries: z.array(z.base64(NO_ID).refine(isLedgerKey, NO_ID)).default([]),
});

/** The same entry for each of the suite's other addresses: one who asks for a balance will ask for the rest. */
function siblingsOf(key: Buffer, addresses: Iterable<string>): Buffer[] {
  const values = [...addresses].map(scval.address);
  const named = values.find((value) => key.includes(value));
  if (!named) return [];
  const at = key.indexOf(named);
  return values.map((value) => Buffer.concat([key.subarray(0, at), value, key.subarray(at + named.length)]));
}

export function fork(setUp: SetUp, options: ForkOptions, { folder, defaultCache, link }: ForkSite): void {
  const { rpc, cache = defaultCache, timeout, entries, ...rest } = validate(forkOptions, options, "world.fork");
  const { chain, origins } = setUp;
  if (origins.length > 0) throw new SuiteError("a suite can fork one network, and cannot also load a snapshot");
  if (!link) throw new SuiteError("world.fork works only in a suite that Squall runs");
  const timeoutMilliseconds = timeoutOf({ timeout });
  const source: ForkSource = { ...rest, rpc, cache: resolve(folder, cache), timeoutMilliseconds };
  const file = displayPath(source.cache);
  const { network_passphrase, protocol, ledger, timestamp } = link.open(source) as ForkHead;
  const drift = new ForkDrift(chain, ledger);
  watchAssumptions(chain, drift);
  chain.fetcher.fork((keys): RawEntry => {
    const [key] = keys as [Buffer];
    // Squall's own signatures take a new nonce in each ledger, and have never been sent anywhere.
    if (chain.keyring.has(nonceOwner(key))) return { key };
    const fetched = link.fetch(
      source,
      [...keys, ...siblingsOf(key, chain.directory.names.keys())].map((it) => it.toString("base64")),
    );
    drift.add(fetched);
    const { entry, live_until } = fetched;
    return entry === null ? { key } : { key, entry: Buffer.from(entry, "base64"), liveUntil: live_until };
  });
  chain.fetcher.readAll([...SETTINGS_USED.map(settingKey), ...entries.map((id) => Buffer.from(id, "base64"))]);
  const beginning = { network: networkNamed(network_passphrase), now: { ledger, timestamp: BigInt(timestamp) } };
  // The hash and the count are known when the run ends.
  beginFrom(setUp, { kind: "fork", file, hash: "", entries: 0, notes: [] }, { ...beginning, protocol });
}
