// Facilitators on Algorand that are sound, faulty and broken, against the embedded ledger.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { generateAccount } from "algosdk";
import { run, serveVerification } from "../../../engine/index.js";
import { reportSchema } from "../../../engine/protocol/report.js";
import { type Fault, FAULTS } from "../../../examples/x402-algorand/faults.js";
import { NETWORK } from "../../../examples/x402-algorand/rules.js";
import { examinerOn, homeMadeOnAlgorand, idsThat, said } from "../../support/facilitators.js";
import { project, ROOT } from "../../support/project.js";
import { post } from "../../support/rpc.js";
import { replyWith, serving, sparePort } from "../../support/servers.js";

const rpcPort = await sparePort();
const examined = examinerOn({ chain: "algorand", rpcPort });
const HASTY = { workers: 1, parameters: { x402: { lateWait: "1s" } } };
const WARD = ["U1", "U2", "U3", "U4", "U5", "A1", "A2", "A3"];

const listing = (extra = {}, network = NETWORK) => ({ kinds: [{ x402Version: 2, scheme: "exact", network, extra }] });

test("the reference facilitator passes Ward's checks and the scheme's, and fails the three beyond it", async () => {
  const [report] = await run(`${ROOT}examples/x402-algorand`, { suite: "reference", ...HASTY });
  assert.deepEqual([idsThat("violated", report), idsThat("held", report).length], [["A10", "A11", "A12"], 16]);
  assert.deepEqual(idsThat("held", report).slice(1, 9), WARD);
  assert.match(said(report), /bid a fee of 300,000[^]*invalid_signature[^]*reported failure, and there was a transfer/);
  for (const { violation } of report.findings) assert.match(violation.source, /\(beyond the scheme\)$/);
});

test("a sound facilitator holds every check, in a report that names Algorand and holds no key", async () => {
  const [report] = await run(`${ROOT}examples/x402-algorand`, { suite: "home-made", ...HASTY });
  assert.deepEqual([said(report), report.outcome.status, report.warnings], ["", "held", []]);
  assert.deepEqual(new Set(idsThat("held", report)), new Set(Object.values(FAULTS)));
  assert.equal(reportSchema.parse(report).chain, "algorand");
  assert.doesNotMatch(
    JSON.stringify(report),
    /\b([Ss]tellar|stroops)\b|"network_passphrase"|"protocol"|"[\w+/]{86}=="/,
  );
});

test("each fault is caught by the check that is meant for it, for the right reason", async (t) => {
  const reasons: Record<Fault, RegExp> = {
    sends_nothing: /reported success, and there was no transfer/,
    names_first_transaction: /a transaction that is not this payment's/,
    trusts_verify: /success for a payment with the network changed/,
    duplicate_is_new: /success with a transaction that is not on the ledger/,
    in_flight_is_success: /success with a transaction that is not on the ledger/,
    any_network: /which \/supported does not list/,
    overlooks_underflow: /success for a payment that the payer cannot afford/,
    unchecked_fee_payer: /a close of the fee payer's account.* the facilitator's microAlgos lost 100,000,\d+/,
    any_fee_amount: /^[^\n]*an amount in the fee payer's transaction[^\n]*$/,
    any_fee_receiver: /^[^\n]*another receiver in the fee payer's transaction[^\n]*$/,
    allows_close: /^[^\n]*a close of the fee payer's account[^\n]*$/,
    allows_rekey: /^[^\n]*a rekey of the fee payer's account[^\n]*$/,
    checks_first_only: /^[^\n]*a spliced transaction.* the facilitator's microAlgos lost 100,000,[^\n]*$/,
    overlooks_opt_in: /to a recipient that has not opted in/,
    overlooks_rekey: /rekeyed after verify[^]*a key that the payer had given up/,
    any_version: /of version 1/,
    searches_group: /whose index names another of the group's transactions/,
    skips_undecodable: /with a member that is no transaction/,
    any_asset: /in another asset.* the payer's asset \d+ lost 1,000,000/,
    any_recipient: /a bystander's asset 10458941 gained 1,000,000/,
    any_amount: /the recipient gained 999,999/,
    any_type: /paid by an asset transfer[^]*paid by taking the facilitator offline/,
    signs_own_transfer: /from the facilitator's own funds.* On the ledger, the recipient gained 1,000,000/,
    empty_signatures: /called a payment valid, though it was one that is unsigned[^]*a third account has not signed/,
    no_simulation:
      /forged signature[^]*another group's id[^]*fall short[^]*expired[^]*not yet valid[^]*another network/,
    needs_sponsor: /refused an honest payment whose payer pays its own fee \(no_fee_payer\)/,
    names_last_transaction: /a transaction that is not this payment's/,
    caps_each_fee: /bid a fee of 30,000, and the limit is 20,000/,
    senders_key_only: /refused an honest payment that a rekeyed payer signs/,
    several_payments: /reported failure, and there was a transfer/,
    retries_later: /After its last reply about a payment, the payer lost/,
  };
  const facilitators: Record<string, object> = {};
  for (const [fault, only] of Object.entries(FAULTS))
    facilitators[fault] = { only, url: await homeMadeOnAlgorand(t, rpcPort, fault as Fault) };
  const reports = await examined(t, facilitators);
  for (const [fault, id] of Object.entries(FAULTS)) {
    assert.deepEqual(idsThat("violated", reports[fault]), [id], `${fault}: ${said(reports[fault])}`);
    assert.match(said(reports[fault]), reasons[fault as Fault], fault);
  }

  // Each got through to the ledger, though the one before it had emptied the account or taken it over.
  const { findings, doubts } = reports.unchecked_fee_payer;
  const ways = findings.map(
    ({ violation }) => /amount|receiver|close|rekey|inflated fee|spliced/.exec(violation.subject ?? "")?.[0],
  );
  assert.deepEqual([ways, doubts], [["amount", "receiver", "close", "rekey", "inflated fee", "spliced"], []]);
  for (const { violation } of findings) assert.match(violation.message, /reported success.* the recipient gained/);
});

