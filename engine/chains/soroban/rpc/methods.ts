// Every JSON-RPC method, and the short ones in full.
import { xdr } from "@stellar/stellar-sdk/base";
import * as z from "zod";
import { messageOf } from "../../../core/errors.js";
import { SECONDS_PER_LEDGER } from "../../../core/time/gap.js";
import { version } from "../../../package/info.js";
import { addon } from "../sandbox/addon.js";
import { getEvents } from "./get-events.js";
import { type Included, RETENTION } from "./history.js";
import { simulateTransaction } from "./simulate.js";
import { getTransaction, sendTransaction } from "./transactions.js";
import { BASE_FEE } from "./reserves.js";
import { encoded, ifValid, invalidParams, type Method, method, rangeOf, xdrFormat } from "./wire.js";

const MOST_KEYS = 200;
const PERCENTILES = [10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99];
const FEE_WINDOWS = { soroban: 50, classic: 10 };
/** The last second of the year 9999, past which an event has no date. */
const LAST_SECOND = 253_402_300_799n;

const getLedgerEntries = method(
  { keys: z.array(z.string()), xdrFormat },
  ({ keys, xdrFormat: format }, { store, history }) => {
    if (keys.length > MOST_KEYS)
      throw invalidParams(`key count (${keys.length}) exceeds maximum supported (${MOST_KEYS})`);
    const latestLedger = history.latest.ledger;
    const entries = keys.flatMap((base64, index) => {
      const key = ifValid(() => xdr.LedgerKey.fromXdr(base64, "base64"));
      if (!key) throw invalidParams(`cannot unmarshal key value ${base64.slice(0, 200)} at index ${index}`);
      if (key.type === "ttl") throw invalidParams("ledger ttl entries cannot be queried directly");
      const { entry, liveUntil } = store.read(key) ?? {};
      if (!entry) return [];
      return {
        ...encoded(format, { key, [format === "json" ? "data" : "xdr"]: entry.data, extXdr: entry.ext }),
        lastModifiedLedgerSeq: entry.lastModifiedLedgerSeq,
        // Zero stands for archived.
        liveUntilLedgerSeq: liveUntil !== undefined && liveUntil < latestLedger ? 0 : liveUntil,
      };
    });
    return { entries, latestLedger };
  },
);

/** No ledger is ever full, so every transaction pays the least. */
const getFeeStats = method({}, (_, { history: { latest, oldest, transactions } }) => {
  const statistics = (ledgers: number, isOfKind: (it: Included) => boolean): object => ({
    ...Object.fromEntries(
      ["max", "min", "mode", ...PERCENTILES.map((it) => `p${it}`)].map((it) => [it, String(BASE_FEE)]),
    ),
    transactionCount: String(
      transactions.filter((it) => it.at.ledger > latest.ledger - ledgers && isOfKind(it)).length,
    ),
    ledgerCount: Math.min(ledgers, latest.ledger - oldest.ledger + 1),
  });
  return {
    sorobanInclusionFee: statistics(FEE_WINDOWS.soroban, ({ envelope }) => envelope.sorobanData !== undefined),
    inclusionFee: statistics(FEE_WINDOWS.classic, ({ envelope }) => envelope.sorobanData === undefined),
    latestLedger: latest.ledger,
  };
});

const getLatestLedger = method({}, (_, { history }) => {
  const { id, header, meta } = history.describeLatest();
  const { ledger, timestamp } = history.latest;
  const head = {
    id: id.toString("hex"),
    protocolVersion: addon().protocol(),
    sequence: ledger,
    closeTime: String(timestamp),
  };
  return { ...head, ...encoded("base64", { headerXdr: header, metadataXdr: meta }) };
});

const advanceTime = method(
  { ledgers: z.uint32().min(1).optional(), seconds: z.uint32().optional() },
  (gap, network) => {
    if (gap.ledgers === undefined && gap.seconds === undefined)
      throw invalidParams("give `ledgers`, `seconds` or both");
    const {
      ledgers = Math.max(1, Math.ceil((gap.seconds ?? 0) / SECONDS_PER_LEDGER)),
      seconds = ledgers * SECONDS_PER_LEDGER,
    } = gap;
    try {
      if (network.history.latest.timestamp + BigInt(seconds) > LAST_SECOND)
        throw new Error("that is past the year 9999");
      const { ledger, timestamp } = network.advance({ ledgers, seconds });
      return { latestLedger: ledger, latestLedgerCloseTime: String(timestamp) };
    } catch (error) {
      throw invalidParams(messageOf(error));
    }
  },
);

export function methodsFor(friendbotUrl: () => string): Record<string, Method> {
  return {
    getHealth: method({}, (_, { history }) => ({
      status: "healthy",
      ...rangeOf(history),
      ledgerRetentionWindow: RETENTION,
    })),
    getNetwork: method({}, (_, { rules: { passphrase } }) => ({
      friendbotUrl: friendbotUrl(),
      passphrase,
      protocolVersion: addon().protocol(),
    })),
    getVersionInfo: method({}, () => ({
      version: `squall ${version}`,
      commitHash: "",
      buildTimestamp: "",
      captiveCoreVersion: "",
      protocolVersion: addon().protocol(),
    })),
    getLatestLedger,
    getLedgerEntries,
    simulateTransaction,
    sendTransaction,
    getTransaction,
    getEvents,
    getFeeStats,
    advanceTime,
  };
}
