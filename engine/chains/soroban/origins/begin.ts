// What a snapshot and a fork have in common: the ledger takes their network, time and settings.
import * as z from "zod";
import type { Now } from "../../../core/chain/chain.js";
import { SuiteError } from "../../../core/errors.js";
import { validate } from "../../../core/validate.js";
import type { Origin } from "../../../protocol/report.js";
import { isContract } from "../address.js";
import { type Network, networkOptionFields, type TtlSettings } from "../network.js";
import { addon } from "../sandbox/addon.js";
import { settingKey, STATE_ARCHIVAL } from "../sandbox/ledger-key.js";
import type { SetUp } from "../set-up.js";

export interface Beginning {
  readonly network: Network;
  readonly now: Now;
  readonly protocol: number;
  /** For a ledger that has no entry which gives them. */
  readonly ttl?: TtlSettings;
  readonly hasGaps?: boolean;
}

/** They leave room for the longest TTL, and for waits. */
const LATEST: Now = { ledger: 2 ** 31, timestamp: 2n ** 52n };

const adoptedSettings = z.object({ ttl: networkOptionFields.ttl, limits: networkOptionFields.limits });

export function requireUntouched(setUp: SetUp, what: string): void {
  setUp.require(what);
  if (setUp.hasActed || [...setUp.chain.directory.names.keys()].some(isContract))
    throw new SuiteError(`${what} sets the network and the time, so it must come before any contract, asset or wait`);
}

/** The origin's entries are already in the ledger. */
export function beginFrom(setUp: SetUp, origin: Omit<Origin, "ledger">, beginning: Beginning): void {
  const { chain, origins } = setUp;
  const { network, now, protocol } = beginning;
  const [earlier] = origins;
  if (earlier && !chain.network.id.equals(network.id))
    throw new SuiteError(`${origin.file} is of another network than ${earlier.file}`);
  if (now.ledger > LATEST.ledger || now.timestamp > LATEST.timestamp)
    throw new SuiteError(
      `${origin.file} is at ledger ${now.ledger} and time ${now.timestamp}, past any that can be run`,
    );
  chain.sandbox.configure(network.id, beginning.ttl ?? chain.ttl, chain.limits);
  const { ttl, limits } = chain.sandbox.adoptSettings();
  validate(adoptedSettings, { ttl, limits }, `the network settings in ${origin.file}`);
  const isGiven =
    origin.kind === "fork" || beginning.ttl !== undefined || chain.fetcher.read(settingKey(STATE_ARCHIVAL)).entry;
  const name = isGiven ? { fork: "network", snapshot: "snapshot" }[origin.kind] : chain.ttl.name;
  chain.inherit(network, { ttl: { ...ttl, name }, limits });
  if (!earlier || now.ledger > chain.now.ledger) chain.setTime((setUp.start = now));
  // soroban-sdk's tests leave the network's id as zeros.
  const isOfNetwork = protocol > 0 && network.id.some((byte) => byte > 0);
  const { hasGaps = false } = beginning;
  setUp.originNetworks.push({ file: origin.file, protocol: isOfNetwork ? protocol : undefined, hasGaps });
  const own = addon().protocol();
  const newer = protocol > own ? [`It is of protocol ${protocol}, and Squall's host runs protocol ${own}.`] : [];
  origins.push({ ...origin, ledger: now.ledger, notes: [...origin.notes, ...newer] });
}