test("a wrong receipt is told once where it is no check's subject, and the other checks are still decided", async (t) => {
  const url = await homeMadeOnAlgorand(t, rpcPort, "names_first_transaction");
  const { first } = await examined(t, { first: { url, only: ["L1", "U1", "U5", "A1", "A2"] } });
  assert.deepEqual([idsThat("violated", first), idsThat("held", first)], [["L1"], ["U1", "U5", "A1", "A2"]]);
});

test("one that refuses everything is inconclusive, and one that accepts everything is violated", async (t) => {
  const supported = listing({ feePayer: generateAccount().addr.toString() });
  const always = (flag: boolean) =>
    serving(t, ({ url }, response) =>
      replyWith(response, url === "/supported" ? supported : { isValid: flag, success: flag, network: NETWORK }),
    );
  const { refuses, accepts } = await examined(t, {
    refuses: { url: await always(false), lateWait: "1ms" },
    accepts: { url: await always(true), only: WARD },
  });
  assert.deepEqual([refuses.outcome.status, idsThat("inconclusive", refuses).length], ["inconclusive", 19]);
  assert.match(said(refuses), /refused an honest payment.* It must use the node at http:\S+ for algorand:SGO1/);
  assert.deepEqual(idsThat("violated", accepts), WARD);
});

test("a refusal that comes of what the ledger does not model is no refusal", async (t) => {
  const sound = await homeMadeOnAlgorand(t, rpcPort);
  /** It passes each request on, and asks the node for an application whenever a payment is refused. */
  const url = await serving(t, async (incoming, response) => {
    const body = incoming.method === "POST" ? JSON.stringify(await json(incoming)) : undefined;
    const reply = await (await fetch(sound + String(incoming.url), { method: incoming.method, body })).json();
    if (reply.isValid === false || reply.success === false)
      await fetch(`http://127.0.0.1:${rpcPort}/v2/applications/7`);
    replyWith(response, reply);
  });
  const { asking } = await examined(t, { asking: { url, only: ["L1", "A2"] } });
  assert.deepEqual([idsThat("held", asking), idsThat("inconclusive", asking)], [["L1"], ["A2"]]);
  assert.match(said(asking), /refused, and the embedded ledger does not model the route GET \/v2\/applications\/7/);
});

