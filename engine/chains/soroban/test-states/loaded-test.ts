// What `world.load` gives a suite for a test's snapshot. Nothing gets a name until the suite asks for it.
import { ADMIN_NAME, USER_NAMES } from "../../../contract/usual-names.js";
import type { Account } from "../auth/actor.js";
import type { Contract } from "../client.js";
import type { MockOracle, OracleAsset } from "../mock/shipped/oracle.js";
import type { World } from "../world.js";
import { isStrkey } from "../address.js";
import { type Cast, type Feed, feedsOf } from "./state-file.js";

export interface LoadedTest {
  /** Those that run one of the files, each named after it: `pool`, and then `pool_2`. */
  readonly contracts: Readonly<Record<string, Contract>>;
  /** By their symbols. A Stellar Asset Contract has `fund`. */
  readonly tokens: Readonly<Record<string, Contract>>;
  /** Squall's price feeds, in place of the test's own. */
  readonly oracles: Readonly<Record<string, MockOracle>>;
  /** `admin`, `admin_2` and so on: those whom the contracts' settings name. */
  readonly admins: readonly Account[];
  /** `alice`, `bob` and so on. Those who did most come first. */
  readonly users: readonly Account[];
}

export const adminName = (at: number): string => (at > 0 ? `${ADMIN_NAME}_${at + 1}` : ADMIN_NAME);
export const userName = (at: number): string => USER_NAMES[at] ?? `user_${at + 1}`;

export const pricesOf = ({ prices }: Feed): { asset: OracleAsset<string>; price: bigint }[] =>
  Object.entries(prices).map(([asset, price]) => ({
    asset: { tag: isStrkey(asset) ? "Stellar" : "Other", values: [asset] },
    price: BigInt(price),
  }));

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

const byName = <Named extends { name: string }, T>(all: readonly Named[], make: (it: Named) => T): Record<string, T> =>
  Object.fromEntries(all.map((it) => [it.name, make(it)]));

/** @param replacesFeeds False for a state that Squall wrote, whose suite replaces them itself. */
export function loadedTest(world: World, cast: Cast, replacesFeeds: boolean): LoadedTest {
  const feeds = feedsOf(cast);
  const oracles = once(() =>
    byName(feeds, ({ name, address, feed }) => {
      const assets = [...new Set([...cast.tokens.map((it) => it.address), ...Object.keys(feed.prices)])];
      const price = feed.price === undefined ? undefined : BigInt(feed.price);
      const oracle = world.mockOracle(name, { at: address, assets, decimals: feed.decimals, price });
      for (const args of pricesOf(feed)) oracle.set_price(args);
      return oracle;
    }),
  );
  const client = ({ name, address }: { name: string; address: string }): Contract =>
    world.wasmHash(address)
      ? world.contract(address, { name })
      : (world.asset(address, { name }) as object as Contract);
  const contracts = once(() => byName(cast.contracts, client));
  const tokens = once(() => byName(cast.tokens, client));
  const admins = once(() => cast.admins.map((address, at) => world.actor(address, { name: adminName(at) })));
  const users = once(() => cast.users.map((address, at) => world.actor(address, { name: userName(at) })));
  if (replacesFeeds) oracles();
  return {
    get contracts() {
      return contracts();
    },
    get tokens() {
      return tokens();
    },
    get oracles() {
      return oracles();
    },
    get admins() {
      return admins();
    },
    get users() {
      return users();
    },
  };
}
