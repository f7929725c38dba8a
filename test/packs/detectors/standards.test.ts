// SEP-56's vaults, SEP-40's prices, views of the past, and lists that need a new address, token or id for each item.
import assert from "node:assert/strict";
import { test } from "node:test";
import { portOf } from "../../../engine/contract/index.js";
import { addressOf, advance, type SuiteContext } from "../../../engine/index.js";
import { growthChecks, livenessChecks, tokenChecks, valueChecks } from "../../../engine/packs/index.js";
import { fuzz } from "../../support/in-process.js";

/** Sets a contract up with a flaw, applies a pack, and gives the one step to take. */
type Scene = (context: SuiteContext, flaw: string) => () => unknown;

/** A line for each finding, and one that begins with a question mark for each warning. */
function remarks(scene: Scene, flaw: string): string {
  const { findings, warnings } = fuzz(
    (context) => {
      const call = scene(context, flaw);
      context.configure({ auth: "mock", steps: 1, advance: advance.fixed(1) });
      context.handler("step", { actors: context.world.actors("carol"), call });
    },
    { cases: 1, guide: false },
  );
  const lines = [...findings, ...warnings].map(({ exploits, violation: { source, message, warning } }) => {
    assert.equal(exploits?.length, 1, message);
    return `${warning ? "?" : ""}${source}: ${message.split("\n")[0]}`;
  });
  return lines.join("\n");
}

/** A share is worth about 2.33 units. */
const trade =
  (name: string, amount: object): Scene =>
  (context, flaw) => {
    const [alice] = context.world.actors("alice");
    const usdc = context.world.asset("USDC").fund(alice, 10n ** 9n);
    const vault = context.world.deploy("vault", "coffer.wasm", { asset: usdc, flaw });
    const parties = { receiver: alice, operator: alice };
    vault.deposit({ assets: 3000n, from: alice, ...parties });
    usdc.fund(vault, 4000n);
    tokenChecks(context, { contracts: vault, actors: [alice], tokens: usdc });
    const source = name === "deposit" || name === "mint" ? { from: alice } : { owner: alice };
    return () => vault[name]({ ...amount, ...source, ...parties });
  };

const deposit = trade("deposit", { assets: 99n });
const mint = trade("mint", { shares: 100n });
const withdraw = trade("withdraw", { assets: 100n });
const redeem = trade("redeem", { shares: 100n });

const inAlmanac =
  (pack: typeof growthChecks, step: (cast: any) => unknown, councillors = 0): Scene =>
  (context, flaw) => {
    const { world } = context;
    const [alice, bob] = world.actors("alice", "bob");
    const { bytesOf } = portOf(world, "the test").addresses;
    const tokens = ["USDC", "EURC"]
      .map((code) => world.asset(code).fund(alice, 10n ** 9n))
      .toSorted((left, right) => Buffer.compare(bytesOf(addressOf(left)), bytesOf(addressOf(right))));
    const feed = world.mockOracle("feed");
    const ballast = Buffer.alloc(pack === growthChecks ? 64_600 : 0);
    const almanac = world.deploy("almanac", "almanac.wasm", { flaw, ballast });
    const admins = [alice, bob].slice(0, councillors);
    almanac.seat({ council: admins });
    pack(context, { contracts: almanac, actors: [alice, bob], admins, tokens });
    return () => step({ almanac, alice, bob, tokens, feed });
  };

const listAddress = inAlmanac(growthChecks, ({ almanac, bob }) => almanac.list_address({ address: bob }));
const listId = inAlmanac(growthChecks, ({ almanac }) => almanac.list_id({ id: 5n }));
const listPair = inAlmanac(growthChecks, ({ almanac, alice, tokens: [first, second] }) =>
  almanac.list_pair({ from: alice, first, second }),
);
const proposeAmong = (councillors: number): Scene =>
  inAlmanac(
    growthChecks,
    ({ almanac, alice }) => almanac.propose({ member: alice, motion: "a_motion_with_a_long_name" }),
    councillors,
  );
const score = inAlmanac(livenessChecks, ({ almanac, alice }) => almanac.score({ player: alice, points: 7 }));
const buy = inAlmanac(valueChecks, ({ almanac, alice, tokens: [token], feed }) =>
  almanac.buy({ from: alice, token, feed }),
);

// prettier-ignore
const FLAWS: [flaw: string, scene: Scene, remark: RegExp][] = [
  ["deposit_up", deposit, /^vault_follows_its_views: deposit gave 43 shares for 99 assets, which convert to 42. It rounds/],
  ["mint_down", mint, /^vault_follows_its_views: mint gave 100 shares for 233 assets, which convert to 99. It rounds/],
  ["withdraw_down", withdraw, /^vault_follows_its_views: withdraw gave 100 assets for 42 shares, which convert to 97. It rounds/],
  ["redeem_up", redeem, /^vault_follows_its_views: redeem gave 234 assets for 100 shares, which convert to 233. It rounds/],
  ["converts_up", deposit, /^vault_follows_its_views: .*99 assets converted to 43 shares, and those back to 100/],
  ["fee", redeem, /^vault_follows_its_views: redeem of 100 shares gave 210 assets, and preview_redeem had said 233/],
  ["fee", withdraw, /^vault_follows_its_views: withdraw of 100 assets gave 90 assets/],
  ["uncapped", deposit, /^vault_follows_its_views: deposit accepted \d+ assets, and max_deposit of alice was 92901/],
  ["max_up", withdraw, /^\?vault_follows_its_views: max_withdraw of alice is \d+, and withdraw refuses that/],
  ["addresses", listAddress, /^growth_is_bounded: Anyone can repeat list_address, each time with a new address/],
  ["ids", listId, /^growth_is_bounded: Anyone can repeat list_id, each time with a new id/],
  ["pairs", listPair, /^growth_is_bounded: Anyone can repeat list_pair, each time with a new token/],
  ["motions", proposeAmong(2), /^growth_is_bounded: Any one member can repeat propose/],
  ["forgets", score, /^history_stays_the_same: score_at\(.*\) gives 7, and 0 once a temporary entry has lapsed/],
  ["month", score, /^\?history_stays_the_same: .* after 518,401 ledgers/],
  ["stale", buy, /^prices_are_fresh: buy moves value by a price from feed that is a year old/],
];

for (const [flaw, scene, remark] of FLAWS) {
  test(`the flaw "${flaw}" is reported, and the same step on a sound contract is not`, () => {
    assert.match(remarks(scene, flaw), remark);
    assert.equal(remarks(scene, "none"), "");
  });
}

test("a list that only a sole admin can grow is their own affair", () => {
  assert.equal(remarks(proposeAmong(1), "motions"), "");
});

test("a contract that compares a price's age with a lax limit is not accused of ignoring it", () => {
  assert.equal(remarks(buy, "lax"), "");
});