test("one that pays no fees is paid without a sponsor, and one on another chain is told so", async (t) => {
  const sound = await homeMadeOnAlgorand(t, rpcPort);
  const listingOnly = (supported: object) =>
    serving(t, async (incoming, response) => {
      if (incoming.url === "/supported") return replyWith(response, supported);
      return replyWith(response, (await post(sound + String(incoming.url), JSON.stringify(await json(incoming)))).body);
    });
  const { unsponsored, elsewhere } = await examined(t, {
    unsponsored: { url: await listingOnly(listing()), lateWait: "1ms", otherAssets: "accepted" },
    elsewhere: { url: await listingOnly(listing({}, "stellar:testnet")), only: "U2" },
  });
  assert.deepEqual([said(unsponsored), unsponsored.outcome.status], ["", "held"]);
  const skipped = unsponsored.invariants.filter((it) => it.why_skipped).map(({ name }) => name.split(" ")[0]);
  assert.deepEqual(skipped, ["A1", "A7", "A10"]);
  assert.match(
    said(elsewhere),
    /is on TestNet \(algorand:SGO1\w+\), and \/supported lists the exact scheme on stellar:testnet/,
  );
});

test("fuzzing tampers with the fee payer, shrinks to one request, and accuses no sound facilitator", async (t) => {
  const flags = ["--chain", "algorand", "--rpc-port", String(rpcPort), "--seed", "1"];
  const faulty = await homeMadeOnAlgorand(t, rpcPort, "allows_rekey");
  const { status, stdout } = await project(t).squall("x402", "fuzz", "u2", faulty, ...flags);
  assert.equal(status, 1);
  assert.match(stdout, /that is honest:\n {2}1\. \w+ it with a rekey of the fee payer's account\n {2}Source/);
  assert.match(stdout, /Repeat with: squall x402 fuzz u2 http:\S+ --chain algorand --rpc-port \d+ --seed 1/);
  const options = { url: await homeMadeOnAlgorand(t, rpcPort), fuzz: true, lateWait: "1ms", otherAssets: "accepted" };
  const { sound } = await examined(t, { sound: options }, { seed: 1, cases: 4 });
  assert.deepEqual([said(sound), idsThat("held", sound).length], ["", 19]);
});

test("init writes a configuration for the chain, and options of the other chain are named", async (t) => {
  const { squall, read } = project(t);
  const url = await homeMadeOnAlgorand(t, rpcPort);
  assert.equal((await squall("x402", "init", url, "--chain", "algorand")).status, 0);
  assert.doesNotMatch(read("x402.squall.ts"), /stellar|stroops/i);
  const held = await squall(
    "x402",
    "test",
    "--only",
    "a2",
    "--rpc-port",
    String(rpcPort),
    "--asset",
    "77",
    "--html",
    "run.html",
  );
  assert.deepEqual([held.status, /seed \d+, on Algorand/.test(held.stdout)], [0, true]);
  assert.match(read("run.html"), /on Algorand/);
  const mistakes: [string[], RegExp][] = [
    [["--chain", "solana"], /Expected "stellar" or "algorand"/],
    [["--only", "S1"], /no check "S1"\. It has L1, .*A12/],
    [["--chain", "stellar", "--only", "A1"], /A1 is for the chain "algorand"/],
    [["--asset", "USDC:G"], /expected an asset's id/],
    [["--account", `G${"A".repeat(55)}`], /expected an Algorand address/],
    [["--chain", "stellar", "--algod", `${url}/hunter22`], /^(?!.*hunter22).*algod: expected none unless/],
    [["--algod", url], /set SQUALL_ALGOD_KEY/],
  ];
  for (const [args, message] of mistakes) {
    const { status, stderr } = await squall("x402", "test", ...args);
    assert.deepEqual([status, message.test(stderr)], [2, true], stderr);
  }
});

test("the service tests a facilitator on the chain that the request, or else the operator, names", async (t) => {
  const url = await homeMadeOnAlgorand(t, rpcPort, "any_version");
  for (const [byOperator, byRequest] of [["algorand"], ["stellar", "algorand"]] as const) {
    const service = await serveVerification({ allow: [url], rpcPort, chain: byOperator });
    t.after(() => service.close());
    const order = JSON.stringify({ url, chain: byRequest, only: ["A2", "A4"] });
    const { chain, invariants } = reportSchema.parse((await post(`${service.url}/verify-facilitator`, order)).body);
    assert.deepEqual([chain, invariants.map(({ status }) => status)], ["algorand", ["held", "violated"]]);
  }
});
