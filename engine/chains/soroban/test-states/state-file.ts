// A test's state as Squall keeps it: a snapshot without the workspace's code, and with a part that says who is who.
import * as z from "zod";
import { declaredName } from "../../../core/suite/suite-builder.js";
import { contractOption, tryAddressToXdr } from "../address.js";
import { MOST_DECIMALS } from "../mock/shipped/oracle.js";
import { type SnapshotJson, UnfitSnapshot } from "./snapshot-json.js";

export const STATE_FORMAT = "squall-state-v1";

const person = z.string().refine((it) => /^[GC]/.test(it) && tryAddressToXdr(it), "expected an address");
const named = { name: declaredName, address: contractOption };
const price = z.string().regex(/^[1-9]\d{0,37}$/, "expected a price, in digits");

const feedSchema = z.object({
  decimals: z.int().min(0).max(MOST_DECIMALS),
  /** That of every asset which has none of its own. */
  price: price.optional(),
  /** By a token's address, or by a symbol. */
  prices: z.record(z.string(), price),
});

const castSchema = z.object({
  format: z.literal(STATE_FORMAT, `expected "${STATE_FORMAT}". A later release of Squall may have written it.`),
  test: z.string(),
  notes: z.array(z.string()),
  /** The name of the file of Wasm that each hash in the ledger stands for. */
  code: z.record(z.string().regex(/^[\da-f]{64}$/), z.string()),
  contracts: z.array(z.object({ ...named, code: z.string() })),
  /** Those that the contracts deal in. One that a contract mints is not to be given out. */
  tokens: z.array(z.object({ ...named, code: z.string().optional(), is_free: z.boolean() })),
  /** The test's own, which are left with no code and no storage. */
  mocks: z.array(z.object({ ...named, feed: feedSchema.optional() })),
  admins: z.array(person),
  users: z.array(person),
});

export type Feed = z.infer<typeof feedSchema>;
export type Cast = z.infer<typeof castSchema>;

/** The test's mocks that are price feeds. */
export const feedsOf = ({ mocks }: Cast): (Cast["mocks"][number] & { feed: Feed })[] =>
  mocks.flatMap(({ feed, ...rest }) => (feed ? { ...rest, feed } : []));

export interface StateFile extends SnapshotJson {
  readonly cast: Cast;
}

export const withCast = (snapshot: SnapshotJson, cast: Cast): StateFile => ({
  ...snapshot,
  rest: { squall: cast, ...snapshot.rest },
  cast,
});

/** Undefined for a snapshot as a test left it. */
export function asStateFile(snapshot: SnapshotJson): StateFile | undefined {
  if (snapshot.rest.squall === undefined) return undefined;
  const { data, error } = castSchema.safeParse(snapshot.rest.squall);
  if (data) return { ...snapshot, cast: data };
  const { path = [], message = "" } = error.issues[0] ?? {};
  throw new UnfitSnapshot(`has a fault in ${["squall", ...path].join(".")}: ${message}`);
}
