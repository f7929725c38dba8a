import assert from "node:assert/strict";
import { test } from "node:test";
import { shortNamesOf } from "../../../../engine/chains/soroban/scaffold/short-names.js";

for (const [codes, others, expected] of [
  ["old_acme_pool old_acme_stake old_plain_token", "old_acme_pool_2", "pool stake plain_token pool_2"],
  ["vault_contract share_contract", "", "vault share"],
  ["pool pool_factory", "", "pool pool_factory"],
  ["token_a token_b", "", "token_a token_b"],
  ["acme_pool", "", "acme_pool"],
  ["pool_factory pool_router vault feed stake", "", "pool_factory pool_router vault feed stake"],
  ["acme_oracle acme_pool", "oracle", "acme_oracle pool oracle"],
]) {
  test(`${codes} ${others} are shortened to ${expected}`, () => {
    const names = `${codes} ${others}`.trim().split(" ");
    const short = shortNamesOf(codes.split(" "), names);
    assert.equal(names.map((name) => short.get(name) ?? name).join(" "), expected);
  });
}
