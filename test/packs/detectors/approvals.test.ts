import assert from "node:assert/strict";
import { test } from "node:test";
import { amount, fc, liveArguments, oneOf } from "../../../engine/index.js";
import { authChecks, valueChecks } from "../../../engine/packs/index.js";
import { airdropOf } from "../../support/airdrop.js";
import { fuzz } from "../../support/in-process.js";
import { notaryOf } from "../../support/notary.js";
import { reportedBy } from "./support.js";

/** What the checks say of these functions of the notary, each of which must have succeeded. */
function reportOn(names: string[], cases = 4) {
  const result = fuzz(
    (context) => {
      const { world, handler, configure } = context;
      configure({ panics: "reject", steps: 12 });
      const { notary, admin, users, usd } = notaryOf(world);
      for (const from of users)
        usd.approve({ from, spender: notary, amount: 10n ** 9n, live_until_ledger: world.now.ledger + 1000 });
      const live = liveArguments(world, { actors: users, tokens: [usd] });
      for (const name of names) {
        const given = () => (/^pay|charge/.test(name) ? { amount: amount(10_000n, 50_000n) } : {});
        const args = (actor: any) => live(notary, name, actor, given());
        handler(name, { actors: users, args, call: (_, drawn) => notary[name](drawn) });
      }
      for (const pack of [authChecks, valueChecks])
        pack(context, { contracts: notary, actors: users, admins: admin, tokens: [usd] });
    },
    { cases, guide: false },
  );
  const report = reportedBy(result);
  if (report === "") assert.equal(result.status, "held");
  return report;
}

test("a payout, a charge or a setting that a registered key signed is authorised", () => {
  assert.equal(reportOn(["pay", "charge"]), "");
  assert.equal(reportOn(["set_fee", "pause", "attest"]), "");
});

test("whoever a registered key appoints is trusted", () => {
  assert.equal(reportOn(["set_manager", "shut_down"], 8), "");
});

test("a record under the signer's own key is theirs to set", () => {
  assert.equal(reportOn(["set_note"]), "");
});

test("a contract that accepts a stranger's key is reported", () => {
  assert.match(reportOn(["pay_by"]), /^assets_need_their_owner: pay_by pays whoever asks.* a key of their own[^\n]*$/);
  assert.match(
    reportOn(["set_limit"]),
    /^settings_need_an_admin: set_limit lets anyone choose what is stored in Limit/,
  );
});

test("a signature that pays twice is reported", () => {
  assert.match(reportOn(["pay_again"]), /^no_free_payout: pay_again paid .* again for the same signature\.$/);
});

function reportOnClaims(name: string) {
  const result = fuzz(
    (context) => {
      const claim = (to: unknown) => ({ index: 0, to, amount: 50_000n, proof: [] });
      const { airdrop, claims, admin, users, usd } = airdropOf(context.world, name, claim);
      const args = () => fc.record({ nth: oneOf([0, 1]) });
      context.handler(name, { actors: users, args, call: (_, { nth }) => airdrop[name](claims[nth]) });
      for (const pack of [authChecks, valueChecks])
        pack(context, { contracts: airdrop, actors: users, admins: admin, tokens: [usd] });
    },
    { cases: 4, guide: false },
  );
  return `${result.status} ${reportedBy(result)}`;
}

test("a claim with a Merkle proof is authorised, and only once", () => {
  assert.equal(reportOnClaims("claim"), "held ");
  assert.match(reportOnClaims("claim_again"), /^violated no_free_payout: .* again for the same Merkle proof\.$/);
});
