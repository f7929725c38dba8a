// The table of words, on names as contracts of either chain spell them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { isInitializerName, meaningOf } from "../../engine/infer/words/meaning.js";
import { says, type Topic, wordsAbout } from "../../engine/infer/words/says.js";
import { plainName } from "../../engine/infer/words/split.js";
import { WORDS } from "../../engine/infer/words/table.js";

const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

function styles(snake: string) {
  const [first = "", ...rest] = snake.split("_");
  const camel = first + rest.map(capitalised).join("");
  return [snake, camel, capitalised(camel), `_${camel}`, `${camel}_`, snake.toUpperCase(), snake.replaceAll("_", "-")];
}

test("a name is split at its words, and keeps its acronyms and numbers whole", () => {
  const names = {
    setURI: "set_uri",
    USDCToken: "usdc_token",
    tokenIDs: "token_ids",
    ERC20Token: "erc20_token",
    token0: "token0",
    tokenA: "token_a",
    "order.dstChainID": "order_dst_chain_id",
    __constructor: "constructor",
    "": "",
  };
  assert.deepEqual(Object.fromEntries(Object.keys(names).map((name) => [name, plainName(name)])), names);
});

test("an abbreviation of a common word is spelled out, and another word is left alone", () => {
  assert.equal(plainName("wdr_tokn_amt_tkns"), "withdraw_token_amount_tokens");
  assert.equal(plainName("rcpt_rcvr_amnt"), "recipient_receiver_amount");
  assert.equal(wordsAbout("maxAmtIn", "amount"), "amt");
  for (const word of [
    "and",
    "ton",
    "ten",
    "ttl",
    "dst",
    "src",
    "war",
    "wit",
    "with",
    "rent",
    "at",
    "tx",
    "mount",
    "rev",
  ])
    assert.equal(plainName(word), word);
});

const ANSWERS: [Topic, string[], string[]][] = [
  ["setter", ["set_owner", "update_fee_rate", "mint"], ["settle", "offset_by", "address_of"]],
  ["gives power", ["grant_role", "set_admin", "mint"], ["mint_shares", "deposit"]],
  ["stops the contract", ["pause", "emergency_stop", "renounce_ownership"], ["pause_of", "is_paused"]],
  ["exit", ["emergency_withdraw", "remove_liquidity", "reclaim", "burn"], ["deposit", "burn_rate", "disclose"]],
  ["supply", ["total_supply", "total_shares"], ["total_assets"]],
  ["bound on supply", ["max_supply", "supply_cap"], ["admin_supply", "total_supply"]],
  ["token's own function", ["transfer_from", "burn"], ["transfer_ownership"]],
  ["likely caller", ["from", "spender"], ["from_token", "to"]],
  ["never the caller", ["to", "new_admin"], ["token", "admin"]],
  ["origin chain", ["src_chain_id", "chain_from"], ["chain_id", "dst_chain"]],
  ["deadline", ["fill_deadline", "expires_at", "valid_to"], ["expected", "amount"]],
  ["blames the caller", ["not_authorized", "unauthorized"], ["order_expired"]],
];

for (const [topic, fitting, others] of ANSWERS) {
  test(`"${topic}" has the same answers in every naming style`, () => {
    for (const name of fitting.flatMap(styles)) assert.ok(says(name, topic), name);
    for (const name of others.flatMap(styles)) assert.ok(!says(name, topic), name);
  });
}

test("a parameter has the first meaning that fits its kind", () => {
  const cases = [
    ["token_admin", "address", "admin"],
    ["token_in", "address", "asset"],
    ["price_oracle", "address", "contract"],
    ["to", "address", undefined],
    ["token_id", "number", "id"],
    ["min_amount_out", "number", "floor"],
    ["fee_amount", "number", "amount"],
    ["swap_fee", "number", "rate"],
    ["live_until_ledger", "number", "ledger"],
    ["lock_period", "number", "duration"],
  ] as const;
  for (const [snake, kind, meaning] of cases) {
    for (const name of styles(snake)) assert.equal(meaningOf(name, kind), meaning, name);
  }
  assert.ok(["initialize", "init_contract", "set_up"].flatMap(styles).every(isInitializerName));
  assert.ok(!["initialize_pool", "initiate"].flatMap(styles).some(isInitializerName));
});

test("no topic fits a name that means nothing", () => {
  assert.deepEqual(
    (Object.keys(WORDS) as Topic[]).filter((topic) => says("", topic) || says("zebra_quilt", topic)),
    [],
  );
});
