// Arguments that agree with each other and with the state: tokens, paths, series, weights, limits and selectors.
import assert from "node:assert/strict";
import { test } from "node:test";
import { featureOf } from "../../../engine/core/guide/features.js";
import { Corpus } from "../../../engine/core/guide/corpus.js";
import { addressOf, spell } from "../../../engine/core/index.js";
import { Rounds } from "../../../engine/core/search/rounds.js";
import { checkStart, playBatch } from "../../../engine/core/search/search.js";
import { emptyTally } from "../../../engine/core/search/tally.js";
import { liveArguments } from "../../../engine/index.js";
import { ADDRESS, I128, list, optional, record, U32, U64 } from "../../support/forms.js";
import { build } from "../../support/in-process.js";
import { assertShares, staged, struct } from "./support.js";

/** Another contract files pools of a and b, and of b and c. Token d has none. */
const pools = ({ a, b, c }: any): any => [
  [["Pool", [addressOf(a), addressOf(b)]], 1],
  [["Pool", [addressOf(b), addressOf(c)]], 2],
];
const lettersOf = (tokens: unknown[]) => tokens.map(spell).join("");

test("a path goes through pools that exist, and now and then does not", () => {
  const { draw } = staged({ inputs: { path: list(ADDRESS) }, storedElsewhere: pools });
  assertShares(draw(), [
    ["one hop", ({ path }) => /^(ab|ba|bc|cb)$/.test(lettersOf(path)), 40, 70],
    ["two hops", ({ path }) => /^(abc|cba)$/.test(lettersOf(path)), 8, 35],
    ["a token with no pool", ({ path }) => lettersOf(path).includes("d"), 5, 25],
  ]);
});

test("each hop of a list takes what the last one gave", () => {
  const hop = record({ buy_token: ADDRESS, sell_token: ADDRESS });
  const { draw } = staged({ inputs: { hops: list(hop) }, storedElsewhere: pools });
  const route = ({ hops }: any) => lettersOf(hops.flatMap((it: any) => [it.sell_token, it.buy_token]));
  assertShares(draw(), [["two hops", (it) => /^(abbc|cbba)$/.test(route(it)), 8, 35]]);
});

test("a pair is a pool's own and not its token of shares, and is sometimes one token twice", () => {
  const { draw } = staged({
    inputs: { token_in: ADDRESS, token_out: ADDRESS },
    stored: ({ a, c, d }) => [
      ["Config", struct({ share_token: addressOf(a), token_a: addressOf(d), token_b: addressOf(c) })],
    ],
  });
  const pair = (it: any) => lettersOf([it.token_in, it.token_out]);
  assertShares(draw(600), [
    ["one way", (it) => pair(it) === "dc", 18, 45],
    ["the other", (it) => pair(it) === "cd", 18, 45],
    ["twice", (it) => it.token_in === it.token_out, 5, 20],
  ]);
});

test("a pair with no pool is mostly in the order of its addresses", () => {
  const { draw } = staged({ inputs: { token_0: ADDRESS, token_1: ADDRESS } });
  assertShares(draw(), [["ascending", (it) => addressOf(it.token_0) < addressOf(it.token_1), 58, 85]]);
});

test("bounds and series are mostly in order, and weights mostly add up", () => {
  const curve = record({ max_rate: U32, min_rate: U32, rate: U32, slope_one: U32, slope_three: U32, slope_two: U32 });
  const { draw } = staged({ inputs: { curve, payees: list(record({ to: ADDRESS, share_bps: U32 })) } });
  const sumOf = ({ payees }: any) => payees.reduce((sum: number, it: any) => sum + it.share_bps, 0);
  assertShares(draw(), [
    ["bounds", ({ curve: it }) => it.min_rate <= it.rate && it.rate <= it.max_rate, 65, 90],
    ["series", ({ curve: it }) => it.slope_one <= it.slope_two && it.slope_two <= it.slope_three, 65, 90],
    ["weights", (it) => [100, 10_000, 1e7].includes(sumOf(it)), 55, 85],
  ]);
});

test("an amount is often a part of what the actor holds in the token that is named, and limits seldom refuse", () => {
  const { draw, world, b } = staged({
    inputs: { amount: I128, token: ADDRESS, min_out: I128, max_spread: optional(U32), deadline: U64 },
    setUp: ({ alice, a, b }) => [a.mint({ to: alice, value: 999_999n }), b.mint({ to: alice, value: 7000n })],
  });
  const draws = draw(600);
  assertShares(
    draws.filter((it) => it.token === b),
    [["within the balance", (it) => it.amount > 0n && it.amount <= 7000n && it.amount % 7n === 0n, 25, 55]],
  );
  assertShares(draws, [
    ["no limit binds", (it) => it.min_out <= 1n && !it.max_spread && it.deadline > world.now.timestamp, 55, 85],
    ["a negative amount in such a call", (it) => it.amount < 0n && it.min_out === 0n, 1.5, 10],
    ["a deadline that has passed", (it) => it.deadline < world.now.timestamp, 1.5, 12],
  ]);
});

test("a call that is right in every other way sometimes has the actor twice, or the negative of a fitting amount", () => {
  const { draw, alice } = staged({
    inputs: { from: ADDRESS, payee: ADDRESS, ticket_id: U64, amount: I128 },
    stored: ({ bob }) => [[["Ticket", 31_337n], struct({ payee: addressOf(bob), amount: 4242n })]],
    given: ({ alice }) => ({ from: alice }),
  });
  assertShares(draw(1500), [
    ["the actor twice", (it) => it.ticket_id === 31_337n && it.amount === 4242n && it.payee === alice, 2, 15],
    ["negated", (it) => it.ticket_id === 31_337n && it.amount === -4242n, 0.2, 6],
  ]);
});

test("a list of requests mostly has one, whose selector takes a dozen values evenly", () => {
  const { draw } = staged({ inputs: { requests: list(record({ action: U32, amount: I128 })) } });
  const draws = draw(600);
  assertShares(draws, [["one request", ({ requests }) => requests.length === 1, 60, 85]]);
  assertShares(
    draws.flatMap(({ requests }) => requests),
    Array.from({ length: 12 }, (_, action) => [`action ${action}`, (it) => it.action === action, 4, 14]),
  );
});

test("guidance keeps a sequence for each selected action that succeeded, and for no other", () => {
  const { suite } = build(({ world, handler }) => {
    const actors = world.actors("alice");
    const types = world.deploy("types", "types.wasm");
    const live = liveArguments(world, { actors });
    handler("echo", {
      actors,
      args: (actor) => live(types, "echo_struct", actor),
      call: (_, args: any) => args.value.side === 5 && types.echo_struct(args),
    });
  });
  const corpus = new Corpus(1);
  const rounds = new Rounds(checkStart(suite), 4, corpus);
  for (let batch; (batch = rounds.take(Infinity));) {
    const tally = emptyTally();
    Array.from(playBatch(suite, 1, batch, tally));
    rounds.finish(batch, tally);
  }
  assert.deepEqual(
    [1, 5].map((side) => corpus.has(featureOf("echo", `value.side=${side}`))),
    [false, true],
  );
});
