import { StrKey, xdr } from "@stellar/stellar-sdk/base";
import * as z from "zod";
import type { Included } from "./history.js";
import { encoded, ifValid, invalidParams, invalidRequest, method, rangeOf, xdrFormat } from "./wire.js";

const DEFAULT_LIMIT = 100;
const MOST_EVENTS = 10_000;
const LEDGERS_SCANNED = 10_000;
const MOST_FILTERS = 5;
const MOST_SEGMENTS = 4;
const LAST_32 = 0xffff_ffff;
/** An id holds the ledger, then 20 bits for the transaction, counted from 1, and 12 for the operation. */
const FIRST_TRANSACTION = 1 << 12;

const segment = z
  .string()
  .refine(
    (it) => it === "*" || it === "**" || ifValid(() => xdr.ScVal.fromXdr(it, "base64")),
    "expected *, ** or an ScVal",
  );
const fixedPart = (segments: readonly string[]): readonly string[] =>
  segments.at(-1) === "**" ? segments.slice(0, -1) : segments;
const topic = z
  .array(segment)
  .min(1, "topic must have at least 1 segment")
  .refine((it) => fixedPart(it).length <= MOST_SEGMENTS, `topic cannot have more than ${MOST_SEGMENTS} segments`)
  .refine((it) => !fixedPart(it).includes("**"), "wildcard '**' is only allowed as the last segment");
const filter = z.object({
  type: z
    .string()
    .regex(/^((system|contract)(,|$))*$/, "if set, type must be either 'system' or 'contract'")
    .default(""),
  contractIds: z
    .array(z.string().refine((it) => StrKey.isValidContract(it), "contract ID invalid"))
    .max(MOST_FILTERS, `maximum ${MOST_FILTERS} contract IDs per filter`)
    .default([]),
  topics: z.array(topic).max(MOST_FILTERS, `maximum ${MOST_FILTERS} topics per filter`).default([]),
});
const pagination = z.object({
  cursor: z
    .string()
    .regex(/^(\d{19}-\d{10})?$/, "expected a cursor that getEvents gave")
    .default(""),
  limit: z.uint32().default(0),
});

const idOf = (ledger: number, place: number, event: number): string =>
  `${String((BigInt(ledger) << 32n) + BigInt(place)).padStart(19, "0")}-${String(event).padStart(10, "0")}`;

interface Emitted {
  readonly id: string;
  readonly type: string;
  readonly contractId: string;
  readonly body: xdr.ContractEventV0;
  readonly within: Included;
}

function eventsOf(within: Included): Emitted[] {
  return (within.meta.operations[0]?.events ?? []).map(({ type, contractId, body }, at) => ({
    id: idOf(within.at.ledger, FIRST_TRANSACTION, at),
    type: type.name,
    contractId: contractId ? StrKey.encodeContract(contractId.value) : "",
    body: body.v0,
    within,
  }));
}

function passes({ type, contractId, body }: Emitted, wanted: z.infer<typeof filter>): boolean {
  const fits = (segments: readonly string[]): boolean => {
    const fixed = fixedPart(segments);
    const isLongEnough = fixed === segments ? body.topics.length === fixed.length : body.topics.length >= fixed.length;
    return isLongEnough && fixed.every((it, at) => it === "*" || it === body.topics[at]?.toXdr("base64"));
  };
  return (
    (wanted.type === "" || wanted.type.split(",").includes(type)) &&
    (wanted.contractIds.length === 0 || wanted.contractIds.includes(contractId)) &&
    (wanted.topics.length === 0 || wanted.topics.some(fits))
  );
}

export const getEvents = method(
  {
    startLedger: z.uint32().default(0),
    endLedger: z.uint32().default(0),
    filters: z.array(filter).max(MOST_FILTERS, `maximum ${MOST_FILTERS} filters per request`).default([]),
    pagination: pagination.default({ cursor: "", limit: 0 }),
    xdrFormat,
  },
  ({ startLedger, endLedger, filters, pagination: { cursor, limit }, xdrFormat: format }, { history }) => {
    if (cursor && (startLedger || endLedger)) throw invalidParams("ledger ranges and cursor cannot both be set");
    if (!cursor && !startLedger) throw invalidParams("startLedger must be positive");
    if (limit > MOST_EVENTS) throw invalidParams(`limit must not exceed ${MOST_EVENTS}`);
    const first = cursor ? Number(BigInt(cursor.slice(0, 19)) >> 32n) : startLedger;
    const { oldest, latest } = history;
    if (first < oldest.ledger || first > latest.ledger)
      throw invalidRequest(`startLedger must be within the ledger range: ${oldest.ledger} - ${latest.ledger}`);
    const end = Math.min(first + LEDGERS_SCANNED, latest.ledger + 1, endLedger || Infinity);
    const page = history.transactions
      .filter(({ at }) => at.ledger >= first && at.ledger < end)
      .flatMap(eventsOf)
      .filter((event) => event.id > cursor && (filters.length === 0 || filters.some((it) => passes(event, it))))
      .slice(0, limit || DEFAULT_LIMIT);
    return {
      events: page.map(({ id, type, contractId, body, within: { at, hash } }) => ({
        type,
        ledger: at.ledger,
        ledgerClosedAt: new Date(Number(at.timestamp) * 1000).toISOString().replace(".000", ""),
        contractId,
        id,
        operationIndex: 0,
        transactionIndex: 1,
        txHash: hash,
        inSuccessfulContractCall: true,
        ...encoded(format, { topic: body.topics, value: body.data }),
      })),
      cursor: page.length === (limit || DEFAULT_LIMIT) ? page.at(-1)?.id : idOf(end - 1, LAST_32, LAST_32),
      ...rangeOf(history),
    };
  },
);
