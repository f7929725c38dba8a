import type { Now } from "../../../core/chain/chain.js";
import { SuiteError } from "../../../core/errors.js";
import type { SorobanChain } from "../chain.js";
import type { ResourceLimits, TtlSettings } from "../network.js";
import type { RawEntry } from "../sandbox/addon.js";

/** A whole ledger as plain data, for another process. */
export interface LedgerImage {
  readonly now: Now;
  /** Undefined for a network that is known only by its id. */
  readonly passphrase: string | undefined;
  readonly ttl: TtlSettings;
  readonly limits: ResourceLimits;
  readonly entries: readonly RawEntry[];
  /** By address. */
  readonly names: ReadonlyMap<string, string>;
}

export function imageOf({ now, network, ttl, limits, sandbox, directory, fetcher }: SorobanChain): LedgerImage {
  if (fetcher.isFork)
    throw new SuiteError("a suite that forks holds only the entries that it read, so it cannot be served", null);
  const [mock] = [...directory.mocks].find(([, kind]) => kind === "custom") ?? [];
  if (mock !== undefined)
    throw new SuiteError(
      `the mock ${directory.names.get(mock)} is the suite's TypeScript, so it cannot be served`,
      null,
    );
  return { now, passphrase: network.passphrase, ttl, limits, entries: sandbox.entries(true), names: directory.names };
}
